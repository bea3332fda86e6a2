//! Recognises what stands for code and is none: a pack's marks, and a model's own "rest unchanged".

use rustc_hash::FxHashMap;

use super::document::Document;
use super::refusal::{Fault, shortened};
use super::reply::is_blank;
use crate::input::walk::names;
use crate::pack::render::{NumberedLine, lines_of_gap_mark};
use crate::pack::select::is_fold_mark;

const ELLIPSES: [&str; 2] = ["...", "…"];
const COMMENT_OPENINGS: [&str; 7] = ["<!--", "{/*", "/*", "//", "#", "--", ";"];
/// A longer comment says something of its own.
const MOST_WORDS: usize = 12;

/// With an ellipsis, one of these words makes a comment a placeholder.
const ELISION_WORDS: [&str; 13] = [
    "before",
    "etc",
    "existing",
    "more",
    "omitted",
    "original",
    "other",
    "previous",
    "remaining",
    "rest",
    "same",
    "snip",
    "unchanged",
];
/// Without an ellipsis, it takes one of these words or phrases.
const ELISION_PHRASES: [&str; 15] = [
    "as above",
    "as before",
    "code here",
    "existing code",
    "for brevity",
    "goes here",
    "no change",
    "previous code",
    "remain the same",
    "remains the same",
    "rest of",
    "same as",
    "stay the same",
    "stays the same",
    "unchanged",
];
/// What such a comment speaks of, if it is about the file and not about what the program does.
const CODE_WORDS: [&str; 16] = [
    "body",
    "class",
    "code",
    "config",
    "definitions",
    "everything",
    "file",
    "function",
    "functions",
    "implementation",
    "imports",
    "logic",
    "method",
    "methods",
    "module",
    "tests",
];

/// How sure it is that a line stands for code.
#[derive(PartialEq)]
enum Verdict {
    No,
    /// People write such lines too. It is a placeholder if it takes the place of more lines than come with it.
    IfLinesAreLost,
    Yes,
}

/// Checks the lines that take the place of others. A line that the file has already may be added again.
pub(super) fn check_lines(document: &Document, removed: &[String], added: &[String]) -> Result<(), Fault> {
    let verdicts = verdicts(added, document);
    let is_written_out = |(line, verdict): &(&String, &Verdict)| !is_blank(line) && **verdict == Verdict::No;
    let code_added = added.iter().zip(&verdicts).filter(is_written_out).count();
    let are_lines_lost = removed.iter().filter(|line| !is_blank(line)).count() > code_added;
    for (line, verdict) in added.iter().zip(verdicts) {
        let is_placeholder = match verdict {
            Verdict::No => false,
            Verdict::IfLinesAreLost => are_lines_lost && !removed.iter().any(|old| is_same_kind(old, line, document)),
            Verdict::Yes if are_lines_lost => !removed.iter().any(|old| old.trim() == line.trim()),
            Verdict::Yes => !document.text.lines().any(|own| own.trim() == line.trim()),
        };
        if is_placeholder {
            return Err(Fault::new(format!(
                "The line `{}` stands for code, and would be written into the file as it is. Write out every line, or \
                 make smaller edits that leave the unchanged code out.",
                shortened(line.trim())
            )));
        }
    }
    check_not_markup(document, removed, added)
}

/// The verdict on each line. A phrase such as "the rest of" raises no doubt in one line of a long comment.
fn verdicts(lines: &[String], document: &Document) -> Vec<Verdict> {
    let is_comment = |line: &String| COMMENT_OPENINGS.iter().any(|opening| line.trim_start().starts_with(opening));
    let mut verdicts = Vec::new();
    for run in lines.chunk_by(|above, below| is_comment(above) && is_comment(below)) {
        let word_count: usize = run.iter().map(|line| line.split_whitespace().count().saturating_sub(1)).sum();
        for line in run {
            let is_prose = run.len() > 1 && word_count > MOST_WORDS && !ELLIPSES.iter().any(|dots| line.contains(dots));
            verdicts.push(match verdict(line, document) {
                Verdict::IfLinesAreLost if is_prose => Verdict::No,
                other => other,
            });
        }
    }
    verdicts
}

