//! Marks code that someone disabled by making a comment of it.
//!
//! Comments also hold code that means something: examples, labels, formulas, invariants, optional settings and expected
//! output. So a run is dropped only if all of it is code, and nothing in it or around it suggests such a purpose. Two
//! kinds of code may go from the end of a run, under prose about something else: a debug print, and steps with a
//! branch.
//!
//! `statement` splits a run into statements, and gives each a *shape*: its text on one line, with each string reduced
//! to a single `"`. `shape` answers questions about that text, and `form` uses the answers to give the statement a
//! *form*, such as a call or a formula. `nearby_code` compares the statements with the *live* code around them, which
//! is the code that is not in a comment. A *label* is a comment in the notation of code that says what the live code
//! below it does, such as `// app.get(setting)` above the branch that handles such a call.

mod form;
mod nearby_code;
mod shape;
mod statement;

use self::form::StatementForm;
use self::nearby_code::NearbyCode;
use self::statement::Statement;
use super::tasks::holds_open_task;
use super::text::{body, contains_any, has_word_among, indent, is_block, is_markup};
use super::{CommentKind, lines_of, output};
use crate::base::text::{Text, words};
use crate::syntax::parse::parses_cleanly;
use crate::syntax::{Comment, Language, Outline};

/// Words which suggest that a sentence is about the print under it.
const WORDS_ABOUT_PRINTS: &str = "print prints printed printing output log logs logging debug debugging show shows see \
    display dump uncomment uncommented enable disabled example usage following below this";

/// Words with which prose speaks of the code under it, or says why that code does not run.
const WORDS_ABOUT_CODE: &str = "this these that it following below here example eg usage like equivalent instead \
    alternative alternatively original old was were used would could should might can cannot not no don doesn \
    never now yet if when unless until only optional uncomment commented comment enable enabled disable disabled \
    remove removed todo fixme xxx hack pseudo pseudocode code debug test testing";

/// Fewer lines of code than this under a line of prose may be an example of what it says.
const FEWEST_UNRELATED_STEPS: usize = 3;
/// A line of fewer words than this is a title, and not a statement of fact.
const FEWEST_WORDS_IN_FACT: usize = 8;
/// Prose and code share words of up to this many bytes by chance.
const LONGEST_COMMON_WORD: usize = 3;

pub(super) fn mark(run: &mut [Comment], outline: &Outline, language: &Language, text: &Text) {
    if run.iter().any(is_doc_or_directive) || is_title_between_rulers(run) {
        return;
    }
    if is_markup(&run[0], text) {
        if is_disabled_markup(body(&run[0], text)) {
            mark_unclassified(run);
        }
        return;
    }
    let lines = unclassified_lines(run, text);
    let nearby_code = NearbyCode::new(outline, text, lines_of(run), language.line_comment);
    if is_disabled_code(&lines, language, &nearby_code) {
        mark_unclassified(run);
    } else if !is_block(&run[0], text) && ends_with_unrelated_print(&lines, language, &nearby_code) {
        let last = run.len() - 1;
        mark_unclassified(&mut run[last..]);
    } else if lines.len() == run.len() && has_unrelated_steps_under_prose(&lines, language, &nearby_code) {
        // There is one line for each comment, so the first comment is the prose and the others are the steps.
        mark_unclassified(&mut run[1..]);
    }
}

/// Whether the comment is one whole element or more. A lone tag, such as `</div>`, is a label.
fn is_disabled_markup(comment: &str) -> bool {
    let markup = comment.trim();
    let Some(from_name) = markup.strip_prefix('<') else { return false };
    let ends_element = markup.ends_with("/>") || markup.ends_with('>') && markup.contains("</");
    from_name.starts_with(char::is_alphabetic) && ends_element && !holds_open_task(markup)
}

fn mark_unclassified(run: &mut [Comment]) {
    for comment in run {
        if comment.kind == CommentKind::Prose {
            comment.kind = CommentKind::CommentedOutCode;
        }
    }
}

fn is_doc_or_directive(comment: &Comment) -> bool {
    matches!(comment.kind, CommentKind::Doc | CommentKind::Directive)
}

