//! Says what each comment is. When unsure, it is prose, and stays.

mod disabled_code;
mod marks;

use std::fmt;

use rkyv::{Archive, Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Comment, Language, Outline, Span, Text};

/// A licence header starts within this many lines of the top.
const HEADER_LINES: u32 = 12;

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

pub(super) fn classify(outline: &mut Outline, language: &Language, text: &Text, found: &[Span]) {
    let rules = &language.rules().comments;
    let mut comments: Vec<Comment> = (found.iter())
        .map(|&bytes| {
            let ((before, after), source) = (text.around(bytes), text.slice(bytes));
            let stands_alone = before.trim_ascii_end().is_empty() && after.trim_ascii_start().is_empty();
            Comment { kind: marks::kind(source, rules), bytes, lines: text.lines_of(bytes), stands_alone }
        })
        .collect();
    let is_line = |comment: &Comment| comment.stands_alone && !text.slice(comment.bytes).starts_with("/*");
    for run in
        comments.chunk_by_mut(|above, below| is_line(above) && is_line(below) && above.lines.end == below.lines.start)
    {
        let next_line =
            Some(run[run.len() - 1].lines.end).filter(|&line| line < text.line_count()).map(|line| text.line(line));
        if next_line.is_some_and(|line| rules.code_above.iter().any(|mark| line.trim_start().starts_with(mark))) {
            run.iter_mut().for_each(|comment| comment.kind = CommentKind::Directive);
            continue;
        }
        if outline.licence.is_none() && run[0].stands_alone && run[0].lines.start < HEADER_LINES {
            outline.licence = mark_licence(run, text);
        }
        if let Some(prefix) = &rules.type_comment {
            marks::mark_duplicate_type(&mut run[0], prefix, outline, text);
        }
        marks::mark_run(run, text);
        if run[0].stands_alone {
            disabled_code::mark(run, language, text);
        }
    }
    comments.dedup_by(|next, kept| {
        let joins = is_line(kept) && is_line(next) && kept.kind == next.kind && kept.lines.end == next.lines.start;
        if joins {
            (kept.bytes.end, kept.lines.end) = (next.bytes.end, next.lines.end);
        }
        joins
    });
    outline.comments = comments;
}

/// If the run is a licence header, marks it and gives the hash of its words.
fn mark_licence(run: &mut [Comment], text: &Text) -> Option<u64> {
    let may_go = |comment: &Comment| {
        comment.kind == CommentKind::Prose
            || comment.kind == CommentKind::Doc && text.slice(comment.bytes).starts_with("/*")
    };
    let header: String =
        run.iter().filter(|comment| may_go(comment)).flat_map(|comment| [text.slice(comment.bytes), " "]).collect();
    let words = header
        .to_lowercase()
        .split(|c: char| !c.is_alphanumeric() && c != '©')
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ");
    let marks = [
        "copyright",
        "©",
        "licensed under",
        "licensed to",
        "all rights reserved",
        "license file",
        "public license",
        "permission is hereby",
        "版权所有",
    ];
    marks.iter().any(|mark| words.contains(mark)).then(|| {
        run.iter_mut().filter(|comment| may_go(comment)).for_each(|comment| comment.kind = CommentKind::Boilerplate);
        xxh3_64(words.as_bytes())
    })
}
