//! Resolves the names that one file's code uses.
//!
//! A symbol is a bare name, such as `cart`, or a member of another symbol, such as the `total` of `cart.total`. An
//! outline lists each symbol after the one that qualifies it, so one pass in order resolves them all. No types are
//! inferred: a member resolves only if its qualifier is a module, a type or `self`, or if no other method has its name.

use crate::base::id::{FileId, Id, SymbolId};
use crate::index::resolve::{Entity, Resolver};
use crate::index::scopes::{NameLookup, NameSearch};
use crate::index::{EdgeKind, FileSet};
use crate::syntax::{Outline, Rules, Symbol};

#[derive(Clone, Copy)]
pub(super) struct ResolvedSymbol {
    pub entity: Entity,
    /// The kind of edge that a use of the symbol, or of a member of it, makes. It is `None` if a use makes none,
    /// because the file defines the name itself or because the import that binds the name has already made the edge.
    pub edge_kind: Option<EdgeKind>,
}

impl ResolvedSymbol {
    fn without_edge(entity: Entity) -> Self {
        Self { entity, edge_kind: None }
    }

    fn with_edge(entity: Entity, kind: EdgeKind) -> Self {
        Self { entity, edge_kind: Some(kind) }
    }
}

/// Resolves the symbols of one file.
pub(super) struct SymbolResolution<'s, 'a> {
    index: &'s FileSet,
    search: NameSearch<'s, 'a>,
    resolver: &'s dyn Resolver,
    file: FileId,
    outline: &'s Outline,
    rules: &'s Rules,
}

impl<'s, 'a> SymbolResolution<'s, 'a> {
    /// It gives nothing for a file in no known language.
    pub fn new(index: &'s FileSet, search: NameSearch<'s, 'a>, file: FileId) -> Option<Self> {
        let outline = index.outline(file);
        Some(Self { index, search, resolver: search.resolver, file, outline, rules: outline.language()?.rules() })
    }

    /// What each of the file's symbols means, in the order of its outline.
    pub fn resolve_all(&self) -> Vec<Option<ResolvedSymbol>> {
        let mut resolved: Vec<Option<ResolvedSymbol>> = Vec::with_capacity(self.outline.symbols.len());
        for &symbol in &self.outline.symbols {
            let parent = symbol.qualifier().and_then(|qualifier| resolved[qualifier.index()]);
            resolved.push(self.resolve_and_choose(symbol, parent));
        }
        resolved
    }

    /// What one symbol means. Only it and its qualifiers are resolved.
    pub fn resolve_one(&self, id: SymbolId) -> Option<ResolvedSymbol> {
        let last_first: Vec<SymbolId> =
            std::iter::successors(Some(id), |&id| self.outline.symbol(id).qualifier()).collect();
        last_first.into_iter().rfold(None, |parent, id| self.resolve_and_choose(self.outline.symbol(id), parent))
    }

    /// `parent` is what the symbol's qualifier means.
    fn resolve_and_choose(&self, symbol: Symbol, parent: Option<ResolvedSymbol>) -> Option<ResolvedSymbol> {
        self.choose_definition(self.resolve(symbol, parent)?)
    }

    fn resolve(&self, symbol: Symbol, parent: Option<ResolvedSymbol>) -> Option<ResolvedSymbol> {
        if symbol.is_bare() {
            return self.resolve_bare(symbol);
        }
        let name = self.outline.str(symbol.name);
        if symbol.is_rooted() {
            let entity = self.resolver.visible_at_root(self.file, name)?;
            return Some(ResolvedSymbol::with_edge(entity, EdgeKind::Name));
        }
        if let Some(qualifier) = symbol.qualifier()
            && let Some(member) = self.resolve_member(qualifier, parent, name)
        {
            return Some(member);
        }
        let method = self.resolver.only_method(self.file, name)?;
        Some(ResolvedSymbol::with_edge(method, EdgeKind::Name))
    }

