//! How much a statement looks like code, by its own text.

use crate::outline::comments::{is_among, is_name_char, words};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Look {
    Blank,
    Prose,
    /// Belongs in code but proves nothing, as `else:` or a remark does.
    Neutral,
    /// Code or mathematics, as `y = a*x + b` is.
    Formula,
    /// An assignment of arithmetic on longer names.
    Arithmetic,
    /// An item of a list, if it stands in one.
    Item,
    /// A header such as `if x > 0:`.
    Header,
    /// A keyword and a plain word, as in `return result` and `return early`.
    Phrase,
    /// An assignment without a call, which may only say what a variable holds.
    Value,
    /// A call, which may only name what comes next.
    Call,
    Code,
}

/// Words that stand between names in the code of some language.
const OPERATORS: [&str; 12] = ["in", "is", "not", "and", "or", "as", "of", "mut", "new", "lambda", "ref", "dyn"];
const MATHEMATICS: &str = "sin cos tan cot sinh cosh tanh asin acos atan atan2 arctan exp log ln log2 log10 sqrt abs \
    sum prod min max floor ceil round mod gcd lcm det diag inv trace rank dim deg norm dot cross conj sign sgn mean var \
    cov std diff integral pow len alpha beta gamma delta epsilon eps zeta eta theta kappa lambda rho sigma tau phi chi \
    psi omega inf";

/// Settles most comments at once: three plain words, and no end as a statement has.
pub(super) fn starts_as_prose(line: &str, keywords: &[String]) -> bool {
    let plain = line.split_ascii_whitespace().take(3).take_while(|word| is_plain(word, keywords));
    !line.ends_with([';', '{']) && plain.count() == 3
}

/// Judges the shape of a statement's first line.
pub(super) fn is_prose(shape: &str, keywords: &[String]) -> bool {
    let (first, rest) = split_name(shape);
    // A declaration may stack its modifiers and types.
    let most_words = if shape.ends_with([';', '{']) && shape.contains(['(', '=', '{']) { 4 } else { 2 };
    let mut in_a_row = 0;
    let is_wordy = shape.split_ascii_whitespace().any(|word| {
        in_a_row = if is_plain(word, keywords) { in_a_row + 1 } else { 0 };
        in_a_row > most_words
    });
    let is_label = rest.starts_with(':') && !rest.starts_with("::") && !is_keyword(first, keywords);
    let is_declaration = !first.starts_with(char::is_uppercase) && (shape.ends_with(',') || rest.contains(" = "));
    let ends_sentence = shape.strip_suffix(['.', '?', '!']).is_some_and(|rest| !rest.ends_with(char::is_numeric))
        && !shape.ends_with(")?");
    let is_passive =
        shape.split(" is ").skip(1).any(|rest| rest.split_once(' ').is_some_and(|(verb, _)| verb.ends_with("ed")));
    is_wordy
        || is_passive
        || is_label && !is_declaration
        || ends_sentence
        || shape.match_indices(". ").any(|(at, _)| shape[..at].ends_with(char::is_alphabetic))
        || shape.starts_with(['>', '-', '`', '=', '|', '+'])
        || shape.starts_with("* ")
        || elides(shape)
}

/// Whether `...` stands for something left out, as it does in an illustration.
fn elides(shape: &str) -> bool {
    shape.match_indices("...").any(|(at, _)| {
        let is_spread = shape[at + 3..].starts_with(is_name_char);
        let is_index = shape[..at].ends_with('[') || shape[at + 3..].starts_with(']');
        !is_spread && !is_index
    })
}

pub(super) fn of(shape: &str, keywords: &[String]) -> Look {
    let (first, rest) = split_name(shape);
    let is_attribute = shape.starts_with("#[") || shape.strip_prefix(['#', '@', '.']).is_some_and(starts_in_lower_case);
    if shape.is_empty() || shape == "\"" || shape.starts_with([')', ']', '}']) {
        Look::Neutral
    } else if elides(shape) {
        Look::Prose
    } else if is_attribute && (shape.starts_with(['#', '@']) || has_call(shape)) {
        Look::Code
    } else if is_keyword(first, keywords) && !rest.trim_start().starts_with(['=', '.', ',']) {
        after_keyword(first, rest.trim())
    } else if shape.ends_with(';') || shape.ends_with('}') && shape.contains(';') {
        if is_mathematics(shape) && shape.contains(['*', '+', '/', '^']) { Look::Formula } else { Look::Code }
    } else if shape.ends_with(',') {
        if shape.contains(['"', '=', ':']) || has_call(shape) { Look::Item } else { Look::Prose }
    } else if starts_with_two_words(shape) {
        Look::Prose
    } else if let Some((target, value)) = assignment(shape) {
        of_assignment(shape, target, value)
    } else if has_call(shape) && shape.ends_with([')', '}']) && !first.is_empty() {
        if is_mathematics(shape) || has_outer_operator(shape) { Look::Formula } else { Look::Call }
    } else {
        Look::Prose
    }
}

