//! A definition in an outline: a function, a type, a variable or a section of prose.

use rkyv::{Archive, Deserialize, Serialize};

use crate::base::id::LocalId;
use crate::base::span::{ByteSpan, LineSpan, StringSpan};

/// What sort of thing a definition is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Archive, Serialize, Deserialize, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A function, method or constructor.
    Function,
    /// A class, trait or interface: a type whose members are definitions too.
    Class,
    /// A struct, enum or alias.
    Type,
    /// Members added to a type that is defined elsewhere, such as an `impl` block.
    Extension,
    /// A module or namespace with a body.
    Module,
    /// A variable, constant or field outside any function.
    Variable,
    /// A macro.
    Macro,
    /// A heading of a text file, with what it covers.
    Section,
}

impl Kind {
    pub(crate) fn is_type(self) -> bool {
        matches!(self, Self::Class | Self::Type)
    }
}

#[derive(Clone, Debug, Archive, Serialize, Deserialize)]
pub(crate) struct Definition {
    pub kind: Kind,
    /// Whether it counts against the limit on tools, as a visible function or type does.
    pub is_tool: bool,
    /// Whether code outside its module or class can name it, where the grammar says.
    pub is_visible: bool,
    /// Whether its last line only closes it, as a lone `}` does.
    pub has_footer: bool,
    /// The definition that it is written inside.
    pub parent: Option<LocalId>,
    /// Its own name, such as `run`. Where the signature holds the name, this span points into that of `signature`.
    pub name: StringSpan,
    /// The signature on one line, without comments or decorators.
    pub signature: StringSpan,
    /// The type that a method belongs to where it is written outside it, as in Go and C++. It is otherwise empty.
    pub owner: StringSpan,
    pub signature_tokens: u32,
    /// Where the name starts in the file. A tool belongs to the chunk that holds this byte.
    pub name_byte: u32,
    pub name_line: u32,
    /// All its lines, with the comments and decorators above it.
    pub lines: LineSpan,
    /// The lines of the signature.
    pub header: LineSpan,
    /// The body, or a variable's value. It is empty if there is none.
    pub body: ByteSpan,
    /// The string at the start of the body that documents it, as in Python. It is empty if there is none.
    pub docstring: ByteSpan,
}

/// One of the clauses of a function that is written in several, as in Elixir. Any other definition is its own only
/// clause. The fields mean what those of a [`Definition`] do.
#[derive(Clone, Copy, Debug, Archive, Serialize, Deserialize)]
pub(crate) struct Clause {
    pub definition: LocalId,
    pub lines: LineSpan,
    pub header: LineSpan,
    pub body: ByteSpan,
    pub has_footer: bool,
}

impl Definition {
    /// The whole of it as one clause.
    pub(super) fn as_clause(&self, id: LocalId) -> Clause {
        Clause { definition: id, lines: self.lines, header: self.header, body: self.body, has_footer: self.has_footer }
    }

    /// Whether it is a function whose body is elsewhere, or nowhere.
    pub fn is_declaration(&self) -> bool {
        self.kind == Kind::Function && self.body.is_empty()
    }

    /// Visibility also decides whether a definition is a tool.
    pub(super) fn set_visible(&mut self, is_visible: bool) {
        let can_be_tool = self.kind == Kind::Function || self.kind.is_type();
        self.is_visible = is_visible;
        self.is_tool = is_visible && can_be_tool;
    }
}