    /// Resolves a name that stands alone. What the file binds goes first, then its local variables, then the members of
    /// its types if the language lets `self.` be left out, and last the names of other files.
    fn resolve_bare(&self, symbol: Symbol) -> Option<ResolvedSymbol> {
        let name = self.outline.str(symbol.name);
        match self.search.look_up_in_file(self.file, name) {
            NameLookup::Resolved(package @ Entity::Package(_)) => return Some(self.through_imported_package(package)),
            NameLookup::Resolved(entity) => return Some(ResolvedSymbol::without_edge(entity)),
            NameLookup::External => return None,
            NameLookup::Unbound => {}
        }
        if symbol.is_local {
            return None;
        }
        if self.rules.implicit_self && self.search.has_member_of_any_type(self.file, name) {
            return self.resolve_implicit_member(name);
        }
        self.resolve_in_other_files(name)
    }

    /// Resolves a bare name that some type in this file has as a member.
    fn resolve_implicit_member(&self, name: &str) -> Option<ResolvedSymbol> {
        let member = self.search.only_member_of_any_type(self.file, name);
        // A property is often named after its type, as in C#'s `Cart Cart { get; }`, and then does not hide the type.
        let is_nested_type = member.is_some_and(|member| self.is_type(member));
        if name.starts_with(char::is_uppercase)
            && !is_nested_type
            && let Some(elsewhere) = self.resolve_in_other_files(name)
            && self.is_type(elsewhere.entity)
        {
            return Some(elsewhere);
        }
        member.map(ResolvedSymbol::without_edge)
    }

    /// Resolves a bare name that the file does not bind. What needs no import, such as the rest of the file's package,
    /// goes before what a glob import brings in.
    fn resolve_in_other_files(&self, name: &str) -> Option<ResolvedSymbol> {
        if let Some(entity) = self.resolver.visible_without_import(self.file, name) {
            return Some(ResolvedSymbol::with_edge(entity, EdgeKind::Name));
        }
        let entity = self.search.look_up_in_globs(self.file, name)?;
        Some(self.through_imported_package(entity))
    }

    /// Resolves `qualifier.name`.
    fn resolve_member(
        &self,
        qualifier: SymbolId,
        parent: Option<ResolvedSymbol>,
        name: &str,
    ) -> Option<ResolvedSymbol> {
        if let Some(parent) = parent {
            let entity = self.search.member(parent.entity, name)?;
            return Some(ResolvedSymbol { entity, edge_kind: parent.edge_kind });
        }
        if !self.is_self(self.outline.symbol(qualifier)) {
            return None;
        }
        self.search.only_member_of_any_type(self.file, name).map(ResolvedSymbol::without_edge)
    }

    /// Where several files declare or define what was found, this takes the definition that the file means.
    fn choose_definition(&self, found: ResolvedSymbol) -> Option<ResolvedSymbol> {
        let Some(chosen) = self.resolver.choose_definition(self.file, found.entity) else {
            // With an import as evidence, the first definition is better than none.
            let is_imported = found.edge_kind == Some(EdgeKind::Import);
            return if is_imported { Some(found) } else { None };
        };
        if chosen == found.entity {
            return Some(found);
        }
        // The chosen definition is in a file that no import need lead to, so the use must make an edge of its own.
        Some(ResolvedSymbol::with_edge(chosen, found.edge_kind.unwrap_or(EdgeKind::Name)))
    }

    /// An import of a whole package names no file, so in a language of packages each use makes the import's edge.
    fn through_imported_package(&self, entity: Entity) -> ResolvedSymbol {
        if self.resolver.imports_packages() {
            ResolvedSymbol::with_edge(entity, EdgeKind::Import)
        } else {
            ResolvedSymbol::without_edge(entity)
        }
    }

    /// Whether a symbol is the language's word for the current object, such as `self` or `this`.
    fn is_self(&self, symbol: Symbol) -> bool {
        symbol.is_bare() && self.rules.selves.iter().any(|word| word == self.outline.str(symbol.name))
    }

    fn is_type(&self, entity: Entity) -> bool {
        entity.definition().is_some_and(|id| self.index.definition(id).kind.is_type())
    }
}
