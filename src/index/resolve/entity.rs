//! What a name can resolve to, and the route from an import to it.

use crate::base::id::{DefinitionId, FileId};

/// What stands between the names of a qualified name in any language, as in `a.b`, `a::b` and `a\b`.
pub(super) const NAME_SEPARATORS: [char; 3] = ['.', ':', '\\'];

/// The name under which a JavaScript or Lua module exports what it is imported for.
pub(crate) const DEFAULT_EXPORT: &str = "default";

/// A package's position in a list of the resolver that made it, or a hash of its name. It means nothing to any other
/// resolver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PackageId(pub(super) u64);

impl PackageId {
    pub(super) fn at(position: usize) -> Self {
        Self(position as u64)
    }

    pub(super) fn position(self) -> usize {
        self.0 as usize
    }
}

/// Something that a name can resolve to, and that can have members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Entity {
    /// A module that is one file.
    File(FileId),
    Definition(DefinitionId),
    /// A module that is not one file, such as a Go package or a C# namespace.
    Package(PackageId),
}

impl Entity {
    pub fn definition(self) -> Option<DefinitionId> {
        match self {
            Self::Definition(id) => Some(id),
            Self::File(_) | Self::Package(_) => None,
        }
    }

    /// The file that it is, or that it is defined in.
    pub fn file(self) -> Option<FileId> {
        match self {
            Self::File(file) => Some(file),
            Self::Definition(id) => Some(id.file),
            Self::Package(_) => None,
        }
    }
}

/// The way to an import's module. A resolver goes as far as the project's layout tells, and leaves the rest of the path
/// to `index::scopes`, because any name in it may be a re-export that is not resolved yet.
///
/// For Rust's `use shop::cart::Cart`, the start is the root file of the crate `shop`, and the rest is `cart`.
#[derive(Clone, Copy)]
pub(crate) struct Route<'a> {
    pub start: Entity,
    /// The qualified name that leads from the start to the module. It is empty if the start is the module.
    pub rest: &'a str,
    pub end: RouteEnd,
}

/// What an import takes from the module that its route leads to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RouteEnd {
    /// The member with the import's name, or the module itself if the import has no name.
    ImportedName,
    /// The module itself, because the import's name is the module's, as in Rust's `use shop;`.
    Module,
}

impl<'a> Route<'a> {
    /// The route to a module that the resolver has already found.
    pub(super) fn direct(module: Entity) -> Self {
        Self::through(module, "")
    }

    pub(super) fn through(start: Entity, rest: &'a str) -> Self {
        Self { start, rest, end: RouteEnd::ImportedName }
    }
}

/// What a module exports under a name.
#[derive(Clone, Copy)]
pub(crate) struct Export<'a> {
    pub module: FileId,
    pub name: &'a str,
}

impl Export<'_> {
    pub(super) fn default_of(module: FileId) -> Self {
        Self { module, name: DEFAULT_EXPORT }
    }
}

/// A name by which files know something of a module without importing it.
pub(crate) struct ImplicitName<'a> {
    pub name: &'a str,
    /// The name that it has in the module.
    pub export: &'a str,
}

/// The names that make up a qualified name, such as `a` and `b` for `a::b`.
pub(crate) fn names_in(qualified_name: &str) -> impl Iterator<Item = &str> {
    qualified_name.split(NAME_SEPARATORS).filter(|name| !name.is_empty())
}
