//! Markdown's code fences, as models write them.

use super::indent_of;

/// A line of three or more backticks or tildes.
#[derive(Clone, Copy)]
pub(super) struct Fence<'a> {
    pub margin: &'a str,
    marks: &'a str,
    /// What follows the marks, such as a language's name.
    pub info: &'a str,
}

impl<'a> Fence<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let margin = indent_of(line);
        let rest = &line[margin.len()..];
        let mark = rest.chars().next().filter(|first| matches!(first, '`' | '~'))?;
        let info = rest.trim_start_matches(mark);
        let marks = &rest[..rest.len() - info.len()];
        if marks.len() < 3 || info.contains('`') {
            return None;
        }
        Some(Self { margin, marks, info: info.trim() })
    }

    /// The name of the block's language, in small letters. It may be empty.
    pub fn language(self) -> String {
        self.info.split([' ', ':']).next().unwrap_or_default().to_ascii_lowercase()
    }

    /// Whether another fence is long enough to close this one, and is not indented as a part of its code.
    pub fn is_matched_by(self, other: Self) -> bool {
        other.marks.starts_with(self.marks) && other.margin.len() <= self.margin.len()
    }

    pub fn is_closed_by(self, line: &str) -> bool {
        Fence::parse(line).is_some_and(|other| other.info.is_empty() && self.is_matched_by(other))
    }

    /// The position of the line that closes this fence, among those after it.
    ///
    /// Models put fenced code inside a fence of the same length, which CommonMark does not allow. So a fence that names
    /// a language opens an inner block, and the next bare one closes that.
    pub fn end_in(self, lines: &[&str]) -> Option<usize> {
        let mut is_in_inner_block = false;
        for (position, line) in lines.iter().enumerate() {
            let Some(other) = Fence::parse(line).filter(|&other| self.is_matched_by(other)) else { continue };
            if !other.info.is_empty() {
                is_in_inner_block = true;
            } else if is_in_inner_block {
                is_in_inner_block = false;
            } else {
                return Some(position);
            }
        }
        None
    }
}
