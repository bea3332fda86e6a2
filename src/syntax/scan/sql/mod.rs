//! Outlines SQL.
//!
//! | Statement | Is recorded as |
//! |---|---|
//! | `CREATE` of a table, a view, a type or a sequence | A type, whose owner is its schema |
//! | `CREATE` of a function or a procedure | A function, in the same way |
//! | `CREATE` of an index, a trigger or a policy | A variable, whose owner is its table |
//! | `ALTER`, `DROP` and `COMMENT ON` | An extension, with the name of what it changes |
//!
//! A statement that renames something also defines the new name, and gives the fact [`RENAMING`].

mod extent;
mod head;
mod tokens;

use std::borrow::Cow;

use self::extent::{Extent, extent_of};
use self::head::{Head, Object, QualifiedName, Verb};
use self::tokens::{Token, TokenKind, Tokenizer};
use super::recorder::{Recorder, Scanned, starts_line};
use super::{DIRECTION, RENAMING};
use crate::base::span::ByteSpan;
use crate::base::text::Text;
use crate::syntax::Kind;

/// The name after one of these is that of a table or of something else that a statement can define.
#[rustfmt::skip]
const BEFORE_OBJECT: &[&str] = &[
    "from", "join", "into", "update", "table", "references", "truncate", "view", "exec", "execute", "call", "function",
    "procedure", "only", "exists", "setof", "copy", "type", "sequence",
];
/// A name before a bracket is called, or is a table with some of its columns, unless one of these stands before it.
const BEFORE_OTHER_LIST: &[&str] = &["key", "index", "constraint", "unique", "with", "recursive"];
/// The comments with which goose, sql-migrate, dbmate, Play and MyBatis start each half of a migration.
const DIRECTION_MARKS: [(&str, &str); 9] = [
    ("-- +goose Up", "up"),
    ("-- +goose Down", "down"),
    ("-- +migrate Up", "up"),
    ("-- +migrate Down", "down"),
    ("-- migrate:up", "up"),
    ("-- migrate:down", "down"),
    ("!Ups", "up"),
    ("!Downs", "down"),
    ("-- //@UNDO", "down"),
];
/// The depth of a statement at the top level.
const TOP_LEVEL: usize = 1;

pub(in crate::syntax) fn scan<'a>(text: &'a Text, recorder: &mut Recorder<'a>) {
    let mut tokenizer = Tokenizer::new(text, recorder.is_damaged);
    let tokens = tokenizer.tokens_in(0..text.len(), recorder);
    SqlScanner { text, tokenizer, recorder }.read_statements(&tokens, TOP_LEVEL);
    for (mark, direction) in DIRECTION_MARKS {
        for byte in memchr::memmem::find_iter(text.as_bytes(), mark) {
            recorder.add_fact(DIRECTION, direction, byte as u32);
        }
    }
}

struct SqlScanner<'a, 'r> {
    text: &'a str,
    tokenizer: Tokenizer<'a>,
    recorder: &'r mut Recorder<'a>,
}

