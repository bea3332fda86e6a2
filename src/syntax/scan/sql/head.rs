//! Reads the head of a statement that makes, changes or removes something, such as `CREATE TABLE shop.orders`.

use super::tokens::{Token, TokenKind};

/// What may stand between a verb and the kind of its object, as in `CREATE OR REPLACE TEMPORARY VIEW`.
#[rustfmt::skip]
const MODIFIERS: &[&str] = &[
    "or", "replace", "alter", "global", "local", "temp", "temporary", "unlogged", "foreign", "external", "virtual",
    "materialized", "recursive", "unique", "clustered", "nonclustered", "columnstore", "fulltext", "spatial", "primary",
    "xml", "bitmap", "algorithm", "definer", "sql", "security", "invoker", "constraint", "ignore", "online", "force",
    "editionable", "noneditionable",
];
/// MySQL's `ALGORITHM = MERGE DEFINER = 'a'@'b' SQL SECURITY INVOKER` is the longest run of them.
const MOST_MODIFIER_TOKENS: usize = 20;
/// What may stand between the kind of an object and its name.
const BEFORE_NAME: &[&str] = &["if", "not", "exists", "only", "concurrently"];
/// One of these in the place of a name shows that there is none, as in `GRANT CREATE TABLE TO admin`.
const NO_NAMES: &[&str] = &["on", "to", "from", "authorization"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verb {
    Create,
    Alter,
    Drop,
    /// MySQL's `RENAME TABLE`.
    Rename,
    Comment,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Object {
    Table,
    Column,
    View,
    /// A function or a procedure.
    Routine,
    Trigger,
    Index,
    Policy,
    /// A type, a domain, a sequence or a synonym.
    Type,
    Schema,
}

impl Object {
    fn named(word: &str) -> Option<Self> {
        Some(match word.to_ascii_lowercase().as_str() {
            "table" => Self::Table,
            "view" => Self::View,
            "function" | "procedure" | "proc" | "aggregate" | "event" | "package" => Self::Routine,
            "trigger" => Self::Trigger,
            "index" => Self::Index,
            "policy" | "rule" => Self::Policy,
            "type" | "domain" | "sequence" | "synonym" => Self::Type,
            "schema" => Self::Schema,
            _ => return None,
        })
    }

    /// Whether it is made on a table, and is a part of that.
    pub fn belongs_to_table(self) -> bool {
        matches!(self, Self::Trigger | Self::Index | Self::Policy)
    }

    /// Whether its body may have statements of its own.
    pub fn holds_statements(self) -> bool {
        matches!(self, Self::Routine | Self::Trigger)
    }
}

/// A name such as `orders`, `shop.orders` or `[db].[shop].[orders]`.
#[derive(Clone, Copy)]
pub(super) struct QualifiedName<'a> {
    pub last: Token<'a>,
    /// The part before the last, which is mostly a schema. It is empty if there is none.
    pub qualifier: &'a str,
    /// The position of the token after it.
    pub end: usize,
}

impl<'a> QualifiedName<'a> {
    /// SQLite takes a string for a name too.
    pub fn at(tokens: &[Token<'a>], position: usize) -> Option<Self> {
        let first = *tokens.get(position).filter(|token| token.is_name() || token.kind == TokenKind::String)?;
        let mut name = Self { last: first, qualifier: "", end: position + 1 };
        while let [dot, next, ..] = tokens[name.end..]
            && dot.kind == TokenKind::Dot
            && next.is_name()
        {
            name = Self { last: next, qualifier: name.last.name(), end: name.end + 2 };
        }
        if name.last.name().is_empty() { None } else { Some(name) }
    }

    /// The name at a position, or after such words as `IF NOT EXISTS` there.
    pub fn after_conditions(tokens: &[Token<'a>], position: usize) -> Option<Self> {
        let conditions = tokens.get(position..)?.iter().take_while(|token| token.is_any(BEFORE_NAME)).count();
        Self::at(tokens, position + conditions).filter(|name| !name.last.is_any(NO_NAMES))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Head<'a> {
    pub verb: Verb,
    pub object: Object,
    /// An index may have none. That of a column is its table's.
    pub name: Option<QualifiedName<'a>>,
    /// The number of its tokens.
    pub length: usize,
}

impl<'a> Head<'a> {
    /// The head that some tokens start with, if they do.
    pub fn of(tokens: &[Token<'a>]) -> Option<Self> {
        let verb = verb_of(tokens)?;
        let mut position = if verb == Verb::Comment { 2 } else { 1 };
        if verb == Verb::Comment && tokens.get(position)?.is("column") {
            return Self::of_column(tokens, position + 1);
        }
        while position < MOST_MODIFIER_TOKENS && is_modifier(tokens, position, verb) {
            position += 1;
        }
        let object = Object::named(tokens.get(position).filter(|token| token.kind == TokenKind::Word)?.text)?;
        let name = QualifiedName::after_conditions(tokens, position + 1);
        let is_about_other_thing = verb == Verb::Rename && object != Object::Table;
        if is_about_other_thing || name.is_none() && (object != Object::Index || verb != Verb::Create) {
            return None;
        }
        Some(Self { verb, object, name, length: name.map_or(position + 1, |name| name.end) })
    }

    fn of_column(tokens: &[Token<'a>], position: usize) -> Option<Self> {
        let column = QualifiedName::at(tokens, position).filter(|column| !column.qualifier.is_empty())?;
        let table = QualifiedName::at(&tokens[..column.end - 2], position);
        Some(Self { verb: Verb::Comment, object: Object::Column, name: table, length: column.end })
    }
}

fn verb_of(tokens: &[Token<'_>]) -> Option<Verb> {
    let first = tokens.first().filter(|first| first.kind == TokenKind::Word)?;
    let verbs = [("create", Verb::Create), ("alter", Verb::Alter), ("drop", Verb::Drop), ("rename", Verb::Rename)];
    if let Some(&(_, verb)) = verbs.iter().find(|(word, _)| first.is(word)) {
        return Some(verb);
    }
    if first.is("comment") && tokens.get(1)?.is("on") { Some(Verb::Comment) } else { None }
}

/// The value of a setting such as `DEFINER = root@localhost` counts as modifiers too.
fn is_modifier(tokens: &[Token<'_>], position: usize, verb: Verb) -> bool {
    let Some(token) = tokens.get(position) else { return false };
    match token.kind {
        TokenKind::Semicolon | TokenKind::Terminator | TokenKind::Comma => false,
        // `DROP CONSTRAINT type` is part of another statement.
        TokenKind::Word if token.is("constraint") => verb == Verb::Create,
        TokenKind::Word => token.is_any(MODIFIERS) || tokens[position - 1].text == "=",
        _ => position > 1,
    }
}