/// Whether a removed line is the same doubtful line, or the same but for its wording, which the edit then only changes.
fn is_same_kind(removed: &str, added: &str, document: &Document) -> bool {
    verdict(removed, document) != Verdict::No && strsim::sorensen_dice(removed, added) >= 0.5
}

/// Refuses lines that still have the signs of an edit, or the numbers of a pack.
fn check_not_markup(document: &Document, removed: &[String], added: &[String]) -> Result<(), Fault> {
    let is_marker = |line: &&String| line.starts_with("<<<<<<< ") || line.starts_with(">>>>>>> ");
    if let Some(marker) = added.iter().find(is_marker)
        && !removed.contains(marker)
    {
        return Err(Fault::new(format!("The marker `{}` would be written into the file.", shortened(marker))));
    }
    if !is_code(document) {
        return Ok(());
    }
    let is_signed_copy = |line: &String| {
        line.strip_prefix('-')
            .is_some_and(|rest| rest.contains(char::is_alphabetic) && removed.iter().any(|old| old == rest))
    };
    if added.iter().any(is_signed_copy) {
        return Err(Fault::new("The code has the + and - signs of a diff, but is not written as one."));
    }
    let is_numbered = |line: &str| NumberedLine::parse(line).is_some();
    if added.iter().any(|line| is_numbered(line)) && !document.text.lines().any(is_numbered) {
        return Err(Fault::new("Line numbers would be written into the file. Leave them out."));
    }
    Ok(())
}

fn is_code(document: &Document) -> bool {
    names::is_code(document.path())
}

fn verdict(line: &str, document: &Document) -> Verdict {
    let line = line.trim();
    if lines_of_gap_mark(line).is_some() || line.contains("/* … */") {
        return Verdict::Yes;
    }
    if is_bare_ellipsis(line) {
        // It is a statement in Python, and common in prose and in strings.
        let can_be_code =
            !is_code(document) || document.outline().language().is_none_or(|language| language.rules().fold == "...");
        return if can_be_code { Verdict::IfLinesAreLost } else { Verdict::Yes };
    }
    if let Some(comment) = comment_in(line) {
        return verdict_on_comment(comment);
    }
    let is_bracketed = line.starts_with(['[', '(', '<']) && line.ends_with([']', ')', '>']) && !is_code(document);
    if is_bracketed
        || (ELLIPSES.iter().any(|dots| line.starts_with(dots))
            && line.contains(' ')
            && !line.ends_with([',', ')', ';']))
    {
        return verdict_on_comment(line);
    }
    let has_elided_part = ["{ ... }", "{...}", "(...)", "[...]"].iter().any(|part| line.contains(part));
    if has_elided_part && !line.contains(['"', '\'', '`']) { Verdict::IfLinesAreLost } else { Verdict::No }
}

fn is_bare_ellipsis(text: &str) -> bool {
    ELLIPSES.contains(&text.trim_matches([' ', '(', ')', '[', ']', ',', ';']))
}

/// The words of a comment that is all of a line, or that follows code and may stand for more.
fn comment_in(line: &str) -> Option<&str> {
    for opening in COMMENT_OPENINGS {
        let comment = match line.strip_prefix(opening) {
            // This is how a style sheet's variable starts, and a flag.
            Some(name) if opening == "--" && name.starts_with(char::is_alphanumeric) => continue,
            Some(comment) => comment,
            None => match line.split_once(&format!(" {opening} ")) {
                Some((code, comment)) if is_stand_in(code, opening, comment) && !code.contains(['"', '\'', '`']) => {
                    comment
                }
                _ => continue,
            },
        };
        let comment = comment.split("*/").next().unwrap_or_default();
        return Some(comment.trim_end_matches("-->").trim());
    }
    None
}

