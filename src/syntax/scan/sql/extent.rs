//! Finds where a statement ends.
//!
//! A semicolon is not enough. A procedure has them inside it, and SQL Server needs none between statements. So a
//! statement also ends where the head of another starts, which keeps a mistake from spreading past its own statement.

use std::ops::Range;

use super::head::{Head, Object, Verb};
use super::tokens::{Token, TokenKind};
use crate::syntax::scan::recorder::starts_line;

/// In a statement that starts with one of these, `CREATE TABLE` may be the name of a right.
const ABOUT_RIGHTS: &[&str] = &["grant", "revoke", "deny", "show"];
/// A line that starts with one of these is no part of the table, index or view above it.
const STATEMENT_STARTS: &[&str] = &["insert", "exec", "execute", "print", "declare", "use", "grant", "commit", "begin"];
/// After `BEGIN`, these show that it opens no block.
const AFTER_OTHER_BEGIN: &[&str] = &["tran", "transaction", "distributed", "dialog", "conversation", "work"];
/// After `END`, these show that it closes something that `BEGIN` or `CASE` did not open.
const AFTER_OTHER_END: &[&str] = &["if", "loop", "while", "repeat", "for", "conversation"];
/// After one of these, `AS` does not start a body.
const BEFORE_OTHER_AS: &[&str] = &["execute", "exec", "table", "row", "old", "new"];

/// The tokens of one statement, counted from its first.
pub(super) struct Extent {
    /// With its semicolon or other terminator.
    pub length: usize,
    /// The code of a function, a procedure or a trigger. It is otherwise empty.
    pub body: Range<usize>,
}

