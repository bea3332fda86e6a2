//! Classifies a file's comments. A wrong drop costs far more than a missed one, so a comment is prose, and stays,
//! unless a rule is sure that it is stale.
//!
//! The rules work on runs. A run is a series of line comments on consecutive lines that hold no code. A block comment,
//! or a comment that shares its line with code, is a run by itself.

mod banners;
mod directives;
mod disabled;
mod licence;
mod output;
mod tasks;
mod text;
mod types;

use std::fmt;

use rkyv::{Archive, Deserialize, Serialize};

use self::text::is_block;
pub(super) use self::text::{comment_body, opens_block_comment};
use super::{Language, Outline};
use crate::base::span::{ByteSpan, LineSpan};
use crate::base::text::{Margins, Text};

/// What a comment is. The kinds from `Boilerplate` to `DuplicateType` are stale, and are dropped by default. An
/// `Outdated` one is dropped only if the request asks for that.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Archive,
    Serialize,
    Deserialize,
    serde::Serialize,
    serde::Deserialize,
)]
#[serde(rename_all = "kebab-case")]
pub enum CommentKind {
    /// An explanation, or an open task.
    #[serde(rename = "comment")]
    Prose,
    /// Documentation.
    #[serde(rename = "doc-comment")]
    Doc,
    /// Something that a program reads.
    Directive,
    /// A licence or copyright header, which is stale only where several files repeat it.
    Boilerplate,
    /// Disabled code.
    CommentedOutCode,
    /// A task that is marked as finished.
    ResolvedTodo,
    /// A ruler with no words, or an edit stamp.
    Banner,
    /// A type comment that repeats an annotation.
    DuplicateType,
    /// A comment whose code has been changed many times since it was written.
    Outdated,
    /// A long run of base64. It is no comment, but a pack drops it and accounts for it as it does one.
    Base64,
}

impl fmt::Display for CommentKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        serde::Serialize::serialize(self, f)
    }
}

/// A comment, or a run of whole-line comments of one kind.
#[derive(Clone, Debug, Archive, Serialize, Deserialize)]
pub(crate) struct Comment {
    pub kind: CommentKind,
    pub bytes: ByteSpan,
    pub lines: LineSpan,
    /// Whether no code shares its lines.
    pub stands_alone: bool,
}

/// Classifies the comments at the byte ranges in `found`, and stores them in the outline.
///
/// Every comment starts as prose. The order of the rules matters, because each leaves alone what an earlier one has
/// classified.
pub(super) fn classify(outline: &mut Outline, language: &Language, text: &Text, found: &[ByteSpan]) {
    let rules = &language.rules().comments;
    let mut comments: Vec<Comment> = found.iter().map(|&bytes| prose_at(bytes, text)).collect();

    // The line after the previous run, if that run holds an explanation.
    let mut explanation_end = None;
    for run in comments.chunk_by_mut(|above, below| are_in_one_run(above, below, text)) {
        directives::mark(run, rules, text);
        if let Some(prefix) = &rules.type_comment {
            types::mark(&mut run[0], prefix, outline, text);
        }
        tasks::mark(run, text);
        if run[0].stands_alone {
            banners::mark(run, text);
            licence::mark(run, text);
            if !rules.snippets.is_empty() && !follows_explanation(run, explanation_end, text) {
                disabled::mark(run, outline, language, text);
            }
        }
        explanation_end = if run.iter().any(is_explanation) { Some(lines_of(run).end) } else { None };
    }
    licence::keep_spdx_lines(&mut comments, text);
    outline.licence = licence::hash(&comments, text);
    outline.comments = join_runs(comments, text);
}

fn prose_at(bytes: ByteSpan, text: &Text) -> Comment {
    let Margins { before, after } = text.around(bytes);
    let stands_alone = before.trim_ascii_end().is_empty() && after.trim_ascii_start().is_empty();
    Comment { kind: CommentKind::Prose, bytes, lines: text.lines_of(bytes), stands_alone }
}

fn are_in_one_run(above: &Comment, below: &Comment, text: &Text) -> bool {
    above.lines.end == below.lines.start && is_whole_line(above, text) && is_whole_line(below, text)
}

fn is_whole_line(comment: &Comment, text: &Text) -> bool {
    comment.stands_alone && !is_block(comment, text)
}

/// The lines that a run covers.
fn lines_of(run: &[Comment]) -> LineSpan {
    LineSpan::new(run[0].lines.start, run[run.len() - 1].lines.end)
}

fn is_explanation(comment: &Comment) -> bool {
    comment.stands_alone && matches!(comment.kind, CommentKind::Prose | CommentKind::Doc)
}

/// Whether nothing but blank lines parts the run from an explanation above it. Code in such a run is probably what the
/// explanation is about, such as an example or an optional setting.
fn follows_explanation(run: &[Comment], explanation_end: Option<u32>, text: &Text) -> bool {
    let Some(end) = explanation_end else { return false };
    (end..run[0].lines.start).all(|line| text.line(line).trim_start().is_empty())
}

/// Joins the consecutive comments of a run that are of the same kind into one.
fn join_runs(comments: Vec<Comment>, text: &Text) -> Vec<Comment> {
    let mut joined: Vec<Comment> = Vec::new();
    for comment in comments {
        if let Some(last) = joined.last_mut()
            && last.kind == comment.kind
            && are_in_one_run(last, &comment, text)
        {
            last.bytes.end = comment.bytes.end;
            last.lines.end = comment.lines.end;
        } else {
            joined.push(comment);
        }
    }
    joined
}
