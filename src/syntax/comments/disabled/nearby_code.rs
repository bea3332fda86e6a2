//! Compares a comment with the live code around it. An old line resembles its replacement, whereas a label names what
//! the code below it does.
//!
//! Each question reads a bounded amount of text, so that a file takes linear time however many comments it has.

use super::form::StatementForm;
use super::shape;
use super::statement::{Statement, shape_of_line};
use crate::base::span::LineSpan;
use crate::base::text::{Text, is_name_char, words};
use crate::syntax::comments::output;
use crate::syntax::comments::text::{is_among, leading_name, trailing_name};
use crate::syntax::{Kind, Outline};

/// How many lines below a label may hold the code that it describes.
const LABELLED_LINES: u32 = 6;
/// How many lines above a comment are searched for the variables that it uses.
const SCOPE_LINES: u32 = 40;
/// How many lines on each side of a comment show how the live code is indented.
const NEIGHBOURING_LINES: u32 = 2;
/// How many of a comment's names are looked for in the live code.
const MOST_NAMES: usize = 8;
/// How many arithmetic operators make a long calculation of a line.
const LONG_CALCULATION: usize = 3;
/// Lines of more bytes than this are treated as blank.
const LONGEST_LINE: usize = 400;

pub(super) struct NearbyCode<'a> {
    outline: &'a Outline,
    text: &'a Text,
    /// The lines of the comment.
    lines: LineSpan,
    line_comment: &'a str,
}

impl<'a> NearbyCode<'a> {
    pub fn new(outline: &'a Outline, text: &'a Text, lines: LineSpan, line_comment: &'a str) -> Self {
        Self { outline, text, lines, line_comment }
    }

    pub fn is_in_function(&self) -> bool {
        for id in self.outline.enclosing(self.lines.start) {
            let definition = self.outline.definition(id);
            if definition.kind == Kind::Function && definition.header.end <= self.lines.start {
                return true;
            }
        }
        false
    }

    pub fn is_above_definition(&self) -> bool {
        self.outline.are_leading_lines(self.lines)
    }

    /// Whether the comment's marker is at the left margin, while its text and the live code beside it are indented.
    /// Many editors disable code in that way, and people do not write remarks so.
    pub fn was_disabled_by_editor(&self) -> bool {
        let Some(comment) = self.text.line(self.lines.start).strip_prefix(self.line_comment) else { return false };
        if !comment.starts_with("  ") && !comment.starts_with('\t') {
            return false;
        }
        let first = self.lines.start.saturating_sub(NEIGHBOURING_LINES);
        let end = self.text.line_count().min(self.lines.end + NEIGHBOURING_LINES);
        (first..end).any(|number| self.is_indented(number))
    }

    fn is_indented(&self, number: u32) -> bool {
        self.text.line(number).starts_with([' ', '\t']) && !self.line(number).is_empty()
    }

    pub fn follows_print(&self) -> bool {
        output::follows_print(self.lines.start, self.text)
    }

    pub fn has_code_below(&self) -> bool {
        !self.paragraph_below().is_empty()
    }

    pub fn skips_data_below(&self) -> bool {
        shape::skips_data(self.line_below())
    }

    /// A comment of another style directly below may go on to explain this one.
    pub fn has_comment_below(&self) -> bool {
        self.is_comment(self.line_below())
    }

    /// Whether the line directly above or below is a newer version of the statement.
    pub fn has_replacement_for(&self, statement: &Statement) -> bool {
        if is_replacement(statement, &shape_of_line(self.line_below(), self.line_comment)) {
            return true;
        }
        // Under a line, a value or a call may be a sample of what that line gives.
        statement.form.is_only_written_as_code()
            && is_replacement(statement, &shape_of_line(self.line_above(), self.line_comment))
    }

    /// Whether the statements describe the live code directly below them.
    pub fn is_labelled_by(&self, statements: &[Statement]) -> bool {
        let labelled = self.paragraph_below();
        if labelled.is_empty() {
            return false;
        }
        for name in subjects(statements).into_iter().take(MOST_NAMES) {
            if labelled.iter().any(|line| mentions(line, name)) {
                return true;
            }
        }
        if is_spelled_out_by(statements, &labelled) {
            return true;
        }
        // What remains are short labels, which differ from dead code only in where they stand.
        let [statement] = statements else { return false };
        if statement.form == StatementForm::Print {
            return false;
        }
        self.starts_branch() || (self.starts_paragraph() && self.has_made_up_argument(&statement.shape))
    }

