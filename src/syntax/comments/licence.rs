//! Marks licence and copyright headers. A header is stale only if other files repeat it, which one file cannot tell,
//! so the outline gets a hash of the header for the selection to compare.

use std::ops::Range;

use xxhash_rust::xxh3::Xxh3Default;

use super::CommentKind;
use super::directives::SPDX;
use super::text::{body, contains_any, has_word_among, is_among, is_block, leading_name};
use crate::base::span::{ByteSpan, LineSpan};
use crate::base::text::{Text, words};
use crate::syntax::Comment;

/// A header starts within this many lines of the top of its file.
const HEADER_LINES: u32 = 12;
/// Words that start a header.
const CLAIM_WORDS: &str = "copyright copyrighted license licence licensed";
/// Words that make a later paragraph part of the header.
const LEGAL_WORDS: &str =
    "warranty warranties permission redistribution redistributions rights licenses liability notice";
/// Doc tags that only say whose file this is and where it is from. Any other tag says something about the code.
const ATTRIBUTION_TAGS: &str =
    "license licence copyright author authors link see package subpackage category version since date preserve";

/// Marks a run from its first legal paragraph to its last, so that a description of the file stays.
pub(super) fn mark(run: &mut [Comment], text: &Text) {
    if run[0].lines.start >= HEADER_LINES {
        return;
    }
    let Some(header) = legal_paragraphs(run, text) else { return };
    for comment in &mut run[header] {
        if may_be_dropped(comment, text) {
            comment.kind = CommentKind::Boilerplate;
        }
    }
}

/// The positions in the run of the header's comments. Lines without words at the run's edges belong to the header.
fn legal_paragraphs(run: &[Comment], text: &Text) -> Option<Range<usize>> {
    let first = run.iter().position(|comment| makes_claim(comment, text))?;
    let last = run.iter().rposition(|comment| is_legal_text(comment, text))?;

    // Go back to the start of the paragraph, or to that of the run if only rulers and blank lines come before it.
    let mut start = first;
    while start > 0 && has_words(&run[start - 1], text) {
        start -= 1;
    }
    if !run[..start].iter().any(|comment| has_words(comment, text)) {
        start = 0;
    }

    let mut end = last + 1;
    while end < run.len() && has_words(&run[end], text) {
        end += 1;
    }
    if !run[end..].iter().any(|comment| has_words(comment, text)) {
        end = run.len();
    }
    Some(start..end)
}

fn makes_claim(comment: &Comment, text: &Text) -> bool {
    let body = body(comment, text);
    let has_claim = contains_any(body, &["©", "版权所有"]) || has_word_among(body, CLAIM_WORDS);
    has_claim && may_be_dropped(comment, text)
}

fn is_legal_text(comment: &Comment, text: &Text) -> bool {
    makes_claim(comment, text) || has_word_among(body(comment, text), LEGAL_WORDS)
}

fn has_words(comment: &Comment, text: &Text) -> bool {
    words(body(comment, text)).next().is_some()
}

/// Whether a comment may be marked as part of a header.
///
/// Headers are often written as `/** … */`, so a doc block may be one. So may a block that is a directive because of
/// its SPDX line. Such a block needs more than two lines, because `keep_spdx_lines` keeps its first and its last.
fn may_be_dropped(comment: &Comment, text: &Text) -> bool {
    let body = body(comment, text);
    if body.lines().any(is_about_the_code) {
        return false;
    }
    match comment.kind {
        CommentKind::Prose => true,
        CommentKind::Doc => is_block(comment, text),
        _ => is_block(comment, text) && comment.lines.len() > 2 && body.contains(SPDX),
    }
}

/// Whether a line of a header has a tag such as `@flow` or `@deprecated`, or warns that the file is generated. That
/// holds for this file in particular, however many others say the same.
fn is_about_the_code(line: &str) -> bool {
    if let Some(tag) = line.trim_start_matches([' ', '\t', '*']).strip_prefix('@') {
        return !is_among(leading_name(tag), ATTRIBUTION_TAGS);
    }
    // The last phrase lacks its first letter, so that it matches both "Do not edit" and "do not edit".
    contains_any(line, &["generated", "Generated", "GENERATED", "DO NOT EDIT", "o not edit"])
}

/// Splits each header block that has an SPDX line into one comment a line. The SPDX line stays, and so do the lines
/// that open and close the block.
pub(super) fn keep_spdx_lines(comments: &mut Vec<Comment>, text: &Text) {
    let at_top = comments.partition_point(|comment| comment.lines.start < HEADER_LINES);
    for position in (0..at_top).rev() {
        let comment = &comments[position];
        if comment.kind == CommentKind::Boilerplate && body(comment, text).contains(SPDX) {
            let lines = split_block(comment.lines, text);
            comments.splice(position..=position, lines);
        }
    }
}

fn split_block(block: LineSpan, text: &Text) -> Vec<Comment> {
    let mut comments = Vec::new();
    for line in block.start..block.end {
        let stays = line == block.start || line + 1 == block.end || text.line(line).contains(SPDX);
        let kind = if stays { CommentKind::Directive } else { CommentKind::Boilerplate };
        let with_newline = text.bytes_of(LineSpan::line(line));
        let bytes = ByteSpan::new(with_newline.start, with_newline.end - 1);
        comments.push(Comment { kind, bytes, lines: LineSpan::line(line), stands_alone: true });
    }
    comments
}

/// A hash of the header, if there is one. Only its words count, so that comment markers and line breaks may differ.
pub(super) fn hash(comments: &[Comment], text: &Text) -> Option<u64> {
    let first = comments.iter().position(|comment| comment.kind == CommentKind::Boilerplate)?;
    let mut hasher = Xxh3Default::new();
    for comment in &comments[first..] {
        if comment.kind != CommentKind::Boilerplate {
            continue;
        }
        for word in words(text.slice(comment.bytes)) {
            hasher.update(word.as_bytes());
            hasher.update(b" ");
        }
    }
    Some(hasher.digest())
}
