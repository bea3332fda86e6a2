//! Classifies a statement in a comment by its text alone, as a formula, a call, an import, a print and so on. Some of
//! these forms are only ever written as code, and others also as explanations.

use super::shape;
use super::shape::{Assignment, BLOCK_WORDS, is_keyword};
use crate::base::text::words;
use crate::syntax::comments::output::{is_print, leading_path};
use crate::syntax::comments::text::{has_word_among, is_among, leading_name, starts_with_any};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum StatementForm {
    /// A formula in symbols, such as `y = a*x + b`.
    Mathematics,
    /// Arithmetic on longer names, such as `area = width * height`, which often explains the live code.
    Arithmetic,
    /// A call without a semicolon, which is also how a label or a printed value is written: `app.get(setting)`.
    Call,
    /// Other code that people also write as a label, a setting or a result: `axis = 0`, `return 0;`, `int size;`.
    Ambiguous,
    /// A line that opens a block without braces, such as `if x > 0:`. It becomes `Code` if a body follows.
    BlockOpener,
    Import,
    /// A print, a call to a logger or a breakpoint.
    Print,
    /// Any other statement that would only be written to be run.
    Code,
}

impl StatementForm {
    pub fn is_only_written_as_code(self) -> bool {
        matches!(self, Self::Import | Self::Print | Self::Code)
    }
}

/// Words that stand between names in the code of some language, and so do not make a sentence.
const OPERATOR_WORDS: [&str; 12] = ["in", "is", "not", "and", "or", "as", "of", "mut", "new", "lambda", "ref", "dyn"];
/// Words that start a statement and are followed by an expression.
const EXPRESSION_WORDS: &str = "return throw raise await defer yield new delete";
/// Words that are a statement by themselves, or end a block.
const LONE_WORDS: &str = "return pass break continue end fi done esac then";
/// Words that start a type's definition. In a comment, that usually documents a data format.
const TYPE_WORDS: &str = "struct union enum typedef type interface";
const LOGGERS: &str = "log logger logging debug _debug";
const BREAKPOINTS: [&str; 4] = ["pdb.set_trace()", "breakpoint()", "binding.pry", "debugger;"];
/// Words that follow "import" or "use" in a heading such as `import modules`.
const NOT_MODULES: &str = "modules module packages package libraries dependencies submodules everything all it them \
    this here now lazily locally late first data statement statements error errors only";
const LITERAL_WORDS: &str = "true false none nil null nullptr undefined";

/// The quick test that decides most comments: the line starts with three plain words, and does not end as code does.
pub(super) fn starts_as_sentence(line: &str, keywords: &[String]) -> bool {
    let plain_words = line.split_ascii_whitespace().take(3).take_while(|word| is_plain_word(word, keywords));
    plain_words.count() == 3 && !line.ends_with([';', '{'])
}

/// Whether the shape of a statement's first line reads as a sentence.
pub(super) fn is_sentence(shape: &str, keywords: &[String]) -> bool {
    // A declaration may stack its modifiers and types, as `static unsigned long int size = 0;` does.
    let is_declaration = shape.ends_with([';', '{']) && shape.contains(['(', '=', '{']);
    let most_plain_words = if is_declaration { 4 } else { 2 };
    most_plain_words_in_a_row(shape, keywords) > most_plain_words
        || starts_with_label(shape)
        || has_sentence_end(shape)
        || has_passive_verb(shape)
}

fn is_plain_word(word: &str, keywords: &[String]) -> bool {
    let word = word.strip_suffix(['.', ':']).unwrap_or(word);
    if word.is_empty() || !word.chars().all(char::is_alphabetic) {
        return false;
    }
    !OPERATOR_WORDS.contains(&word) && !keywords.iter().any(|keyword| keyword == word)
}

fn most_plain_words_in_a_row(shape: &str, keywords: &[String]) -> usize {
    let mut most = 0;
    let mut in_a_row = 0;
    for word in shape.split_ascii_whitespace() {
        in_a_row = if is_plain_word(word, keywords) { in_a_row + 1 } else { 0 };
        most = most.max(in_a_row);
    }
    most
}