    /// The first lines of the code directly below the comment, up to a blank line or the end of the block.
    fn paragraph_below(&self) -> Vec<&'a str> {
        let mut paragraph = Vec::new();
        for number in self.lines.end..self.lines.end + LABELLED_LINES {
            let line = self.line(number);
            if line.is_empty() || line.starts_with('}') || line == "end" {
                break;
            }
            if !self.is_comment(line) {
                paragraph.push(line);
            }
        }
        paragraph
    }

    /// Code at the start of a branch usually shows the case that the branch handles.
    fn starts_branch(&self) -> bool {
        let above = self.line_above().trim_start_matches(['}', ' ']);
        above.ends_with("=> {") || shape::is_keyword(leading_name(above), "if elif elsif else case when default")
    }

    fn starts_paragraph(&self) -> bool {
        let above = self.line_above();
        above.is_empty() || above.ends_with(['{', ':'])
    }

    /// Whether the statement is a call with an argument that the code above does not have, as in `app.get(setting);`.
    fn has_made_up_argument(&self, shape: &str) -> bool {
        if shape::assignment(shape).is_some() || shape::has_block(shape) {
            return false;
        }
        let Some((_, arguments)) = shape.split_once('(') else { return false };
        words(arguments).take(MOST_NAMES).any(|name| name.starts_with(char::is_alphabetic) && !self.is_in_scope(name))
    }

    fn is_in_scope(&self, name: &str) -> bool {
        for number in self.lines.start.saturating_sub(SCOPE_LINES)..self.lines.start {
            let line = self.line(number);
            if !self.is_comment(line) && mentions(line, name) {
                return true;
            }
        }
        false
    }

    fn line_above(&self) -> &'a str {
        if self.lines.start == 0 { "" } else { self.line(self.lines.start - 1) }
    }

    fn line_below(&self) -> &'a str {
        self.line(self.lines.end)
    }

    /// The line without its indent. It is empty if it is too long, or past the end of the file.
    fn line(&self, number: u32) -> &'a str {
        if number >= self.text.line_count() || self.text.line(number).len() > LONGEST_LINE {
            return "";
        }
        self.text.line(number).trim()
    }

    fn is_comment(&self, line: &str) -> bool {
        line.starts_with(self.line_comment) || line.starts_with("/*")
    }
}

/// Whether the shape of a live line looks like an edited version of the disabled statement, as `save(cart, now);` does
/// of `save(cart);`. The two must have the same `shape::head`, and must not be identical.
fn is_replacement(old: &Statement, live: &str) -> bool {
    let head = shape::head(&old.shape);
    if live.is_empty() || head != shape::head(live) || old.shape == live {
        return false;
    }
    // `q = n / 10` above `q = (n * 52429) >> 19` is the readable version of that line. Arithmetic is only an older
    // version if the live line changes or adds operands, and leaves its structure alone.
    if shape::has_arithmetic(&old.shape) && !punctuation_of(live).starts_with(&punctuation_of(&old.shape)) {
        return false;
    }
    // `size = 3` above `size = count(items)` says what the result is, so such a line must be a close match.
    if !old.form.is_only_written_as_code() {
        return share_most_names(&old.shape, live);
    }
    let is_same_call = old.shape[head.len()..].starts_with('(');
    is_same_call || has_same_inputs(&old.shape[head.len()..], &live[head.len()..])
}

fn punctuation_of(shape: &str) -> String {
    shape.chars().filter(|&c| !is_name_char(c) && !c.is_whitespace() && c != ';').collect()
}

/// Whether the old expression shares a name with the live one, or reads no variable. If it reads only other variables,
/// it is more likely to show the code that the live line generates.
fn has_same_inputs(old: &str, live: &str) -> bool {
    let names = names_in(old);
    names.len() <= shape::callees(old).len() || names.iter().take(MOST_NAMES).any(|name| mentions(live, name))
}

/// Whether the two share more than half the names of whichever has more.
fn share_most_names(old: &str, live: &str) -> bool {
    let old_names = names_in(old);
    let live_names = names_in(live);
    let shared = live_names.iter().filter(|name| old_names.contains(name)).count();
    2 * shared > old_names.len().max(live_names.len())
}

fn names_in(shape: &str) -> Vec<&str> {
    words(shape).filter(|word| !word.starts_with(char::is_numeric)).collect()
}

/// Whether the live lines may do what the statements say in a faster or longer way, as after inlining or porting.
/// They then use several of the same names, or open with a long calculation.
fn is_spelled_out_by(statements: &[Statement], live: &[&str]) -> bool {
    let mut shared = Vec::new();
    for statement in statements.iter().take(MOST_NAMES) {
        if statement.form == StatementForm::Print || statement.is_nested || shape::has_block(&statement.shape) {
            return false;
        }
        for name in words(&statement.shape).filter(|name| is_distinctive(name)).take(MOST_NAMES) {
            if !shared.contains(&name) && live.iter().any(|line| mentions(line, name)) {
                shared.push(name);
            }
        }
    }
    shared.len() >= 2 || live[0].matches(['+', '-', '*', '/']).count() >= LONG_CALCULATION
}

/// Short names and common keywords would be shared by chance.
fn is_distinctive(name: &str) -> bool {
    name.len() > 2 && !is_among(name, "self this let var val const int new return")
}

/// The names that the statements assign to or call.
fn subjects(statements: &[Statement]) -> Vec<&str> {
    let mut names = Vec::new();
    for statement in statements {
        if let Some(assignment) = shape::assignment(&statement.shape) {
            names.push(trailing_name(assignment.target));
        }
        names.extend(shape::callees(&statement.shape));
    }
    names
}

fn mentions(line: &str, name: &str) -> bool {
    words(line).any(|word| word.eq_ignore_ascii_case(name))
}
