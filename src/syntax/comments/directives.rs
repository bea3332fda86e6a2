//! Marks directives, which are comments that a tool reads, and doc comments. No later rule calls either stale.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::text::{body, contains_any, starts_with_any};
use super::{CommentKind, lines_of};
use crate::base::text::Text;
use crate::syntax::Comment;
use crate::syntax::rules::CommentRules;

/// How a line starts that names a file's licence for tools to read, such as `SPDX-License-Identifier: MIT`.
pub(super) const SPDX: &str = "SPDX-";
/// Text that makes a directive of a comment in any language, wherever in the comment it stands.
const UNIVERSAL_DIRECTIVES: [&str; 10] =
    [SPDX, "noqa", "NOQA", "NOSONAR", "NOLINT", "nosemgrep", " -*- ", "vim:", "codespell:", "gitleaks:"];
/// A shebang or a declared encoding counts only in this many lines at the top of a file.
const OPENING_LINES: u32 = 2;

pub(super) fn mark(run: &mut [Comment], rules: &CommentRules, text: &Text) {
    if is_compiled_as_code(run, rules, text) {
        mark_all(run);
        return;
    }

    let mut is_inside_directive = false;
    for position in 0..run.len() {
        if starts_expected_output(&run[position], rules, text) {
            mark_all(&mut run[position..]);
            return;
        }
        let comment = &mut run[position];
        let line = body(comment, text).trim();
        if is_inside_directive {
            comment.kind = CommentKind::Directive;
            is_inside_directive = rules.multiline_end.as_deref() != Some(line);
        } else {
            comment.kind = kind_of(comment, rules, text);
            is_inside_directive =
                comment.kind == CommentKind::Directive && starts_with_any(line, &rules.multiline_directives);
        }
    }
}

fn mark_all(comments: &mut [Comment]) {
    for comment in comments {
        comment.kind = CommentKind::Directive;
    }
}

/// Whether the line below the run turns it into code, as Go's `import "C"` does.
fn is_compiled_as_code(run: &[Comment], rules: &CommentRules, text: &Text) -> bool {
    let below = lines_of(run).end;
    below < text.line_count() && starts_with_any(text.line(below).trim_start(), &rules.code_above)
}

/// Whether the comment starts the output that a test runner compares with, as `// Output:` does in a Go example.
/// That stands inside a function, so a comment at the left margin only happens to start with the same word.
fn starts_expected_output(comment: &Comment, rules: &CommentRules, text: &Text) -> bool {
    for label in &rules.expected_output {
        if let Some(start) = body(comment, text).trim_start().get(..label.len())
            && start.eq_ignore_ascii_case(label)
        {
            return !text.around(comment.bytes).before.is_empty();
        }
    }
    false
}

fn kind_of(comment: &Comment, rules: &CommentRules, text: &Text) -> CommentKind {
    let body = body(comment, text);
    if is_shebang_or_encoding(comment, text) || starts_with_any(body.trim_start(), &rules.directives) {
        return CommentKind::Directive;
    }
    // Documentation may mention a directive without being one, but an SPDX line counts wherever it is.
    if has_doc_marker(text.slice(comment.bytes), rules) && !body.contains(SPDX) {
        return CommentKind::Doc;
    }
    if has_universal_directive(body) {
        return CommentKind::Directive;
    }
    CommentKind::Prose
}

fn is_shebang_or_encoding(comment: &Comment, text: &Text) -> bool {
    if comment.lines.start >= OPENING_LINES {
        return false;
    }
    let source = text.slice(comment.bytes);
    source.starts_with("#!") || contains_any(source, &["coding:", "coding=", "-*-"])
}

/// A longer row of slashes, stars or dashes starts like a doc comment, but is only decoration.
fn has_doc_marker(source: &str, rules: &CommentRules) -> bool {
    let has_marker = rules.docs.iter().any(|marker| starts_with_marker(source, marker));
    has_marker && !starts_with_any(source, &["////", "/***", "----"])
}

/// A space in a marker stands for any white space, since Svelte's `<!-- @component` is mostly written on two lines.
fn starts_with_marker(source: &str, marker: &str) -> bool {
    let Some((opening, word)) = marker.split_once(' ') else { return source.starts_with(marker) };
    let Some(rest) = source.strip_prefix(opening) else { return false };
    rest.starts_with(char::is_whitespace) && rest.trim_start().starts_with(word)
}

fn has_universal_directive(body: &str) -> bool {
    static MATCHER: LazyLock<AhoCorasick> =
        LazyLock::new(|| AhoCorasick::new(UNIVERSAL_DIRECTIVES).expect("the list is small"));
    MATCHER.is_match(body)
}
