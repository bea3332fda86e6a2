//! What a grammar says about the common types and functions of its language's library, such as `Option` and `sorted`.
//!
//! Types are written in one notation for all languages, which is read by recursive descent:
//!
//! ```text
//! type   = single { "|" single }
//! single = "?" | name [ "<" types ">" ] | "(" types ")" "->" single
//! ```

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Deserialize;

/// The name of the entry whose members every type has.
const ANY_TYPE: &str = "*";

#[derive(Deserialize, Default)]
#[serde(from = "Vec<LibraryEntry>")]
pub(crate) struct Library {
    entries: Vec<LibraryEntry>,
    /// The positions of the entries that have each name.
    by_name: FxHashMap<String, Vec<usize>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LibraryEntry {
    /// With spaces between them.
    names: String,
    /// The type that each of the names stands for, if it is a function or only wraps another type.
    is: Option<LibraryType>,
    #[serde(default)]
    members: Members,
}

/// Each member's type, or for a method just its result. A key lists the names of several members.
#[derive(Deserialize, Default)]
#[serde(from = "BTreeMap<String, LibraryType>")]
struct Members {
    types: Vec<LibraryType>,
    by_name: FxHashMap<String, usize>,
}

#[derive(Deserialize, Debug, PartialEq)]
#[serde(try_from = "String")]
pub(crate) enum LibraryType {
    /// `?`
    Unknown,
    /// `Self`, the type whose member it is.
    Receiver,
    /// `A` to `D`, which are that type's arguments.
    Argument(u8),
    /// Any other capital letter, which a call's arguments decide.
    Inferred(u8),
    Named(String, Vec<LibraryType>),
    Function(Vec<LibraryType>, Box<LibraryType>),
    Either(Vec<LibraryType>),
}

impl Library {
    pub fn has(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// The type that a name stands for.
    pub fn alias(&self, name: &str) -> Option<&LibraryType> {
        self.entries_of(name).find_map(|entry| entry.is.as_ref())
    }

    pub fn member(&self, type_name: &str, member: &str) -> Option<&LibraryType> {
        for LibraryEntry { members, .. } in self.entries_of(type_name) {
            if let Some(&position) = members.by_name.get(member) {
                return Some(&members.types[position]);
            }
        }
        None
    }

    pub fn member_of_any_type(&self, member: &str) -> Option<&LibraryType> {
        self.member(ANY_TYPE, member)
    }

    fn entries_of(&self, name: &str) -> impl Iterator<Item = &LibraryEntry> {
        self.by_name.get(name).into_iter().flatten().map(|&position| &self.entries[position])
    }
}

impl From<Vec<LibraryEntry>> for Library {
    fn from(entries: Vec<LibraryEntry>) -> Self {
        let mut by_name: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (position, entry) in entries.iter().enumerate() {
            for name in entry.names.split_whitespace() {
                by_name.entry(name.to_owned()).or_default().push(position);
            }
        }
        Self { entries, by_name }
    }
}

impl From<BTreeMap<String, LibraryType>> for Members {
    fn from(table: BTreeMap<String, LibraryType>) -> Self {
        let mut members = Self::default();
        for (names, member_type) in table {
            members.by_name.extend(names.split_whitespace().map(|name| (name.to_owned(), members.types.len())));
            members.types.push(member_type);
        }
        members
    }
}

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a type")]
pub(crate) struct MalformedType(String);

impl TryFrom<String> for LibraryType {
    type Error = MalformedType;

    fn try_from(source: String) -> Result<Self, MalformedType> {
        let mut reader = TypeReader { rest: &source };
        match reader.read_type() {
            Some(read) if reader.rest.is_empty() => Ok(read),
            _ => Err(MalformedType(source)),
        }
    }
}

struct TypeReader<'a> {
    rest: &'a str,
}

impl TypeReader<'_> {
    fn read_type(&mut self) -> Option<LibraryType> {
        let mut alternatives = vec![self.read_single()?];
        while self.take("|") {
            alternatives.push(self.read_single()?);
        }
        if alternatives.len() == 1 { alternatives.pop() } else { Some(LibraryType::Either(alternatives)) }
    }

    fn read_single(&mut self) -> Option<LibraryType> {
        if self.take("?") {
            return Some(LibraryType::Unknown);
        }
        if self.take("(") {
            let parameters = self.read_list(")")?;
            self.take("->").then_some(())?;
            return Some(LibraryType::Function(parameters, Box::new(self.read_single()?)));
        }
        let length = self.rest.find(|next: char| !next.is_alphanumeric() && next != '_').unwrap_or(self.rest.len());
        let (name, rest) = self.rest.split_at(length);
        self.rest = rest;
        match *name.as_bytes() {
            [] => None,
            [letter @ b'A'..=b'D'] => Some(LibraryType::Argument(letter - b'A')),
            [letter @ b'E'..=b'Z'] => Some(LibraryType::Inferred(letter)),
            _ if name == "Self" => Some(LibraryType::Receiver),
            _ if self.take("<") => Some(LibraryType::Named(name.to_owned(), self.read_list(">")?)),
            _ => Some(LibraryType::Named(name.to_owned(), Vec::new())),
        }
    }

    fn read_list(&mut self, closer: &str) -> Option<Vec<LibraryType>> {
        let mut types = Vec::new();
        while !self.take(closer) {
            types.push(self.read_type()?);
            self.take(",");
        }
        Some(types)
    }

    /// Moves past a token and the spaces around it, if it comes next.
    fn take(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(token) else { return false };
        self.rest = rest.trim_start();
        true
    }
}
