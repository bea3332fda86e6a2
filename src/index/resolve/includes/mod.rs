//! Resolves the languages that paste one file into another: `#include` in C and C++, and `source` in a shell.
//!
//! A file sees every name of the files that it includes, directly or not. If `main.c` includes `app.h`, and that
//! includes `log.h`, then `log_open()` in `main.c` means the prototype in `log.h`. A prototype in turn stands for the
//! body that the linker would find for it, which is most likely in `log.c`.

mod graph;
mod headers;

use self::graph::{IncludeGraph, IncludeSearch};
use self::headers::HeaderSearch;
use super::by_name::{DefinitionsByName, NO_OWNER};
use super::file_finder::FileFinder;
use super::nearest::nearest_definition;
use super::{Entity, Reach, Resolver, Route};
use crate::base::id::{DefinitionId, FileId};
use crate::base::paths::name_of;
use crate::index::FileSet;
use crate::index::words::Evidence;
use crate::syntax::{Definition, Import, Kind, Outline};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum IncludeDialect {
    /// C and C++.
    C,
    Shell,
}

pub(super) struct IncludeResolver<'a> {
    index: &'a FileSet,
    dialect: IncludeDialect,
    graph: IncludeGraph<'a>,
    definitions: DefinitionsByName<'a>,
}

impl<'a> IncludeResolver<'a> {
    pub fn new(index: &'a FileSet, files: &[FileId], reach: Reach<'a>, dialect: IncludeDialect) -> Self {
        let search = match dialect {
            IncludeDialect::C => IncludeSearch::Headers(HeaderSearch::new(index)),
            IncludeDialect::Shell => IncludeSearch::Scripts(FileFinder::new(index)),
        };
        let graph = IncludeGraph::new(index, reach, search);
        Self { index, dialect, graph, definitions: DefinitionsByName::new(index, files, reach, owning_type) }
    }

    /// The body that a linker would find for a prototype. A source that includes the prototype's header goes before one
    /// that does not. Among those, one that is named after the header goes first, and then the nearest.
    fn body_of(&self, prototype: DefinitionId) -> Option<DefinitionId> {
        let header = prototype.file;
        let outline = self.index.outline(header);
        let declaration = outline.definition(prototype.local);
        let mut bodies = self.definitions.anywhere(owning_type(outline, declaration)?, outline.str(declaration.name));
        bodies.retain(|&id| is_linkable(self.index.definition(id)));

        let mut including: Vec<DefinitionId> =
            bodies.iter().copied().filter(|body| self.graph.sees(body.file, header)).collect();
        if including.is_empty() {
            return nearest_definition(self.index, header, &bodies);
        }
        if including.iter().any(|body| self.have_same_stem(body.file, header)) {
            including.retain(|body| self.have_same_stem(body.file, header));
        }
        nearest_definition(self.index, header, &including)
    }

    /// Whether two files have the same name up to the first dot, as `log.c` and `log.h` do.
    fn have_same_stem(&self, file: FileId, other: FileId) -> bool {
        let name = name_of(self.index.file(file).path());
        let other_name = name_of(self.index.file(other).path());
        name.split('.').next() == other_name.split('.').next()
    }

    /// A script can call the functions of every script that was sourced before it, though it sources none of them
    /// itself. The name must have one definition in the tree, and must not be a plain word, which is more likely a
    /// program.
    fn function_of_any_script(&self, name: &str) -> Option<DefinitionId> {
        if !name.contains(['_', ':']) {
            return None;
        }
        match self.definitions.anywhere(NO_OWNER, name)[..] {
            [only] if self.index.definition(only).kind == Kind::Function => Some(only),
            _ => None,
        }
    }
}

impl Resolver for IncludeResolver<'_> {
    fn locate_module(&self, file: FileId, import: &Import) -> Option<Route<'_>> {
        let included = self.graph.included_by(file, import)?;
        Some(Route::direct(Entity::File(included)))
    }

    /// Any file can open a C++ namespace again, so its members are looked for in all that its file includes.
    fn layout_member(&self, parent: Entity, name: &str) -> Option<Entity> {
        let namespace = parent.definition()?;
        if self.index.definition(namespace).kind != Kind::Module {
            return None;
        }
        self.visible_without_import(namespace.file, name)
    }

    fn visible_without_import(&self, file: FileId, name: &str) -> Option<Entity> {
        let seen =
            self.graph.seen_by(file).map(|files| self.definitions.among(files, NO_OWNER, name, Evidence::Mention));
        if let Some(included) = seen.into_iter().flatten().min() {
            return Some(Entity::Definition(included));
        }
        match self.dialect {
            IncludeDialect::C => None,
            IncludeDialect::Shell => self.function_of_any_script(name).map(Entity::Definition),
        }
    }

    fn choose_definition(&self, _file: FileId, entity: Entity) -> Option<Entity> {
        if let Entity::Definition(id) = entity
            && self.index.definition(id).is_declaration()
            && let Some(body) = self.body_of(id)
        {
            return Some(Entity::Definition(body));
        }
        Some(entity)
    }

    /// Only a call of a function in a source file makes an edge. A file does not itself depend on each header that its
    /// own headers include.
    fn use_makes_edge(&self, id: DefinitionId) -> bool {
        let is_in_header = name_of(self.index.file(id.file).path()).contains(".h");
        is_function_with_body(self.index.definition(id)) && !is_in_header
    }
}

/// The name of the type that a definition is a member of, or [`NO_OWNER`] if it is a member of none. It is `None` for a
/// definition inside a function, which no other file can name.
fn owning_type<'a>(outline: &'a Outline, definition: &Definition) -> Option<&'a str> {
    if !definition.owner.is_empty() {
        return Some(outline.str(definition.owner));
    }
    let Some(parent) = definition.parent else { return Some(NO_OWNER) };
    let parent = outline.definition(parent);
    match parent.kind {
        Kind::Class => Some(outline.str(parent.name)),
        Kind::Function => None,
        _ => Some(NO_OWNER),
    }
}

fn is_function_with_body(definition: &Definition) -> bool {
    definition.kind == Kind::Function && !definition.body.is_empty()
}

/// Whether a definition can be the body for a prototype in another file, as a `static` function cannot.
fn is_linkable(definition: &Definition) -> bool {
    is_function_with_body(definition) && definition.is_visible
}