pub(super) fn extent_of(text: &str, tokens: &[Token<'_>], head: Option<Head<'_>>) -> Extent {
    match head {
        Some(head) if head.object.holds_statements() && matches!(head.verb, Verb::Create | Verb::Alter) => {
            RoutineReader::default().read(text, tokens, head)
        }
        _ => Extent { length: plain_length(text, tokens, head), body: 0..0 },
    }
}

/// The length of a statement that holds no others.
fn plain_length(text: &str, tokens: &[Token<'_>], head: Option<Head<'_>>) -> usize {
    let mut open_cases = 0;
    for (position, &token) in tokens.iter().enumerate().skip(head.map_or(0, |head| head.length)) {
        if matches!(token.kind, TokenKind::Semicolon | TokenKind::Terminator) {
            return position + 1;
        }
        if token.kind != TokenKind::Word || position == 0 {
            continue;
        }
        if let Some(next) = Head::of(&tokens[position..])
            && starts_own_statement(tokens[0], head, next, starts_line(text, token.start))
        {
            return position;
        }
        let Some(head) = head else { continue };
        if token.is("case") {
            open_cases += 1;
        } else if token.is("end") && open_cases > 0 {
            open_cases -= 1;
        } else if head.object != Object::Policy && starts_other_statement(text, tokens, position) {
            return position;
        }
    }
    tokens.len()
}

/// Whether a head that is found inside a statement starts another, and is not a clause such as `DROP INDEX`.
fn starts_own_statement(first: Token<'_>, head: Option<Head<'_>>, next: Head<'_>, is_first_on_line: bool) -> bool {
    if first.is_any(ABOUT_RIGHTS) {
        return is_first_on_line;
    }
    let is_in_alter = head.is_some_and(|head| head.verb == Verb::Alter);
    let may_be_clause =
        next.verb != Verb::Create && matches!(next.object, Object::Index | Object::Type | Object::Policy);
    !is_in_alter || !may_be_clause
}

/// Whether a word shows that a statement without a semicolon has ended. A column may be called `end` or `print`.
fn starts_other_statement(text: &str, tokens: &[Token<'_>], position: usize) -> bool {
    let token = tokens[position];
    let is_condition = token.is("if") && !is_existence_clause(&tokens[position + 1..]);
    let is_keyword = is_condition || token.is("end") || token.is_any(STATEMENT_STARTS);
    let is_in_list = matches!(tokens[position - 1].kind, TokenKind::Comma | TokenKind::Open);
    is_keyword && !is_in_list && starts_line(text, token.start)
}

/// Whether `IF` is followed by `EXISTS name` or `NOT EXISTS name`, or by the arguments of MySQL's function.
fn is_existence_clause(after_if: &[Token<'_>]) -> bool {
    match after_if {
        [not, exists, name, ..] if not.is("not") && exists.is("exists") => name.is_name(),
        [exists, name, ..] if exists.is("exists") => name.is_name(),
        [next, ..] => next.kind == TokenKind::Open,
        [] => false,
    }
}

/// Finds the body and the end of a function, a procedure or a trigger.
#[derive(Default)]
struct RoutineReader {
    open_brackets: usize,
    /// The blocks that `BEGIN` or `CASE` has opened.
    open_blocks: usize,
    body_start: Option<usize>,
    body_end: Option<usize>,
    /// Whether its statements follow `AS` with no quotes around them, as in SQL Server, where only `GO` ends them.
    runs_to_terminator: bool,
    /// Whether a query has begun, so that any later `AS` is part of that.
    is_in_query: bool,
    /// The first statement that starts at the margin inside it. That is where it ends if a block is never closed.
    first_at_margin: Option<usize>,
}

impl RoutineReader {
    fn read(mut self, text: &str, tokens: &[Token<'_>], head: Head<'_>) -> Extent {
        for position in head.length..tokens.len() {
            let token = tokens[position];
            match token.kind {
                TokenKind::Terminator => return self.finish(tokens, position + 1),
                TokenKind::Semicolon if self.open_blocks == 0 && !self.runs_to_terminator => {
                    return self.finish(tokens, position + 1);
                }
                TokenKind::Open => self.open_brackets += 1,
                TokenKind::Close => self.open_brackets = self.open_brackets.saturating_sub(1),
                TokenKind::Word if self.is_past_end(text, tokens, position) => return self.cut_off(tokens, position),
                TokenKind::Word => self.read_word(tokens, position, head.object),
                _ => {}
            }
        }
        self.cut_off(tokens, tokens.len())
    }

    /// No routine holds another, or a view. It may make a table, but not at the margin outside its body.
    fn is_past_end(&mut self, text: &str, tokens: &[Token<'_>], position: usize) -> bool {
        let Some(next) = Head::of(&tokens[position..]) else { return false };
        let is_routine = matches!(next.verb, Verb::Create | Verb::Alter) && next.object.holds_statements();
        if is_routine || next.verb == Verb::Create && next.object == Object::View {
            return true;
        }
        if !text[..tokens[position].start as usize].ends_with('\n') {
            return false;
        }
        self.first_at_margin.get_or_insert(position);
        self.body_start.is_none() || self.open_blocks == 0 && self.body_end.is_some_and(|end| position <= end + 1)
    }

    fn read_word(&mut self, tokens: &[Token<'_>], position: usize, object: Object) {
        let token = tokens[position];
        let previous = tokens[position - 1];
        let Some(&next) = tokens.get(position + 1).filter(|_| previous.kind != TokenKind::Dot) else { return };
        if token.is("begin") && next.kind != TokenKind::Semicolon && !next.is_any(AFTER_OTHER_BEGIN) {
            self.open_blocks += 1;
            self.body_start.get_or_insert(position);
        } else if token.is("case") && !previous.is("end") {
            self.open_blocks += 1;
        } else if token.is("end") && self.open_blocks > 0 && !closes_other_block(&tokens[position + 1..]) {
            self.open_blocks -= 1;
            self.body_end = Some(position + 1);
        } else if token.is("select") {
            self.is_in_query = true;
        } else if self.introduces_body(previous, token, object) {
            self.body_start = Some(position + 1);
            if matches!(next.kind, TokenKind::DollarString | TokenKind::String) {
                self.body_end = Some(position + 2);
            } else {
                self.runs_to_terminator = true;
            }
        }
    }

    /// Oracle writes `IS` for `AS`.
    fn introduces_body(&self, previous: Token<'_>, token: Token<'_>, object: Object) -> bool {
        let is_keyword = token.is("as") || object == Object::Routine && token.is("is");
        let is_in_signature = self.body_start.is_none() && self.open_brackets == 0 && !self.is_in_query;
        is_keyword && is_in_signature && previous.kind != TokenKind::Variable && !previous.is_any(BEFORE_OTHER_AS)
    }

    /// Ends a routine that has no terminator.
    fn cut_off(self, tokens: &[Token<'_>], length: usize) -> Extent {
        match self.first_at_margin {
            Some(length) if self.open_blocks > 0 => Extent { length, body: 0..0 },
            _ => self.finish(tokens, length),
        }
    }

    fn finish(self, tokens: &[Token<'_>], length: usize) -> Extent {
        let is_closer = |token: &&Token<'_>| matches!(token.kind, TokenKind::Semicolon | TokenKind::Terminator);
        let code_end = length - tokens[..length].iter().rev().take_while(is_closer).count();
        let end = if self.runs_to_terminator { Some(code_end) } else { self.body_end };
        match (self.body_start, end) {
            (Some(start), Some(end)) if start < end => Extent { length, body: start..end },
            _ => Extent { length, body: 0..0 },
        }
    }
}

/// Whether the tokens after an `END` make it `END IF;` or the like. In SQL Server an `IF` there starts a new statement.
fn closes_other_block(after_end: &[Token<'_>]) -> bool {
    let is_semicolon =
        |position: usize| after_end.get(position).is_some_and(|token| token.kind == TokenKind::Semicolon);
    // A loop's label may come before the semicolon.
    after_end[0].is_any(AFTER_OTHER_END) && (is_semicolon(1) || is_semicolon(2))
}
