//! Records trivia: the comments and decorations that stand between and inside statements. A signature leaves them out,
//! and those on the lines just above a definition belong to it.

use std::ops::Range;

use super::directives;
use super::walk::TreeWalk;
use crate::base::span::{ByteSpan, LineSpan};
use crate::syntax::comments::opens_block_comment;

/// The trivia so far. Each list is in the order of the text.
#[derive(Default)]
pub(super) struct Trivia {
    pub comments: Vec<ByteSpan>,
    pub decorations: Vec<ByteSpan>,
    /// The comments and decorations together, without any that lies inside another, such as a comment in a decorator.
    pub outermost: Vec<ByteSpan>,
    /// The latest run of lines that start with trivia. It is empty once a definition has taken it.
    leading_lines: LineSpan,
}

impl Trivia {
    /// Whether a run of lines that start with trivia ends just above this line.
    pub fn leads_up_to(&self, line: u32) -> bool {
        !self.leading_lines.is_empty() && self.leading_lines.end == line
    }

    /// Whether the latest run of such lines reaches this line or the one above it.
    fn reaches(&self, line: u32) -> bool {
        !self.leading_lines.is_empty() && self.leading_lines.end >= line
    }

    /// The first line of a definition whose node starts on this line, counting the trivia that leads up to it. No later
    /// definition gets the same trivia.
    pub fn take_leading_lines(&mut self, line: u32) -> u32 {
        let first_line = if self.reaches(line) { line.min(self.leading_lines.start) } else { line };
        self.leading_lines = LineSpan::default();
        first_line
    }
}

pub(super) fn record_comment(walk: &mut TreeWalk<'_>, node_bytes: Range<usize>) {
    let Some(bytes) = without_trailing_space(walk.text, node_bytes) else { return };
    if holds_masked_code(walk, bytes) {
        return;
    }
    walk.trivia.comments.push(bytes);
    let scope = walk.scopes.current();
    if scope.definition.is_none() && !scope.is_local {
        directives::record_comment(walk, bytes);
    }
    record_trivia(walk, bytes);
}

pub(super) fn record_decoration(walk: &mut TreeWalk<'_>, node_bytes: Range<usize>) {
    let Some(bytes) = without_trailing_space(walk.text, node_bytes) else { return };
    walk.trivia.decorations.push(bytes);
    record_trivia(walk, bytes);
}

/// Gives nothing if there is only space.
fn without_trailing_space(text: &str, bytes: Range<usize>) -> Option<ByteSpan> {
    let length = text.get(bytes.clone())?.trim_end().len();
    if length == 0 {
        return None;
    }
    Some(ByteSpan::from(bytes.start..bytes.start + length))
}

/// Whether a mask has hidden the real end of a comment, so that its node runs on over code. Such a node is not
/// recorded, or that code would be dropped with the comment.
fn holds_masked_code(walk: &TreeWalk<'_>, comment: ByteSpan) -> bool {
    let source = walk.text.slice(comment);
    let is_masked = walk.masked[comment.range()] != *source.as_bytes();
    if !is_masked {
        return false;
    }
    let terminator = match source.as_bytes() {
        [b'/', b'*', ..] => "*/",
        // Only the lines inside a block comment of another kind can have been joined.
        other if opens_block_comment(other) => return false,
        _ => "\n",
    };
    source.split_once(terminator).is_some_and(|(_, after)| !after.is_empty())
}

/// Does what comments and decorations have in common. The bytes start on the walk's current line.
fn record_trivia(walk: &mut TreeWalk<'_>, bytes: ByteSpan) {
    let trivia = &mut walk.trivia;
    if trivia.outermost.last().is_none_or(|previous| previous.end <= bytes.start) {
        trivia.outermost.push(bytes);
    }

    let line_start = walk.text.line_starts()[walk.line as usize];
    let starts_line = walk.text.slice(ByteSpan::new(line_start, bytes.start)).trim_ascii_start().is_empty();
    if !starts_line {
        return;
    }
    if !trivia.reaches(walk.line) {
        trivia.leading_lines.start = walk.line;
        // The names in a decorator belong with the definition below it, and not with the code above.
        if !walk.scopes.current().is_local {
            walk.references.end_group();
        }
    }
    let newlines = memchr::memchr_iter(b'\n', walk.text.slice(bytes).as_bytes()).count() as u32;
    trivia.leading_lines.end = trivia.leading_lines.end.max(walk.line + newlines + 1);
}
