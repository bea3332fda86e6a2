//! Shows the parser a run of line comments as one, since each comment costs it as much as a whole statement.
//!
//! Before the parse, `join` turns the newlines inside each run into spaces. Afterwards, `split` finds the comments that
//! one node stands for. No byte moves, so joining does no harm where the lines are really inside a string.
//!
//! Throughout, `text` is the file as it is written, and `masked` is the copy that the parser reads, of the same length,
//! in which some bytes have become spaces. `marker` is what starts a line comment in the language, such as `#`.

use std::borrow::Cow;
use std::ops::Range;

use crate::base::span::LineSpan;
use crate::base::text::Text;
use crate::syntax::comments::opens_block_comment;

/// Joins each line comment to the one above it. Both must have the same indent, which matters to Python's parser.
pub(super) fn join(masked: &mut Cow<'_, [u8]>, text: &Text, marker: &str) {
    let mut indent_above = None;
    for number in 0..text.line_count() {
        let line = text.bytes_of(LineSpan::line(number)).range();
        let indent = indent_of_comment(&masked[line.clone()], marker);
        if indent.is_some() && indent == indent_above {
            // This byte is the newline that ends the line above.
            masked.to_mut()[line.start - 1] = b' ';
        }
        indent_above = indent;
    }
}

/// The indent of a line that holds only a comment that can be joined.
fn indent_of_comment(line: &[u8], marker: &str) -> Option<usize> {
    let unindented = line.trim_ascii_start();
    let comment = unindented.trim_ascii_end();
    // In C, a backslash at the end makes the next line part of the comment.
    if !is_line_comment(comment, marker) || comment.ends_with(b"\\") {
        return None;
    }
    Some(line.len() - unindented.len())
}

/// In Lua, a block comment starts with the marker too.
fn is_line_comment(source: &[u8], marker: &str) -> bool {
    source.starts_with(marker.as_bytes()) && !opens_block_comment(source)
}

/// The bytes of each comment that a comment node stands for.
pub(super) fn split<'a>(masked: &'a [u8], text: &'a str, node: Range<usize>, marker: &'a str) -> JoinedComments<'a> {
    let text = text.as_bytes();
    let is_line_comment = text.get(node.clone()).is_some_and(|source| is_line_comment(source, marker));
    JoinedComments { masked, text, marker: marker.as_bytes(), is_line_comment, remaining: Some(node) }
}

/// Gives the bytes of each comment in one node, by cutting the node at the newlines that `join` has hidden.
pub(super) struct JoinedComments<'a> {
    masked: &'a [u8],
    text: &'a [u8],
    marker: &'a [u8],
    /// A block comment is one comment, whatever its lines look like.
    is_line_comment: bool,
    /// The bytes of the comments that have not been given yet.
    remaining: Option<Range<usize>>,
}

impl JoinedComments<'_> {
    /// The first newline among these bytes that `join` has hidden from the parser.
    fn first_hidden_newline(&self, bytes: Range<usize>) -> Option<usize> {
        if !self.is_line_comment {
            return None;
        }
        for offset in memchr::memchr_iter(b'\n', &self.text[bytes.clone()]) {
            let newline = bytes.start + offset;
            if self.masked[newline] == b' ' && self.text[newline..].trim_ascii_start().starts_with(self.marker) {
                return Some(newline);
            }
        }
        None
    }
}

impl Iterator for JoinedComments<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        let remaining = self.remaining.take()?;
        let Some(newline) = self.first_hidden_newline(remaining.clone()) else { return Some(remaining) };
        // The next comment starts at its marker, after the newline and the indent.
        let next_start = self.text.len() - self.text[newline..].trim_ascii_start().len();
        self.remaining = Some(next_start.min(remaining.end)..remaining.end);
        Some(remaining.start..newline)
    }
}