impl<'a> SqlScanner<'a, '_> {
    fn read_statements(&mut self, tokens: &[Token<'a>], depth: usize) {
        let mut rest = tokens;
        while !rest.is_empty() {
            let head = Head::of(rest);
            let extent = extent_of(self.text, rest, head);
            let (statement, after) = rest.split_at(extent.length);
            rest = after;

            self.allow_cuts(statement, depth);
            self.add_mentions(statement, head);
            if let Some(head) = head {
                self.add_definitions(statement, head, &extent);
            }
            if depth == TOP_LEVEL {
                self.read_quoted_code(statement, head);
            }
        }
    }

    /// A statement is best cut between the statements inside it, then between its clauses, and last inside brackets.
    fn allow_cuts(&mut self, statement: &[Token<'a>], depth: usize) {
        let mut open_brackets = 0;
        let mut depth_of_next = depth;
        for token in statement {
            let is_closer = matches!(token.kind, TokenKind::Close | TokenKind::Semicolon | TokenKind::Terminator);
            if !is_closer {
                self.recorder.allow_cut_before(token.start, depth_of_next + open_brackets);
            }
            match token.kind {
                TokenKind::Open => open_brackets += 1,
                TokenKind::Close if open_brackets == 0 => self.recorder.errors += 1,
                TokenKind::Close => open_brackets -= 1,
                _ => {}
            }
            depth_of_next = depth + if token.kind == TokenKind::Semicolon { 1 } else { 2 };
        }
        self.recorder.errors += open_brackets;
    }

    /// The name that a statement creates is no use of it.
    fn add_mentions(&mut self, statement: &[Token<'a>], head: Option<Head<'a>>) {
        let mut position = 1;
        if let Some(head) = head {
            position = head.length;
            if let Some(name) = head.name.filter(|_| head.verb != Verb::Create) {
                self.add_mention(name);
            }
            if let Some(table) = table_of(statement, head) {
                self.add_mention(table);
            }
        }
        while position < statement.len() {
            let name = if statement[position].is_name() { QualifiedName::at(statement, position) } else { None };
            let Some(name) = name else {
                position += 1;
                continue;
            };
            let previous = statement[position - 1];
            let has_list = statement.get(name.end).is_some_and(|next| next.kind == TokenKind::Open);
            let is_cast = self.text[..statement[position].start as usize].ends_with("::");
            if is_cast || previous.is_any(BEFORE_OBJECT) || has_list && !previous.is_any(BEFORE_OTHER_LIST) {
                self.add_mention(name);
            }
            position = name.end;
        }
    }

    fn add_mention(&mut self, name: QualifiedName<'a>) {
        let written = match name.qualifier {
            "" => Cow::Borrowed(name.last.name()),
            schema => Cow::Owned(format!("{schema}.{}", name.last.name())),
        };
        self.recorder.add_mention(written, name.last.start);
    }

    fn add_definitions(&mut self, statement: &[Token<'a>], head: Head<'a>, extent: &Extent) {
        let code = without_terminator(self.text, statement);
        let whole = bytes_of(code);
        let table = table_of(statement, head);
        let is_created = head.verb == Verb::Create || !extent.body.is_empty();
        let (kind, name, owner) = match (head.name, table) {
            (Some(name), Some(table)) if is_created => (Kind::Variable, name, table.last.name()),
            (_, Some(table)) => (Kind::Extension, table, table.qualifier),
            (Some(name), None) if is_created => (kind_of(head.object), name, name.qualifier),
            (Some(name), None) => (Kind::Extension, name, name.qualifier),
            (None, None) => return,
        };

        let body =
            if extent.body.is_empty() { rest_after_head(self.text, code, head) } else { &code[extent.body.clone()] };
        let signature = bytes_of(code.split_at(code.partition_point(|token| is_before(token, body))).0);
        let is_foldable = kind != Kind::Function || !extent.body.is_empty() && can_be_folded(body);
        let body = if is_foldable { bytes_of(body) } else { ByteSpan::default() };
        let definition = |kind, name: QualifiedName<'a>, owner| Scanned {
            kind,
            name: Cow::Borrowed(name.last.name()),
            name_byte: name.last.start,
            owner,
            parent: None,
            whole,
            signature,
            body,
        };
        self.recorder.add_definition(definition(kind, name, owner));

        for (position, Renaming { old, new }) in renamings(statement, head).into_iter().enumerate() {
            if position > 0 {
                self.recorder.add_definition(definition(kind, old, old.qualifier));
                self.add_mention(old);
            }
            self.recorder.add_definition(definition(kind_of(head.object), new, old.qualifier));
            self.recorder.add_fact(RENAMING, &format!("{}\n{}", old.last.name(), new.last.name()), new.last.start);
        }
        if head.verb == Verb::Drop {
            for other in later_names_in_list(statement, name) {
                self.recorder.add_definition(definition(kind, other, other.qualifier));
                self.add_mention(other);
            }
        }
    }

    /// Reads the code between marks such as `$$`, unless it is in another language. What a `DO` block creates or alters
    /// is as good as at the top level, but what a function does when it is called is not.
    fn read_quoted_code(&mut self, statement: &[Token<'a>], head: Option<Head<'a>>) {
        let is_block = statement[0].is("do");
        if !is_block && !head.is_some_and(|head| head.object.holds_statements()) || !is_in_sql(statement) {
            return;
        }
        for quoted in statement.iter().filter(|token| token.kind == TokenKind::DollarString) {
            let mark_length = quoted.text[1..].find('$').map_or(0, |length| length + 2);
            let inside = quoted.start as usize + mark_length..quoted.end() as usize - mark_length;
            let tokens = self.tokenizer.tokens_in(inside, self.recorder);
            if is_block {
                self.read_statements(&tokens, TOP_LEVEL + 1);
            } else {
                self.allow_cuts(&tokens, TOP_LEVEL + 1);
                self.add_mentions(&tokens, None);
            }
        }
    }
}

fn kind_of(object: Object) -> Kind {
    match object {
        Object::Table | Object::Column | Object::View | Object::Type => Kind::Type,
        Object::Routine => Kind::Function,
        Object::Trigger | Object::Index | Object::Policy => Kind::Variable,
        Object::Schema => Kind::Module,
    }
}

fn bytes_of(tokens: &[Token<'_>]) -> ByteSpan {
    match (tokens.first(), tokens.last()) {
        (Some(first), Some(last)) => ByteSpan::new(first.start, last.end()),
        _ => ByteSpan::default(),
    }
}

fn is_before(token: &Token<'_>, others: &[Token<'_>]) -> bool {
    others.first().is_none_or(|first| token.start < first.start)
}

/// A line such as `GO` is no part of the statement above it.
fn without_terminator<'t, 'a>(text: &str, statement: &'t [Token<'a>]) -> &'t [Token<'a>] {
    match statement {
        [code @ .., last] if last.kind == TokenKind::Terminator && starts_line(text, last.start) => code,
        _ => statement,
    }
}

/// The body of a statement that holds no code. It starts at a table's columns, at a view's query, or else on the next
/// line. So a statement on one line has none unless it has columns, and its signature says all that it does.
fn rest_after_head<'t, 'a>(text: &str, code: &'t [Token<'a>], head: Head<'_>) -> &'t [Token<'a>] {
    let rest = code.get(head.length..).unwrap_or_default();
    let start = match (head.verb, head.object) {
        (Verb::Create, Object::Table) if rest.first().is_some_and(|first| first.kind == TokenKind::Open) => Some(0),
        (Verb::Create, Object::View) => rest.iter().position(|token| token.is("as")).map(|position| position + 1),
        (_, Object::Routine) => None,
        _ => rest.iter().position(|token| starts_line(text, token.start)),
    };
    start.map_or(&[], |start| &rest[start..])
}

/// No mark can stand for SQL Server's `RETURN (SELECT …)` or `EXTERNAL NAME`, or for PostgreSQL's `BEGIN ATOMIC`.
fn can_be_folded(body: &[Token<'_>]) -> bool {
    !body[0].is_any(&["return", "external"]) && !body.get(1).is_some_and(|second| second.is("atomic"))
}

/// The table that an index, a trigger or a policy is on. A rule is `ON INSERT TO` its table.
fn table_of<'a>(statement: &[Token<'a>], head: Head<'a>) -> Option<QualifiedName<'a>> {
    if !head.object.belongs_to_table() {
        return None;
    }
    let on = head.length + statement.get(head.length..)?.iter().position(|token| token.is("on"))?;
    let is_rule = statement.get(on + 2).is_some_and(|token| token.is("to")) && statement[on - 1].is("as");
    QualifiedName::after_conditions(statement, if is_rule { on + 3 } else { on + 1 })
}

struct Renaming<'a> {
    old: QualifiedName<'a>,
    new: QualifiedName<'a>,
}