/// Whether it starts as `Note: …` and `expected: f(x);` do. Many languages would parse that as a labelled statement.
fn starts_with_label(shape: &str) -> bool {
    let name = leading_name(shape);
    let rest = shape[name.len()..].trim_start();
    rest.starts_with(':') && !starts_with_any(rest, &["::", ":="]) && !is_keyword(name, BLOCK_WORDS)
}

fn has_sentence_end(shape: &str) -> bool {
    // A `?` after a call is Rust's operator, as in `open(path)?`.
    if shape.ends_with(['.', '?', '!']) && !shape.ends_with(")?") {
        return true;
    }
    shape.match_indices(". ").any(|(offset, _)| shape[..offset].ends_with(char::is_alphabetic))
}

/// Whether it has a phrase such as "is tested", which Python would parse.
fn has_passive_verb(shape: &str) -> bool {
    shape.split(" is ").skip(1).any(|rest| leading_name(rest).ends_with("ed"))
}

/// The form of a whole statement, or nothing if it is not recognisably code.
pub(super) fn of(shape: &str, is_nested: bool) -> Option<StatementForm> {
    if shape::has_ellipsis(shape) || shape.starts_with(['>', '-', '`', '=', '|', '+', '~', '^', '!', '<']) {
        return None;
    }
    if is_debugging(shape) {
        return Some(StatementForm::Print);
    }
    if is_import(shape) {
        return Some(StatementForm::Import);
    }
    if shape.starts_with(['@', '#']) && !assigns_instance_variable(shape) {
        return of_at_or_hash_statement(shape);
    }
    if let Some(form) = of_keyword_statement(shape) {
        return Some(form);
    }
    if let Some(assignment) = shape::assignment(shape) {
        return Some(of_assignment(shape, &assignment));
    }
    if let Some(form) = of_expression(shape) {
        return Some(form);
    }
    // Inside a block, even a bare name or a command is code if the parser agrees.
    if is_nested { Some(StatementForm::Ambiguous) } else { None }
}

fn is_import(shape: &str) -> bool {
    let keyword = leading_name(shape);
    let rest = shape[keyword.len()..].trim_start();
    match keyword {
        "import" => !rest.is_empty() && !is_among(rest, NOT_MODULES) && !rest.starts_with('('),
        "from" => rest.contains(" import "),
        "use" | "using" => shape.ends_with(';') && !rest.starts_with('('),
        "require" | "require_relative" | "require_once" => rest.starts_with('"'),
        "alias" => rest.starts_with(char::is_uppercase) && rest.contains('.'),
        _ => shape.starts_with("#include"),
    }
}

/// Whether it starts as Ruby's `@size = …` does.
fn assigns_instance_variable(shape: &str) -> bool {
    let Some(unmarked) = shape.strip_prefix('@') else { return false };
    unmarked[leading_name(unmarked).len()..].starts_with(" = ")
}

/// Judges a statement that starts with `@` or `#`. Doc tags such as `@param x` and template or preprocessor directives
/// such as `#if` are there to be read, so they are not taken for code.
fn of_at_or_hash_statement(shape: &str) -> Option<StatementForm> {
    if shape.starts_with("#[") {
        return Some(StatementForm::Ambiguous);
    }
    let unmarked = shape.strip_prefix('@')?;
    let rest = &unmarked[leading_name(unmarked).len()..];
    // This is a decorator, or a use of one of Ruby's instance variables.
    if rest.is_empty() || rest.starts_with(['(', '.', '[']) {
        return Some(StatementForm::Ambiguous);
    }
    None
}

fn is_debugging(shape: &str) -> bool {
    if BREAKPOINTS.iter().any(|breakpoint| shape.ends_with(breakpoint)) {
        return true;
    }
    let path = leading_path(shape);
    // Without a message or a level, `log(x)` may be a logarithm.
    let is_logging = has_word_among(path, LOGGERS) && (shape.contains('"') || has_word_among(path, "debug trace"));
    if !is_print(shape) && !is_logging {
        return false;
    }
    let arguments = shape[path.len()..].trim_start_matches('!');
    if arguments.starts_with('(') {
        return arguments.ends_with([')', ';']);
    }
    // A pipeline that starts with `echo` shows how to use the command after it.
    starts_with_any(arguments, &[" \"", " $", " @", " <<", "<<"]) && !arguments.contains('|')
}

