//! The names that a file uses, and the expressions that tell what they are members of.
//!
//! A symbol is one node of an expression, and refers to its parts by their ids. `open().total` is the member `total` of
//! a call of the name `open`. Each distinct symbol of a file is stored once, after its parts.
//!
//! Two things keep the symbols few. A local variable is no symbol: its type or its value stands in its place. And a
//! type stands for its values too, so with a parameter `cart: Cart`, `cart.total` is the same symbol as `Cart.total`.

use rkyv::{Archive, Deserialize, Serialize};

use crate::base::id::{Id, LocalId, SymbolId};
use crate::base::span::StringSpan;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Archive, Serialize, Deserialize)]
pub(crate) enum Symbol {
    /// Anything that the grammar's rules do not follow.
    Unknown,
    /// A name that stands by itself, and is no local variable. It is looked up from this definition outwards.
    Name {
        name: StringSpan,
        usage: Usage,
        scope: OptionalId,
    },
    /// A name that starts an absolute path, as in `::name`.
    Rooted {
        name: StringSpan,
        usage: Usage,
    },
    Member {
        name: StringSpan,
        usage: Usage,
        of: SymbolId,
    },
    /// `self` or `this`, in this definition. That is a type, an extension, or a method that names its owner.
    This(LocalId),
    /// `super`, in the same way.
    Super(LocalId),
    /// What a call gives.
    Call {
        callee: SymbolId,
        arguments: SymbolList,
    },
    /// What a call that has been given some arguments expects for its next. It tells the types of a lambda's parameters.
    NextArgument {
        callee: SymbolId,
        arguments: SymbolList,
    },
    /// One of a function's parameters.
    Parameter {
        of: SymbolId,
        position: u8,
    },
    /// A type with arguments, such as `List<Cart>`.
    Generic {
        of: SymbolId,
        arguments: SymbolList,
    },
    /// A type of the language's library that the code does not name, such as that of a literal.
    Builtin(StringSpan),
    /// A function, or a function's type. A call must give from `fewest` to `most` arguments.
    Function {
        parameters: SymbolList,
        result: SymbolId,
        fewest: u8,
        most: u8,
    },
    /// One of the type parameters of a definition, with the types that it must extend.
    TypeParameter {
        owner: LocalId,
        position: u8,
        bound: SymbolId,
    },
    /// A union, a variable that is assigned twice, or a type parameter's several bounds.
    Either(SymbolList),
}

impl Symbol {
    /// Its name, if it is one of the three kinds that code writes as a name.
    pub fn name(self) -> Option<StringSpan> {
        match self {
            Self::Name { name, .. } | Self::Rooted { name, .. } | Self::Member { name, .. } => Some(name),
            _ => None,
        }
    }

    pub fn usage(self) -> Usage {
        match self {
            Self::Name { usage, .. } | Self::Rooted { usage, .. } | Self::Member { usage, .. } => usage,
            _ => Usage::Value,
        }
    }

    /// Whether it is a name that stands by itself, and is no member of anything.
    pub fn is_bare(self) -> bool {
        matches!(self, Self::Name { .. })
    }
}

/// How a name is used, which tells apart the definitions that have it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Archive, Serialize, Deserialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Usage {
    Value,
    /// As a type or a namespace.
    Type,
    /// As a start of a module's name, which is no use of a module that has that start as its whole name.
    Qualifier,
    Macro,
    /// To say what a value is for, as a keyword argument or the key of an object does.
    Label,
    /// It is called, and the number of arguments is not known or does not matter.
    Call,
    /// It is called with this many arguments, in a language that has overloads.
    #[serde(skip)]
    CallWith(u8),
    /// After a receiver, where it may be an extension that the file imports.
    #[serde(skip)]
    Extension,
    /// As a type that is constructed.
    New,
    /// As a tag or a directive in a template, which can name a component that the file does not import.
    Tag,
}

impl Usage {
    pub fn is_call(self) -> bool {
        matches!(self, Self::Call | Self::CallWith(_))
    }

    pub fn is_type(self) -> bool {
        matches!(self, Self::Type | Self::New)
    }
}

/// Some symbols in a row, which `Outline::list` gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Archive, Serialize, Deserialize)]
pub(crate) struct SymbolList {
    pub(super) start: u32,
    pub(super) end: u32,
}

impl SymbolList {
    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// An `Option<LocalId>` in four bytes and not eight, since an index holds millions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Archive, Serialize, Deserialize)]
pub(crate) struct OptionalId(u32);

impl OptionalId {
    const NONE: Self = Self(u32::MAX);

    pub fn new(id: Option<LocalId>) -> Self {
        id.map_or(Self::NONE, |id| Self(id.index() as u32))
    }

    pub fn get(self) -> Option<LocalId> {
        if self == Self::NONE { None } else { Some(LocalId::new(self.0 as usize)) }
    }
}

/// What the code says about the type of a definition.
#[derive(Clone, Copy, Debug, Archive, Serialize, Deserialize)]
pub(crate) struct TypeHint {
    pub definition: LocalId,
    /// A variable's type or value, or a function's own type.
    pub value: Option<SymbolId>,
    /// The type that an extension, or a method outside its type, adds to.
    pub owner: Option<SymbolId>,
    /// The types whose members it has. For a method of an anonymous class, they are those of the class.
    pub supertypes: SymbolList,
    /// Whether it can only be named as a member, though it is written where other definitions can be named alone.
    pub is_member: bool,
}

/// A member of a type that is no definition, such as a field of a struct or an attribute that is assigned in a method.
#[derive(Clone, Copy, Debug, Archive, Serialize, Deserialize)]
pub(crate) struct Field {
    pub owner: LocalId,
    pub name: StringSpan,
    /// Where its name starts, in its declaration or its first assignment.
    pub name_byte: u32,
    pub value: SymbolId,
}