/// There are several only in MySQL's `RENAME TABLE a TO b, c TO d`.
fn renamings<'a>(statement: &[Token<'a>], head: Head<'a>) -> Vec<Renaming<'a>> {
    let (Some(old), Some(new)) = (head.name, new_name(statement, head)) else { return Vec::new() };
    let mut renamings = vec![Renaming { old, new }];
    let mut end = new.end;
    while statement.get(end).is_some_and(|token| token.kind == TokenKind::Comma)
        && let Some(old) = QualifiedName::at(statement, end + 1)
        && statement.get(old.end).is_some_and(|token| token.is("to"))
        && let Some(new) = QualifiedName::at(statement, old.end + 1)
    {
        renamings.push(Renaming { old, new });
        end = new.end;
    }
    renamings
}

/// The name in `ALTER TABLE a RENAME TO b`, `ALTER TABLE a RENAME b` or `RENAME TABLE a TO b`.
fn new_name<'a>(statement: &[Token<'a>], head: Head<'a>) -> Option<QualifiedName<'a>> {
    let position = match (head.verb, statement.get(head.length..)?) {
        _ if head.object.belongs_to_table() => return None,
        (Verb::Rename, [to, ..]) if to.is("to") => head.length + 1,
        (Verb::Alter, [rename, to, ..]) if rename.is("rename") && to.is_any(&["to", "as"]) => head.length + 2,
        (Verb::Alter, [rename, _, end]) if rename.is("rename") && end.kind == TokenKind::Semicolon => head.length + 1,
        _ => return None,
    };
    QualifiedName::at(statement, position)
}

/// The `b` and `c` of `DROP TABLE a, b, c`.
fn later_names_in_list<'a>(statement: &[Token<'a>], first: QualifiedName<'a>) -> Vec<QualifiedName<'a>> {
    let mut names = Vec::new();
    let mut end = first.end;
    while statement.get(end).is_some_and(|token| token.kind == TokenKind::Comma)
        && let Some(name) = QualifiedName::at(statement, end + 1)
    {
        names.push(name);
        end = name.end;
    }
    names
}

/// Whether a function's or a block's `LANGUAGE` is SQL or PL/pgSQL, as it is if none is given.
fn is_in_sql(statement: &[Token<'_>]) -> bool {
    match statement.windows(2).rfind(|pair| pair[0].is("language")) {
        Some(pair) => pair[1].name().to_ascii_lowercase().ends_with("sql"),
        None => true,
    }
}