fn is_title_between_rulers(run: &[Comment]) -> bool {
    run[0].kind == CommentKind::Banner && run[run.len() - 1].kind == CommentKind::Banner
}

/// The lines of the run that no earlier rule has classified, without their comment markers.
fn unclassified_lines<'a>(run: &[Comment], text: &'a Text) -> Vec<&'a str> {
    let mut lines = Vec::with_capacity(run.len());
    for comment in run {
        if comment.kind != CommentKind::Prose {
            continue;
        }
        if is_block(comment, text) {
            return lines_of_block(body(comment, text));
        }
        lines.push(body(comment, text));
    }
    lines
}

/// A block comment's lines, without the stars that may run down its left side.
fn lines_of_block(block: &str) -> Vec<&str> {
    let has_stars = block.trim_end().lines().skip(1).all(|line| line.trim_start().starts_with('*'));
    let mut lines = Vec::new();
    for line in block.lines() {
        match line.trim_start().strip_prefix('*') {
            Some(rest) if has_stars => lines.push(rest),
            _ => lines.push(line),
        }
    }
    lines
}

/// Parsing comes last, because it is the slowest test and proves the least: much prose is valid code.
fn is_disabled_code(lines: &[&str], language: &Language, nearby_code: &NearbyCode<'_>) -> bool {
    let Some(statements) = statement::split(lines, language) else { return false };
    if statements.is_empty() || lines.iter().any(|line| holds_open_task(line)) {
        return false;
    }
    if states_invariant(&statements) || names_skipped_field(lines, nearby_code) {
        return false;
    }
    if is_illustration(&statements, language, nearby_code) {
        return false;
    }
    looks_dead(&statements, nearby_code) && parses(lines, language)
}

/// Whether the last line is a debug print that merely sits between some live code and the sentence that explains it.
fn ends_with_unrelated_print(lines: &[&str], language: &Language, nearby_code: &NearbyCode<'_>) -> bool {
    let [.., prose, last] = *lines else { return false };
    if !output::is_print(last.trim_start()) || indent(last) > indent(prose) {
        return false;
    }
    if !nearby_code.is_in_function() || !nearby_code.has_code_below() {
        return false;
    }
    let is_whole_sentence = form::starts_as_sentence(prose.trim(), &[]) && prose.trim_end().ends_with('.');
    if !is_whole_sentence || lines[..lines.len() - 1].iter().any(|line| has_word_among(line, WORDS_ABOUT_PRINTS)) {
        return false;
    }
    is_disabled_code(&[last], language, nearby_code)
}

/// Whether a line of prose is followed by several disabled steps with a branch or a loop, and says nothing of them:
/// it does not lead in to them, has none of their names, and has no word that speaks of code.
fn has_unrelated_steps_under_prose(lines: &[&str], language: &Language, nearby_code: &NearbyCode<'_>) -> bool {
    let [prose, steps @ ..] = lines else { return false };
    if steps.len() < FEWEST_UNRELATED_STEPS || indent(steps[0]) > indent(prose) {
        return false;
    }
    if !nearby_code.is_in_function() || !nearby_code.has_code_below() {
        return false;
    }
    // A short line is a title for the steps, and one that ends in punctuation, such as a colon, may lead in to them.
    let is_statement_of_fact =
        words(prose).count() >= FEWEST_WORDS_IN_FACT && prose.trim_end().ends_with(char::is_alphabetic);
    if !is_statement_of_fact || has_word_among(prose, WORDS_ABOUT_CODE) {
        return false;
    }
    let code = steps.join("\n").to_lowercase();
    if words(prose).any(|word| word.len() > LONGEST_COMMON_WORD && code.contains(&word.to_lowercase())) {
        return false;
    }
    let Some(statements) = statement::split(steps, language) else { return false };
    statements.iter().any(|statement| statement.is_nested) && is_disabled_code(steps, language, nearby_code)
}

