//! Tells disabled code from prose, formulas, labels and examples. Parsing comes last: much prose is valid code.

mod explanation;
mod look;
mod statement;
mod surroundings;

use std::ops::Range;

use self::look::Look;
use self::statement::Statement;
use self::surroundings::Surroundings;
use super::tasks::holds_open_task;
use super::{CommentKind, body, comment_body, indent, is_block};
use crate::outline::syntax::parses_cleanly;
use crate::outline::{Comment, Language, Span, Text};

pub(super) fn mark(run: &mut [Comment], language: &Language, text: &Text) {
    let is_prose = |comment: &Comment| comment.kind == CommentKind::Prose;
    let lines = Span::new(run[0].lines.start, run[run.len() - 1].lines.end);
    let surroundings = Surroundings::new(text, lines, language.line_comment);
    if is_prose(&run[0]) && is_block(&run[0], text) {
        let lines = without_gutter(body(&run[0], text));
        let found: usize = disabled_lines(&lines, language, &surroundings).iter().map(Range::len).sum();
        if found == lines.len() && !holds_open_task(body(&run[0], text)) {
            run[0].kind = CommentKind::CommentedOutCode;
        }
        return;
    }
    for part in run.split_mut(|comment| !is_prose(comment)) {
        // Some editors disable code with `##`.
        let line = |comment| {
            let source = text.slice(comment);
            if source.starts_with('#') { source.trim_start_matches('#') } else { comment_body(source) }
        };
        let lines: Vec<&str> = part.iter().map(|comment| line(comment.bytes)).collect();
        for at in disabled_lines(&lines, language, &surroundings).into_iter().flatten() {
            if !holds_open_task(lines[at]) {
                part[at].kind = CommentKind::CommentedOutCode;
            }
        }
    }
}

/// A block's lines, without the ` * ` that may run down its left side.
fn without_gutter(block: &str) -> Vec<&str> {
    let has_gutter = block.trim_end().lines().skip(1).all(|line| line.trim_start().starts_with('*'));
    block.split('\n').map(|line| line.trim_start().strip_prefix('*').filter(|_| has_gutter).unwrap_or(line)).collect()
}

fn disabled_lines(lines: &[&str], language: &Language, surroundings: &Surroundings<'_>) -> Vec<Range<usize>> {
    let statements = statement::split(lines, language);
    let is_disabled =
        |block: &[Statement]| surroundings.is_evidence(block) && parses(&lines[lines_of(block)], language);
    let mut found = Vec::new();
    let mut is_in_explanation = false;
    for stretch in statements.chunk_by(|a, b| (a.look == Look::Prose) == (b.look == Look::Prose)) {
        let block = without_blank_ends(stretch);
        if block.iter().all(|statement| matches!(statement.look, Look::Prose | Look::Neutral)) {
            continue;
        }
        // What follows one example is most often another.
        is_in_explanation =
            is_in_explanation || explanation::surrounds(lines, lines_of(block)) || surroundings.is_recipe(block);
        if is_in_explanation {
            continue;
        }
        if is_disabled(block) {
            found.push(lines_of(if stretch.len() == statements.len() { stretch } else { block }));
        } else if block.iter().any(is_blank) {
            found.extend(block.split(is_blank).filter(|part| !part.is_empty() && is_disabled(part)).map(lines_of));
        }
    }
    found
}

fn is_blank(statement: &Statement) -> bool {
    statement.look == Look::Blank
}

fn without_blank_ends(statements: &[Statement]) -> &[Statement] {
    let start = statements.iter().take_while(|statement| is_blank(statement)).count();
    let end = statements.iter().rposition(|statement| !is_blank(statement)).map_or(start, |last| last + 1);
    &statements[start..end]
}

fn lines_of(block: &[Statement]) -> Range<usize> {
    block[0].lines.start..block[block.len() - 1].lines.end
}

fn parses(lines: &[&str], language: &Language) -> bool {
    let margin = lines.iter().filter(|line| !line.trim().is_empty()).map(|line| indent(line)).min().unwrap_or(0);
    let code = lines.iter().map(|line| line.get(margin..).unwrap_or_default()).collect::<Vec<_>>().join("\n");
    let snippets = &language.rules().comments.snippets;
    snippets.iter().any(|snippet| parses_cleanly(language, &(snippet.replacen('%', &code, 1) + "\n")))
}
