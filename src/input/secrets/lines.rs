//! The lines of a text, found from any position in it.

use std::ops::Range;

/// The line that holds this position, without its newline.
pub(super) fn line_around(text: &str, position: usize) -> Range<usize> {
    start_of_line(text, position)..end_of_line(text, position)
}

fn start_of_line(text: &str, position: usize) -> usize {
    memchr::memrchr(b'\n', &text.as_bytes()[..position]).map_or(0, |newline| newline + 1)
}

fn end_of_line(text: &str, position: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[position..]).map_or(text.len(), |newline| position + newline)
}

/// The lines after this one, nearest first.
pub(super) fn lines_below<'a>(text: &'a str, line: &Range<usize>) -> impl Iterator<Item = Range<usize>> + use<'a> {
    let mut end = line.end;
    std::iter::from_fn(move || {
        if end + 1 >= text.len() {
            return None;
        }
        let next = end + 1..end_of_line(text, end + 1);
        end = next.end;
        Some(next)
    })
}

/// The lines before this one, nearest first.
pub(super) fn lines_above<'a>(text: &'a str, line: &Range<usize>) -> impl Iterator<Item = Range<usize>> + use<'a> {
    let mut start = line.start;
    std::iter::from_fn(move || {
        let end = start.checked_sub(1)?;
        start = start_of_line(text, end);
        Some(start..end)
    })
}

/// The width of a line's indentation. The dash of a YAML list's item is part of it.
pub(super) fn indent_of(line: &str) -> usize {
    let spaces = line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    if line[spaces..].starts_with("- ") { spaces + 2 } else { spaces }
}

/// The range without the spaces and the quotes around its text.
pub(super) fn unquoted(text: &str, range: Range<usize>) -> Range<usize> {
    const AROUND: [char; 6] = [' ', '\t', '\n', '"', '\'', '`'];
    let from_start = text[range.clone()].trim_start_matches(AROUND);
    let start = range.end - from_start.len();
    start..start + from_start.trim_end_matches(AROUND).len()
}