/// A disabled assertion tells the reader what holds at that point, unless it is just part of a disabled function.
/// A function that is named for its invariants is there to state them.
fn states_invariant(statements: &[Statement]) -> bool {
    let has_assertion = statements.iter().any(|statement| shape::has_assertion(&statement.shape));
    let first = &statements[0].shape;
    has_assertion && (!shape::starts_definition(first) || contains_any(first, &["invariant", "Invariant"]))
}

/// Code that reads a data format often has a disabled line for each field that it skips, to say what is there.
fn names_skipped_field(lines: &[&str], nearby_code: &NearbyCode<'_>) -> bool {
    nearby_code.skips_data_below() || lines.iter().any(|line| assigns_unused_field(line))
}

/// This reads the line and not its shape, because the field's name may be a string.
fn assigns_unused_field(line: &str) -> bool {
    let Some((target, _)) = line.split_once('=') else { return false };
    contains_any(&target.to_ascii_lowercase(), &["reserved", "unused", "unknown", "padding"])
}

/// Mathematics outside any block explains the live code, even if other steps are written as calls.
fn is_derivation(statements: &[Statement]) -> bool {
    statements.iter().any(|statement| statement.form == StatementForm::Mathematics && !statement.is_nested)
}

/// Whether the code could not have run where it stands, and so shows some other code.
fn is_illustration(statements: &[Statement], language: &Language, nearby_code: &NearbyCode<'_>) -> bool {
    let is_definition = shape::starts_definition(&statements[0].shape);
    // Inside a function, a definition or an import is seldom disabled code. It usually shows the input that the
    // function handles, as in a compiler, or the script that made a test's values.
    if nearby_code.is_in_function() {
        return is_definition || statements.iter().any(|statement| statement.form == StatementForm::Import);
    }
    // Where doc comments have no marker, statements above a definition are an example of its use.
    language.rules().comments.plain_docs && nearby_code.is_above_definition() && !is_definition
}

/// Whether the statements, with the live code around them, are evidence enough that nobody is meant to read them.
fn looks_dead(statements: &[Statement], nearby_code: &NearbyCode<'_>) -> bool {
    if nearby_code.has_comment_below() {
        return false;
    }
    if nearby_code.has_replacement_for(&statements[0]) {
        return statements.len() == 1 || !is_derivation(statements);
    }
    if is_derivation(statements) || !was_written_to_run(statements, nearby_code) {
        return false;
    }
    let only_prints = statements.iter().all(|statement| statement.form == StatementForm::Print);
    // Under a live print, anything but another print may be what that line printed.
    if nearby_code.follows_print() && !only_prints {
        return false;
    }
    !nearby_code.is_labelled_by(statements)
}

fn was_written_to_run(statements: &[Statement], nearby_code: &NearbyCode<'_>) -> bool {
    if statements.iter().any(|statement| statement.form.is_only_written_as_code()) {
        return true;
    }
    // A disabled item of a list names an optional field or a choice, however it was disabled.
    if statements[0].shape.ends_with(',') {
        return false;
    }
    is_series_of_steps(statements) || nearby_code.was_disabled_by_editor()
}

/// Whether there is a call, and a statement that does something else. Several calls to one function are more likely
/// to list the ways of calling it, or the values that it printed.
fn is_series_of_steps(statements: &[Statement]) -> bool {
    let Some(call) = statements.iter().find(|statement| statement.form == StatementForm::Call) else { return false };
    let callee = shape::head(&call.shape);
    statements.iter().any(|statement| shape::head(&statement.shape) != callee)
}

/// Whether the lines parse without an error inside one of the language's snippets.
fn parses(lines: &[&str], language: &Language) -> bool {
    let margin = margin_of(lines);
    let unindented: Vec<&str> = lines.iter().map(|line| line.get(margin..).unwrap_or_default()).collect();
    let code = unindented.join("\n");
    for snippet in &language.rules().comments.snippets {
        let program = snippet.replacen('%', &code, 1) + "\n";
        if parses_cleanly(language, &program) {
            return true;
        }
    }
    false
}

/// The smallest indent of the lines that are not blank.
fn margin_of(lines: &[&str]) -> usize {
    let filled = lines.iter().filter(|line| !line.trim_start().is_empty());
    filled.map(|line| indent(line)).min().unwrap_or(0)
}