/// Whether a comment after code starts with an ellipsis, or is all that a body has.
fn is_stand_in(code: &str, opening: &str, comment: &str) -> bool {
    comment.starts_with("...") || code.trim() == "pass" || (opening == "/*" && code.ends_with('{'))
}

/// Whether a line looks as if it had a comment, in any language.
pub(super) fn has_comment(line: &str) -> bool {
    is_only_a_comment(line) || COMMENT_OPENINGS.iter().any(|opening| line.trim().contains(&format!(" {opening} ")))
}

pub(super) fn is_only_a_comment(line: &str) -> bool {
    COMMENT_OPENINGS.iter().any(|opening| line.trim_start().starts_with(opening))
}

fn verdict_on_comment(comment: &str) -> Verdict {
    // In a doc comment, an ellipsis is a part of an example.
    let is_doc = comment.starts_with(['/', '!']);
    let comment = comment.trim_matches(['(', ')', '[', ']', '<', '>', ' ']).to_lowercase();
    let words: Vec<&str> =
        comment.split(|next: char| !next.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if is_doc || words.len() > MOST_WORDS {
        return Verdict::No;
    }
    let starts_with_ellipsis = ELLIPSES.iter().any(|dots| comment.starts_with(dots));
    let has_ellipsis = starts_with_ellipsis || ELLIPSES.iter().any(|dots| comment.ends_with(dots));
    let has_phrase = ELISION_PHRASES.iter().any(|phrase| comment.contains(phrase));
    let has_word = words.iter().any(|word| ELISION_WORDS.contains(word));
    let is_about_code = words.iter().any(|word| CODE_WORDS.contains(word));
    if has_ellipsis && (words.is_empty() || has_phrase || (has_word && (starts_with_ellipsis || is_about_code))) {
        return Verdict::Yes;
    }
    if has_phrase && (is_about_code || words.len() <= 2) && words.len() <= MOST_WORDS * 2 / 3 {
        return Verdict::Yes;
    }
    let is_short_and_elides = has_word && is_about_code && words.len() <= MOST_WORDS / 2;
    if has_ellipsis || has_phrase || is_short_and_elides { Verdict::IfLinesAreLost } else { Verdict::No }
}

/// How many definitions of one name have a fold's mark for a body, and how many have code.
#[derive(Clone, Copy, Default)]
struct BodyCounts {
    marks: usize,
    code: usize,
}

/// Refuses a definition whose body has become the mark of a fold. Python's mark is also how a stub is written, so
/// there it must have taken the place of a body.
pub(super) fn check_bodies(old: &Document, new: &Document) -> Result<(), Fault> {
    let Some(language) = new.outline().language() else { return Ok(()) };
    let can_be_stub = language.rules().fold == "...";
    let before = body_counts(old);
    let mut folded = Vec::new();
    for (name, counts) in body_counts(new) {
        let old_counts = before.get(&name).copied().unwrap_or_default();
        if counts.marks > old_counts.marks && (!can_be_stub || counts.code < old_counts.code) {
            folded.push(name);
        }
    }
    match folded.iter().min() {
        Some(name) => Err(Fault::new(format!(
            "The body of `{name}` would become a mark that stands for code. Write the body out, or leave it alone."
        ))),
        None => Ok(()),
    }
}

fn body_counts(document: &Document) -> FxHashMap<String, BodyCounts> {
    let outline = document.outline();
    let mut by_name: FxHashMap<String, BodyCounts> = FxHashMap::default();
    let Some(language) = outline.language() else { return by_name };
    for (id, definition) in outline.definitions_with_ids() {
        if definition.kind.is_type() || definition.body.is_empty() {
            continue;
        }
        let counts = by_name.entry(outline.qualified_name(id)).or_default();
        if is_fold_mark(language.rules(), document.text.slice(definition.body)) {
            counts.marks += 1;
        } else {
            counts.code += 1;
        }
    }
    by_name
}