/// As `see open(path)` does, which is a call in Ruby and a command in a shell.
fn starts_with_two_words(shape: &str) -> bool {
    let (first, rest) = split_name(shape);
    !first.is_empty() && rest.strip_prefix(' ').is_some_and(|rest| rest.starts_with(is_name_char))
}

fn after_keyword(keyword: &str, rest: &str) -> Look {
    if rest.is_empty() || rest == ":" {
        Look::Neutral
    } else if rest.ends_with(':') {
        Look::Header
    } else if rest.contains(['(', '[', '{', '.', '_', '=', '"', ';']) || keyword == "from" && rest.contains(" import ")
    {
        Look::Code
    } else {
        Look::Phrase
    }
}

fn of_assignment(shape: &str, target: &str, value: &str) -> Look {
    let updates = target.ends_with(['+', '-', '*', '/', '|', '&']);
    let is_equation = has_call(target) || has_outer_operator(&target[..target.len() - usize::from(updates)]);
    let computes = value.trim_start_matches('-').contains(['+', '-', '*', '/', '@']);
    let uses_object = has_member(value) && (has_call(value) || value.contains("self.") || value.contains(" if "));
    let takes_slice = ["[:", ":]", "[\""].iter().any(|mark| value.contains(mark)) && !value.starts_with('[');
    if is_equation || value.contains('^') || is_mathematics(shape) && (computes || has_call(value)) {
        Look::Formula
    } else if updates || callees(value).any(|callee| !is_symbol(callee)) || uses_object || takes_slice {
        Look::Code
    } else if computes && !has_member(target) && !value.contains('"') || has_call(value) {
        Look::Arithmetic
    } else {
        Look::Value
    }
}

/// The two sides of the first `=` outside brackets.
pub(super) fn assignment(shape: &str) -> Option<(&str, &str)> {
    let (at, _) = outside_brackets(shape).find(|&(_, c)| c == '=')?;
    let (target, value) = (&shape[..at], &shape[at + 1..]);
    let compares = target.ends_with(['<', '>', '!', '~']) || value.starts_with(['=', '>']);
    (!compares).then(|| (target.trim(), value.trim()))
}

fn outside_brackets(shape: &str) -> impl Iterator<Item = (usize, char)> {
    let mut depth = 0;
    shape.char_indices().filter(move |&(_, c)| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        depth == 0
    })
}

fn has_outer_operator(shape: &str) -> bool {
    outside_brackets(&shape.replace("->", ".")).any(|(_, c)| "+-*/^<>|&=@".contains(c))
}

/// The names that a `(` follows.
pub(super) fn callees(shape: &str) -> impl Iterator<Item = &str> {
    let before_brackets = shape.split_inclusive('(').filter_map(|piece| piece.strip_suffix('('));
    let names = before_brackets.filter_map(|piece| piece.trim_end_matches('!').rsplit(|c| !is_name_char(c)).next());
    names.filter(|name| !name.is_empty())
}

pub(super) fn has_call(shape: &str) -> bool {
    callees(shape).next().is_some()
}

/// Whether it has a name such as `self.size`.
pub(super) fn has_member(shape: &str) -> bool {
    shape.split('.').skip(1).any(|member| starts_in_lower_case(member) || member.starts_with('_'))
}

/// Whether all its names are those that a formula would have.
fn is_mathematics(shape: &str) -> bool {
    !shape.contains('"') && !has_member(shape) && words(shape).all(is_symbol)
}

/// A number, a letter or two with any subscript, a Greek letter, or a function such as `sqrt`.
pub(super) fn is_symbol(name: &str) -> bool {
    let (stem, subscript) = name.split_once('_').unwrap_or((name, ""));
    let is_short = stem.trim_end_matches(char::is_numeric).chars().count() <= 2;
    name.starts_with(char::is_numeric)
        || !stem.is_empty() && subscript.len() <= 3 && (is_short || is_among(stem, MATHEMATICS))
}

/// The name that a text starts with, and the rest.
pub(super) fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_name_char(c)).unwrap_or(text.len()))
}

fn starts_in_lower_case(text: &str) -> bool {
    text.starts_with(char::is_lowercase)
}

fn is_keyword(word: &str, keywords: &[String]) -> bool {
    keywords.iter().any(|keyword| keyword == word)
}

fn is_plain(word: &str, keywords: &[String]) -> bool {
    let word = word.strip_suffix(['.', ':']).unwrap_or(word);
    !word.is_empty()
        && word.chars().all(char::is_alphabetic)
        && !OPERATORS.contains(&word)
        && !is_keyword(word, keywords)
}
