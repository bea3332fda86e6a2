//! Licence and copyright headers. Whether one is stale depends on the other files, so here it only gets a hash.

use xxhash_rust::xxh3::Xxh3Default;

use super::directives::SPDX;
use super::{CommentKind, body, is_among, is_block, words};
use crate::outline::{Comment, Span, Text};

/// A header starts within this many lines of the top.
const HEADER_LINES: u32 = 12;
/// Words that make a header of a comment.
const CLAIMS: &str = "copyright copyrighted license licence licensed";
/// Words that keep a later paragraph within it.
const TERMS: &str = "warranty warranties permission redistribution redistributions rights licenses liability notice";

/// Marks a run from its first legal paragraph to its last, so that a description of the file stays.
pub(super) fn mark(run: &mut [Comment], text: &Text) {
    if run[0].lines.start >= HEADER_LINES {
        return;
    }
    let claims = |comment: &Comment| {
        let body = body(comment, text);
        may_go(comment, text) && (body.contains('©') || body.contains("版权所有") || has_any(body, CLAIMS))
    };
    let Some(first) = run.iter().position(claims) else { return };
    let last = run.iter().rposition(|comment| claims(comment) || has_any(body(comment, text), TERMS)).unwrap_or(first);
    let is_blank = |comment: &Comment| words(body(comment, text)).next().is_none();
    let start = run[..first].iter().rposition(is_blank).map_or(0, |blank| blank + 1);
    let end = run[last..].iter().position(is_blank).map_or(run.len(), |blank| last + blank);
    let start = if run[..start].iter().all(is_blank) { 0 } else { start };
    let end = if run[end..].iter().all(is_blank) { run.len() } else { end };
    for comment in run[start..end].iter_mut().filter(|comment| may_go(comment, text)) {
        comment.kind = CommentKind::Boilerplate;
    }
}

fn has_any(text: &str, list: &str) -> bool {
    words(text).any(|word| is_among(word, list))
}

/// Headers are often written as `/** … */`, and may hold an SPDX line.
fn may_go(comment: &Comment, text: &Text) -> bool {
    match comment.kind {
        CommentKind::Prose => true,
        CommentKind::Doc => is_block(comment, text),
        _ => is_block(comment, text) && comment.lines.len() > 2 && body(comment, text).contains(SPDX),
    }
}

/// Splits a block with an SPDX line into its lines, of which that one stays, and the two that open and close it.
pub(super) fn spare_spdx_lines(comments: &mut Vec<Comment>, text: &Text) {
    let at_top = comments.partition_point(|comment| comment.lines.start < HEADER_LINES);
    for at in (0..at_top).rev() {
        if comments[at].kind != CommentKind::Boilerplate || !body(&comments[at], text).contains(SPDX) {
            continue;
        }
        let block = comments[at].lines;
        let piece = |line: u32| {
            let stays = line == block.start || line + 1 == block.end || text.line(line).contains(SPDX);
            let kind = if stays { CommentKind::Directive } else { CommentKind::Boilerplate };
            let bytes = text.bytes_of(Span::line(line));
            Comment { kind, bytes: Span::new(bytes.start, bytes.end - 1), lines: Span::line(line), stands_alone: true }
        };
        comments.splice(at..=at, (block.start..block.end).map(piece));
    }
}

/// Of the header's words alone, so that markers and line breaks do not matter.
pub(super) fn hash(comments: &[Comment], text: &Text) -> Option<u64> {
    let mut header = comments.iter().filter(|comment| comment.kind == CommentKind::Boilerplate).peekable();
    header.peek()?;
    let mut hasher = Xxh3Default::new();
    for word in header.flat_map(|comment| words(text.slice(comment.bytes))) {
        hasher.update(word.as_bytes());
        hasher.update(b" ");
    }
    Some(hasher.digest())
}
