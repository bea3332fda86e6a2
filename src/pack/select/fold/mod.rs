//! Makes the edits that leave out bodies, and all but the first line of docs, in such a way that the code still parses.

mod body;
mod docs;
mod ranking;

pub(crate) use self::body::is_fold_mark;
pub(super) use self::body::{DocLine, fold_body};
pub(crate) use self::ranking::{RankedFold, ranked_folds};
use super::TextEdit;
use super::regions::definitions_starting_in;
use crate::base::span::LineSpan;
use crate::base::text::Text;
use crate::pack::request::Comments;
use crate::syntax::Outline;

/// The edits that leave only signatures in these lines.
pub(super) fn to_signatures(outline: &Outline, text: &Text, lines: LineSpan, comments: Comments) -> Vec<TextEdit> {
    let mut edits = Vec::new();
    if let Some(edit) = docs::shorten_docstring(text, outline.docstring) {
        edits.push(edit);
    }
    fold_definitions(outline, text, lines, &mut edits);
    // With `Comments::None`, every comment is dropped later. None is shortened here, since dropping it must not compete
    // with an edit that keeps its first line.
    if comments != Comments::None {
        shorten_comments(outline, text, lines, &mut edits);
    }
    edits
}

/// Folds each body that can be folded. Any other definition, such as a class, only has its docstring shortened.
fn fold_definitions(outline: &Outline, text: &Text, lines: LineSpan, edits: &mut Vec<TextEdit>) {
    let mut folded_until_byte = 0;
    for id in definitions_starting_in(outline, lines) {
        let definition = outline.definition(id);
        let is_in_folded_body = definition.name_byte < folded_until_byte;
        if is_in_folded_body {
            continue;
        }
        if let Some(edit) = fold_body(outline, text, id, DocLine::Kept) {
            folded_until_byte = edit.bytes.end;
            edits.push(edit);
        } else if let Some(edit) = docs::shorten_docstring(text, definition.docstring) {
            edits.push(edit);
        }
    }
}

fn shorten_comments(outline: &Outline, text: &Text, lines: LineSpan, edits: &mut Vec<TextEdit>) {
    let first = outline.comments.partition_point(|comment| comment.lines.start < lines.start);
    for comment in &outline.comments[first..] {
        if comment.lines.end > lines.end {
            break;
        }
        if let Some(edit) = docs::shorten_comment(outline, text, comment) {
            edits.push(edit);
        }
    }
}
