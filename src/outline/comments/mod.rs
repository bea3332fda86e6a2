//! Says what each comment is. When unsure, it is prose, and stays.

mod banners;
mod directives;
mod disabled;
mod licence;
mod tasks;
mod types;

use std::fmt;

use rkyv::{Archive, Deserialize, Serialize};

use super::{Comment, Language, Outline, Span, Text};

/// What a comment is. Those after `Directive` are stale.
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
    /// Something that a tool reads.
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
}

impl fmt::Display for CommentKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        serde::Serialize::serialize(self, f)
    }
}

/// A comment's text without its markers.
pub(crate) fn comment_body(comment: &str) -> &str {
    match comment.strip_prefix("/*") {
        Some(block) => block.strip_suffix("*/").unwrap_or(block),
        None => comment.strip_prefix("//").or(comment.strip_prefix('#')).unwrap_or(comment),
    }
}

/// Gives the comments at these bytes their kinds. Each rule looks only at what the earlier ones left as prose.
pub(super) fn classify(outline: &mut Outline, language: &Language, text: &Text, found: &[Span]) {
    let rules = &language.rules().comments;
    let is_line = |comment: &Comment| comment.stands_alone && !is_block(comment, text);
    let are_adjacent =
        |above: &Comment, below: &Comment| is_line(above) && is_line(below) && above.lines.end == below.lines.start;

    let mut comments: Vec<Comment> = found.iter().map(|&bytes| prose_at(bytes, text)).collect();
    for run in comments.chunk_by_mut(are_adjacent) {
        directives::mark(run, rules, text);
        if let Some(prefix) = &rules.type_comment {
            types::mark(&mut run[0], prefix, outline, text);
        }
        tasks::mark(run, text);
        if run[0].stands_alone {
            banners::mark(run, text);
            licence::mark(run, text);
            disabled::mark(run, language, text);
        }
    }
    licence::spare_spdx_lines(&mut comments, text);
    outline.licence = licence::hash(&comments, text);

    comments.dedup_by(|next, kept| {
        let joins = kept.kind == next.kind && are_adjacent(kept, next);
        if joins {
            (kept.bytes.end, kept.lines.end) = (next.bytes.end, next.lines.end);
        }
        joins
    });
    outline.comments = comments;
}

fn prose_at(bytes: Span, text: &Text) -> Comment {
    let (before, after) = text.around(bytes);
    let stands_alone = before.trim_ascii_end().is_empty() && after.trim_ascii_start().is_empty();
    Comment { kind: CommentKind::Prose, bytes, lines: text.lines_of(bytes), stands_alone }
}

fn body<'a>(comment: &Comment, text: &'a Text) -> &'a str {
    comment_body(text.slice(comment.bytes))
}

fn is_block(comment: &Comment, text: &Text) -> bool {
    text.slice(comment.bytes).starts_with("/*")
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// The identifiers, words and numbers in a text.
fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.split(|c| !is_name_char(c)).filter(|word| !word.is_empty())
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Whether a list of words with spaces between them has this one, in any case.
fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}
