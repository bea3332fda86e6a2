//! Comments that a tool reads, and documentation. No later rule may call them stale.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::{CommentKind, body, comment_body};
use crate::outline::rules::CommentRules;
use crate::outline::{Comment, Text};

pub(super) const SPDX: &str = "SPDX-";
/// Directives of any language, wherever they stand in a comment.
const ANYWHERE: [&str; 10] =
    [SPDX, "noqa", "NOQA", "NOSONAR", "NOLINT", "nosemgrep", " -*- ", "vim:", "codespell:", "gitleaks:"];
/// A shebang or a declared encoding counts only in this many lines at the top.
const OPENING_LINES: u32 = 2;

pub(super) fn mark(run: &mut [Comment], rules: &CommentRules, text: &Text) {
    let below = run[run.len() - 1].lines.end;
    let mut is_carried = below < text.line_count() && starts_with_any(text.line(below).trim_start(), &rules.code_above);
    for comment in run {
        comment.kind = if is_carried { CommentKind::Directive } else { kind(comment, rules, text) };
        if comment.kind == CommentKind::Directive {
            // A safety argument takes the rest of its run, and a script's metadata (PEP 723) the lines up to `///`.
            let line = body(comment, text).trim();
            let opens = ["SAFETY", "Safety", "safety", "# Safety", "/// "].iter().any(|mark| line.starts_with(mark));
            is_carried = (is_carried || opens) && line != "///";
        }
    }
}

fn kind(comment: &Comment, rules: &CommentRules, text: &Text) -> CommentKind {
    static MARKS: LazyLock<AhoCorasick> = LazyLock::new(|| AhoCorasick::new(ANYWHERE).expect("the list is small"));
    let source = text.slice(comment.bytes);
    let body = comment_body(source);
    let opens_file = comment.lines.start < OPENING_LINES
        && (source.starts_with("#!") || ["coding:", "coding=", "-*-"].iter().any(|mark| body.contains(mark)));
    let is_doc = starts_with_any(source, &rules.docs) && !source.starts_with("////") && !source.starts_with("/***");
    if opens_file || starts_with_any(body.trim_start(), &rules.directives) {
        CommentKind::Directive
    } else if is_doc && !body.contains(SPDX) {
        CommentKind::Doc
    } else if MARKS.is_match(body) {
        CommentKind::Directive
    } else {
        CommentKind::Prose
    }
}

fn starts_with_any(text: &str, marks: &[String]) -> bool {
    marks.iter().any(|mark| text.starts_with(mark))
}
