//! Writes line numbers as people read them: counted from 1, with both ends of a range included.

use std::fmt::Write;

use crate::base::span::LineSpan;

/// The numbers of some lines, such as `1-20, 35, 60-80`.
pub(super) fn line_list(spans: &[LineSpan]) -> String {
    let mut list = String::new();
    for span in spans {
        if !list.is_empty() {
            list.push_str(", ");
        }
        let [first, last] = span.numbers();
        // Writing to a `String` cannot fail.
        _ = if first == last { write!(list, "{first}") } else { write!(list, "{first}-{last}") };
    }
    list
}

/// Writes the number of a row's first line, to go before the row. A row that an edit has removed stays empty, and a
/// blank line gets no trailing space.
pub(super) fn push_line_number(out: &mut String, line: u32, row: &str) {
    if row.is_empty() {
        return;
    }
    out.push_str(itoa::Buffer::new().format(line + 1));
    out.push_str(if row == "\n" { ":" } else { ": " });
}

/// A line of a chunk that starts with the number of a line of the source.
pub(crate) struct NumberedLine<'a> {
    /// Counted from 0.
    pub line: u32,
    pub code: &'a str,
}

impl<'a> NumberedLine<'a> {
    /// Reads what [`push_line_number`] wrote.
    pub fn parse(row: &'a str) -> Option<Self> {
        let (digits, rest) = row.split_once(':')?;
        if !digits.starts_with(|first: char| first.is_ascii_digit()) {
            return None;
        }
        let line = digits.parse::<u32>().ok()?.checked_sub(1)?;
        let code = if rest.is_empty() { rest } else { rest.strip_prefix(' ')? };
        Some(Self { line, code })
    }
}
