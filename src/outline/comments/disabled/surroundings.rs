//! What the live code around a comment says about it: a label names what comes next, and an old line resembles it.

use super::look::{Look, assignment, callees, has_call, has_member, is_symbol, split_name};
use super::statement::Statement;
use crate::outline::comments::{is_among, words};
use crate::outline::{Span, Text};

/// How many lines to look at on each side.
const REACH: usize = 12;
/// How many lines of code a label may speak for.
const LABELLED: usize = 4;
/// Longer lines are passed over, since many comments may look at the same one.
const LONGEST_LINE: usize = 400;
const LITERALS: &str = "None True False nil null self this";
/// What follows `import` in a sentence.
const NOT_MODULES: &str = "modules module packages package libraries dependencies submodules everything all it them \
    this here now lazily locally late first data statement statements error errors only";

pub(super) struct Surroundings<'a> {
    text: &'a Text,
    comment: Span,
    line_comment: &'a str,
}

impl<'a> Surroundings<'a> {
    pub fn new(text: &'a Text, comment: Span, line_comment: &'a str) -> Self {
        Self { text, comment, line_comment }
    }

    /// Whether some statement of the block would only be written as code.
    pub fn is_evidence(&self, block: &[Statement]) -> bool {
        let count = |look| block.iter().filter(|statement| statement.look == look).count();
        let has_body = count(Look::Header) > 0 && block.len() > count(Look::Header) + count(Look::Formula);
        if count(Look::Code) > 0 || has_body {
            return true;
        }
        // The first few decide, which bounds how often the lines around are read.
        count(Look::Formula) == 0 && block.iter().take(LABELLED).any(|statement| self.confirms(statement))
    }

    /// A test often records how its expected values were made: in a script with imports of its own, or in R.
    pub fn is_recipe(&self, block: &[Statement]) -> bool {
        let imports = |statement: &Statement| is_among(split_name(&statement.shape).0, "import from");
        let steps = block.iter().filter(|statement| !imports(statement) && statement.look != Look::Blank);
        let is_in_test = || self.above().any(|line| line.to_ascii_lowercase().contains("test"));
        let mut called = block.iter().flat_map(|statement| callees(&statement.shape));
        called.any(|callee| matches!(callee, "library" | "c"))
            || imports(&block[0]) && steps.count() > 1 && (is_in_test() || self.precedes_assertion(REACH))
    }

    fn confirms(&self, statement: &Statement) -> bool {
        let shape = statement.shape.as_str();
        match statement.look {
            Look::Item => self.above().next().is_some_and(|line| self.code_of(line).ends_with([',', '(', '[', '{'])),
            Look::Header => self.adjacent().any(|line| split_name(line).0 == split_name(shape).0),
            Look::Phrase => self.confirms_phrase(shape),
            Look::Value => assignment(shape).is_some_and(|(target, value)| self.confirms_value(target, value)),
            Look::Arithmetic => {
                assignment(shape).is_some_and(|(target, value)| self.confirms_arithmetic(target, value))
            }
            Look::Call => self.confirms_call(shape),
            _ => false,
        }
    }

    fn confirms_phrase(&self, shape: &str) -> bool {
        let (keyword, rest) = split_name(shape);
        if keyword == "import" {
            return !words(rest).any(|word| is_among(word, NOT_MODULES));
        }
        let is_name = |word: &str| {
            is_among(word, LITERALS) || is_symbol(word) || word.ends_with("Error") || mentions(self.above(), word)
        };
        let is_label = words(rest).all(|word| mentions(self.below().take(1), word)) && !self.is_replaced(keyword);
        words(rest).all(is_name) && !is_label
    }

    fn confirms_value(&self, target: &str, value: &str) -> bool {
        let is_scalar =
            value.starts_with(|c: char| c.is_numeric() || c == '-' || c == '"') || is_among(value, LITERALS);
        let new_value = |line| assignment(self.code_of(line)).filter(|(new, _)| *new == target).map(|(_, value)| value);
        if let Some(new) = self.adjacent().find_map(new_value) {
            return new != value
                && (!has_call(new) || is_scalar && self.below().take(1).any(|line| line.contains(new)));
        }
        let name = words(target).next_back().unwrap_or_default();
        if has_member(target) || target.contains("[\"") {
            return !is_among(name, "shape size length ndim") && !mentions(self.below().take(1), name);
        }
        let is_described = mentions(self.below().take(LABELLED).chain(self.above().take(1)), name);
        let is_plain_value = is_scalar || has_member(value) || matches!(value, "[]" | "{}") || value.contains('"');
        let is_title = self.heads_case() || self.precedes_assertion(1) || is_symbol(name) && self.heads_paragraph();
        is_plain_value && !is_described && !is_title
    }

    /// A formula has names of its own, or says what a variable below holds.
    fn confirms_arithmetic(&self, target: &str, value: &str) -> bool {
        let names = || words(value).filter(|name| !is_symbol(name));
        let is_spelled_as_code = has_member(value) || names().any(|name| name.contains('_'));
        is_spelled_as_code
            && names().take(LABELLED).all(|name| mentions(self.above(), name))
            && (self.is_replaced(target) || !mentions(self.below().take(LABELLED), target))
    }

    fn confirms_call(&self, shape: &str) -> bool {
        let Some(callee) = callees(shape).next() else { return false };
        let path = shape.split('(').next().unwrap_or_default();
        if shape.starts_with(char::is_uppercase) {
            return false;
        }
        let near = || self.below().take(LABELLED).chain(self.above().take(1));
        let is_named = near().any(|line| line.contains(callee));
        near().any(|line| line.starts_with(path)) || !is_named && (has_member(path) || !self.heads_case())
    }

    /// Whether the line above or below starts in the same way.
    fn is_replaced(&self, start: &str) -> bool {
        self.adjacent().any(|line| line.starts_with(start))
    }

    fn heads_paragraph(&self) -> bool {
        let follows_gap = self.comment.start.checked_sub(1).is_some_and(|line| self.text.line(line).trim().is_empty());
        follows_gap && self.comment.end < self.text.line_count() && !self.text.line(self.comment.end).trim().is_empty()
    }

    /// Whether it stands where a test or a branch is given its title.
    fn heads_case(&self) -> bool {
        let opens_branch = |line: &str| is_among(split_name(line).0, "if elif else case");
        self.heads_paragraph() && self.precedes_assertion(LABELLED) || self.above().next().is_some_and(opens_branch)
    }

    fn precedes_assertion(&self, within: usize) -> bool {
        self.below().take(within).any(|line| line.contains("assert"))
    }

    fn above(&self) -> impl Iterator<Item = &'a str> {
        self.live((0..self.comment.start).rev())
    }

    fn below(&self) -> impl Iterator<Item = &'a str> {
        self.live(self.comment.end..self.text.line_count())
    }

    fn adjacent(&self) -> impl Iterator<Item = &'a str> {
        self.below().take(1).chain(self.above().take(1))
    }

    fn live(&self, lines: impl Iterator<Item = u32>) -> impl Iterator<Item = &'a str> {
        let lines = lines.take(REACH).map(|line| self.text.line(line).trim());
        lines.filter(|line| (1..LONGEST_LINE).contains(&line.len()) && !line.starts_with(self.line_comment))
    }

    fn code_of(&self, line: &'a str) -> &'a str {
        line.split(self.line_comment).next().unwrap_or(line).trim_end()
    }
}

fn mentions<'a>(lines: impl Iterator<Item = &'a str>, name: &str) -> bool {
    lines.flat_map(words).any(|word| word == name)
}
