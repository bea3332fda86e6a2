//! Questions about a statement's shape, which is its text without strings and comments. They need no grammar.
//!
//! Each string leaves a single `"` behind, so the shape of `log("done"); // why` is `log(");`.

use crate::base::text::{is_name_char, words};
use crate::syntax::comments::output::leading_path;
use crate::syntax::comments::text::{contains_any, is_among, leading_name, starts_with_any, trailing_name};

/// Words that start a function or a class, in any of the languages.
const DEFINITION_WORDS: &str = "def defp defmacro fn func function fun class impl pub public private protected \
    internal override async";
/// Words that start a block, which may have no braces.
pub(super) const BLOCK_WORDS: &str = "if elif elsif else unless for foreach while until switch match case when guard \
    try except finally with begin rescue do def defp defmacro class module";
/// Functions that check a condition, besides those with "assert" in their names.
const CHECKS: &str =
    "expect require requires check ensure ensures assume invariant precondition postcondition verify DCHECK BUG_ON";
const MATHEMATICAL_NAMES: &str = "sin cos tan cot sinh cosh tanh asin acos atan atan2 arctan exp log log2 log10 sqrt \
    abs sum prod min max floor ceil round mod gcd lcm det diag inv trace rank dim deg norm dot cross conj sign sgn \
    mean cov std diff integral pow len alpha beta gamma delta epsilon eps zeta eta theta kappa lambda rho sigma tau \
    phi chi psi omega inf";

pub(super) struct Assignment<'a> {
    /// Everything before the `=`, including any keyword or type, and the operator of an update such as `+=`.
    pub target: &'a str,
    pub value: &'a str,
}

/// Splits a statement at its first `=` outside brackets, unless that is part of a comparison or an arrow.
pub(super) fn assignment(shape: &str) -> Option<Assignment<'_>> {
    let mut depth = 0;
    for (offset, c) in shape.char_indices() {
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            '=' if depth == 0 => {
                let target = &shape[..offset];
                let value = &shape[offset + 1..];
                if target.ends_with(['<', '>', '!', '~']) || value.starts_with(['=', '>', '~']) {
                    return None;
                }
                return Some(Assignment { target: target.trim_end_matches([' ', ':']), value: value.trim() });
            }
            _ => {}
        }
    }
    None
}

/// The part of a statement that an edit usually leaves alone: the target of an assignment, or else the leading name or
/// keyword. It is `size` in `size = 3`, and `cart.save` in `cart.save(now)`.
pub(super) fn head(shape: &str) -> &str {
    if let Some(assignment) = assignment(shape) {
        return assignment.target;
    }
    match leading_path(shape) {
        "" => shape,
        path => path,
    }
}

/// The names of the functions and macros that the statement calls.
pub(super) fn callees(shape: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for (offset, _) in shape.match_indices('(') {
        let before = &shape[..offset];
        let name = trailing_name(before.strip_suffix('!').unwrap_or(before));
        if !name.is_empty() {
            names.push(name);
        }
    }
    names
}

/// A shell's `$(command)` counts as a call.
pub(super) fn has_call(shape: &str) -> bool {
    !callees(shape).is_empty() || shape.contains("$(")
}

/// Whether it has a body in braces, as opposed to a literal in braces.
pub(super) fn has_block(shape: &str) -> bool {
    contains_any(shape, &[") {", "){", "=> {"])
}

/// Whether it has a binary arithmetic or bitwise operator.
pub(super) fn has_arithmetic(shape: &str) -> bool {
    let mut follows_operand = false;
    let mut chars = shape.chars().peekable();
    while let Some(c) = chars.next() {
        let next = chars.peek().copied();
        let is_operator = match c {
            '+' | '*' | '/' | '%' | '^' => true,
            '-' => next != Some('>'),
            // Doubled, these are logical operators.
            '&' | '|' => next != Some(c),
            // Alone, these are comparisons.
            '<' | '>' => next == Some(c),
            _ => false,
        };
        if is_operator && follows_operand {
            return true;
        }
        if c != ' ' {
            follows_operand = is_name_char(c) || c == ')' || c == ']';
        }
    }
    false
}

/// Whether all its names are those that a formula would have, as in `r = sqrt(x**2 + y**2)`.
pub(super) fn has_only_formula_names(shape: &str) -> bool {
    !shape.contains(['"', '$']) && words(shape).all(is_formula_name)
}

/// Whether it is a number, one or two letters with a short subscript, a Greek letter, or a function such as `sqrt`.
fn is_formula_name(name: &str) -> bool {
    if name.starts_with(char::is_numeric) {
        return true;
    }
    let (stem, subscript) = name.split_once('_').unwrap_or((name, ""));
    if stem.is_empty() || subscript.len() > 3 {
        return false;
    }
    stem.trim_end_matches(char::is_numeric).chars().count() <= 2 || is_among(stem, MATHEMATICAL_NAMES)
}

pub(super) fn has_assertion(shape: &str) -> bool {
    contains_any(shape, &["assert", "Assert", "ASSERT", "Contract.", "Preconditions.", ".should"])
        || is_among(leading_name(shape), CHECKS)
}

/// Whether it starts a function or a class. A decorator or an attribute counts as the start of the definition under it.
pub(super) fn starts_definition(shape: &str) -> bool {
    let first = leading_name(shape);
    if starts_with_any(shape, &["@", "#[", "["]) {
        return assignment(shape).is_none();
    }
    if is_keyword(first, DEFINITION_WORDS) || shape.starts_with("local function ") {
        return true;
    }
    // In the C family a function starts with its result's type, where a statement with a block has a keyword.
    starts_with_two_words(shape) && has_block(shape) && assignment(shape).is_none() && !is_keyword(first, BLOCK_WORDS)
}

/// Keywords are in lower case, whereas a sentence may start with "If" or "Return".
pub(super) fn is_keyword(word: &str, list: &str) -> bool {
    word.starts_with(char::is_lowercase) && is_among(word, list)
}

/// Whether it only moves past some data, as `offset += 4` and `reader.skip(4)` do.
pub(super) fn skips_data(shape: &str) -> bool {
    let Some(assignment) = assignment(shape) else {
        return is_among(trailing_name(leading_path(shape)), "skip skipBytes seek fseek advance");
    };
    let is_position = contains_any(&assignment.target.to_ascii_lowercase(), &["offset", "pos", "ptr", "cursor"]);
    is_position && assignment.target.ends_with('+')
}

/// Whether `...` stands for something left out, as it does in an illustration. Spread syntax and an index do not count.
pub(super) fn has_ellipsis(shape: &str) -> bool {
    for (offset, dots) in shape.match_indices("...") {
        let after = &shape[offset + dots.len()..];
        let is_spread = after.starts_with(is_name_char);
        let is_index = shape[..offset].ends_with('[') || after.starts_with(']');
        if !is_spread && !is_index {
            return true;
        }
    }
    shape.contains('…')
}

/// Whether it starts with two words, as the declaration `int size` and the sentence `see open(path)` do.
pub(super) fn starts_with_two_words(shape: &str) -> bool {
    let first = leading_name(shape);
    let rest = &shape[first.len()..];
    !first.is_empty() && rest.starts_with([' ', '\t']) && rest.trim_start().starts_with(is_name_char)
}