fn of_keyword_statement(shape: &str) -> Option<StatementForm> {
    let keyword = leading_name(shape);
    let rest = shape[keyword.len()..].trim_start();
    // Here the word is a variable and not a keyword, as in `match = find(text)` or `type.name`.
    if rest.starts_with(['=', '.', ',']) {
        return None;
    }
    // A disabled case usually records that the switch leaves it to another branch on purpose.
    if keyword == "case" && shape.ends_with([';', ':']) {
        return Some(StatementForm::Ambiguous);
    }
    if is_keyword(keyword, TYPE_WORDS) && shape.contains('{') {
        return Some(StatementForm::Ambiguous);
    }
    if is_keyword(keyword, LONE_WORDS) && matches!(rest, "" | ";" | ")") {
        return Some(StatementForm::Ambiguous);
    }
    // Lua's functions have no braces.
    if starts_with_any(shape, &["function ", "local function "]) && shape.ends_with(')') {
        return Some(StatementForm::BlockOpener);
    }
    if is_keyword(keyword, BLOCK_WORDS) || shape.ends_with(" do") || shape.contains(" do |") {
        return Some(if shape.ends_with([';', '}']) { StatementForm::Code } else { StatementForm::BlockOpener });
    }
    if is_keyword(keyword, EXPRESSION_WORDS) {
        if shape::has_arithmetic(rest) {
            return Some(StatementForm::Arithmetic);
        }
        // In `return 0;` and `return result`, the comment may say what the live code amounts to.
        let is_code = shape::has_call(rest) && !shape::starts_with_two_words(rest.trim_start_matches("new "));
        return Some(if is_code { StatementForm::Code } else { StatementForm::Ambiguous });
    }
    if shape::starts_definition(shape) && shape.ends_with('}') {
        return Some(StatementForm::Code);
    }
    None
}

fn of_assignment(shape: &str, assignment: &Assignment<'_>) -> StatementForm {
    if shape::has_block(assignment.value) {
        return StatementForm::Code;
    }
    // An object or a list of literals shows what some data looks like.
    if assignment.value.starts_with(['{', '[']) && !shape::has_call(assignment.value) {
        return StatementForm::Ambiguous;
    }
    let is_declaration = shape::starts_with_two_words(assignment.target);
    let is_terminated = shape.ends_with(';');
    if is_declaration && (is_terminated || is_keyword(leading_name(shape), "let var val const local")) {
        return StatementForm::Code;
    }
    let computes = shape::has_arithmetic(shape);
    let has_call = shape::has_call(assignment.value);
    if (computes || has_call) && shape::has_only_formula_names(shape) {
        return StatementForm::Mathematics;
    }
    let is_equation = shape::has_call(assignment.target);
    if computes || is_equation {
        return StatementForm::Arithmetic;
    }
    if is_declaration || shape.ends_with(',') {
        return StatementForm::Ambiguous;
    }
    // A literal value makes it a setting that a user may enable, or a note of what the variable holds.
    let is_literal = words(assignment.value).all(is_literal_word);
    if (has_call && assignment.value.ends_with([')', ';'])) || (is_terminated && !is_literal) {
        return StatementForm::Code;
    }
    StatementForm::Ambiguous
}

fn is_literal_word(word: &str) -> bool {
    word.starts_with(char::is_numeric) || is_among(word, LITERAL_WORDS)
}

/// Judges a call, a declaration without a value, an item of a list or a part of a longer statement.
fn of_expression(shape: &str) -> Option<StatementForm> {
    if shape::has_block(shape) && shape.ends_with([';', '}', ')']) {
        return Some(StatementForm::Code);
    }
    let is_call = shape::has_call(shape) && shape[leading_path(shape).len()..].starts_with(['(', '!']);
    if is_call && shape::has_only_formula_names(shape) {
        return Some(StatementForm::Mathematics);
    }
    if is_call && shape.ends_with(';') {
        return Some(StatementForm::Code);
    }
    if is_call && shape.ends_with(')') {
        // Labels and printed values are not written with `self`.
        return Some(if starts_with_any(shape, &["self.", "this."]) {
            StatementForm::Code
        } else {
            StatementForm::Call
        });
    }
    if shape.ends_with([';', ',', '}']) {
        return Some(StatementForm::Ambiguous);
    }
    None
}
