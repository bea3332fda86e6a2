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
use crate::syntax::{Definition, Import, Kind, Outline, Symbol};

/// The name of the namespace of what is in none.
const GLOBAL: &str = "";
const STANDARD_NAMESPACE: &str = "std";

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

    /// The body that a linker would find for a prototype. One in a file that is named after the header goes first, and
    /// then the nearest.
    fn body_of(&self, prototype: DefinitionId) -> Option<DefinitionId> {
        let header = prototype.file;
        let mut bodies = self.bodies_of(prototype);
        if bodies.iter().any(|body| self.have_same_stem(body.file, header)) {
            bodies.retain(|body| self.have_same_stem(body.file, header));
        }
        nearest_definition(self.index, header, &bodies)
    }

    /// The bodies that a prototype has in one build or another: those in its own file, or else in the sources that include
    /// it, or else the nearest.
    fn bodies_of(&self, prototype: DefinitionId) -> Vec<DefinitionId> {
        let header = prototype.file;
        let outline = self.index.outline(header);
        let declaration = outline.definition(prototype.local);
        let name = outline.str(declaration.name);
        let Some(owner) = owning_type(outline, declaration) else { return Vec::new() };
        let namespace = namespace_of(self.index, prototype);

        let mut bodies = self.definitions.anywhere(owner, name);
        if bodies.is_empty() {
            bodies = self.definitions.among(&[header], owner, name, Evidence::Mention);
        }
        bodies.retain(|&id| {
            let body = self.index.definition(id);
            is_function_with_body(body) && (body.is_visible || id.file == header)
        });
        if owner == NO_OWNER {
            bodies.retain(|&id| namespace_of(self.index, id) == namespace);
        } else {
            prefer(&mut bodies, |id| scope_of_owner(self.index, id) == scope_of_owner(self.index, prototype));
        }
        // `void shop::save() {}` names its namespace as a method names its class.
        if owner == NO_OWNER && namespace != GLOBAL {
            bodies.extend(self.definitions.anywhere(namespace, name));
            bodies.sort_unstable();
        }
        prefer(&mut bodies, |id| parameter_names(self.index, id).len() == parameter_names(self.index, prototype).len());
        prefer(&mut bodies, |id| parameter_names(self.index, id) == parameter_names(self.index, prototype));
        prefer(&mut bodies, |id| id.file == header);

        let mut including = bodies.clone();
        including.retain(|body| self.graph.sees(body.file, header));
        if including.is_empty() { Vec::from_iter(nearest_definition(self.index, header, &bodies)) } else { including }
    }

    /// The definitions with a name, and in no type, in the files that a file sees. They are in order.
    fn seen_definitions(&self, file: FileId, name: &str) -> Vec<DefinitionId> {
        // A tree opens this namespace only to specialize the library's templates.
        if name == STANDARD_NAMESPACE && self.dialect == IncludeDialect::C {
            return Vec::new();
        }
        let [near, far] = self.graph.seen_by(file);
        let mut seen = self.definitions.among(near, NO_OWNER, name, Evidence::Mention);
        if !far.is_empty() {
            seen.extend(self.definitions.among(far, NO_OWNER, name, Evidence::Mention));
            seen.sort_unstable();
        }
        seen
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

    /// Any file can open a C++ namespace again, so a class that its file does not see is looked for in all the others.
    fn layout_member(&self, parent: Entity, name: &str) -> Option<Entity> {
        let namespace = parent.definition()?;
        let wanted = name_as_namespace(self.index, namespace)?;
        if let Some(member) = self.reopened_member(namespace, name) {
            return Some(member);
        }
        let mut members = self.definitions.anywhere(NO_OWNER, name);
        members.retain(|&id| self.index.definition(id).kind == Kind::Class && namespace_of(self.index, id) == wanted);
        members.first().copied().map(Entity::Definition)
    }

    fn reopened_member(&self, namespace: DefinitionId, name: &str) -> Option<Entity> {
        let wanted = name_as_namespace(self.index, namespace)?;
        let mut seen = self.seen_definitions(namespace.file, name).into_iter();
        seen.find(|&id| namespace_of(self.index, id) == wanted).map(Entity::Definition)
    }

    /// `class Cart;` lets a header name a type that it does not include.
    fn only_type(&self, name: &str) -> Option<Entity> {
        let mut types = self.definitions.anywhere(NO_OWNER, name);
        types.retain(|&id| self.index.definition(id).kind == Kind::Class);
        if let [only] = types[..] { Some(Entity::Definition(only)) } else { None }
    }

    fn declares(&self, prototype: DefinitionId, body: DefinitionId) -> bool {
        self.bodies_of(prototype).contains(&body)
    }

    fn sees(&self, file: FileId, other: FileId) -> bool {
        self.graph.sees(file, other)
    }

    /// Conditions, overloads and `using` choose among the definitions that a file sees. A script may also call a function
    /// of the script that sources it.
    fn may_also_mean(&self, file: FileId, name: Symbol, resolved: DefinitionId, other: DefinitionId) -> bool {
        let outline = self.index.outline(file);
        if !is_free(self.index, resolved) || self.index.definition_name(resolved) != self.index.definition_name(other) {
            return false;
        }
        // Where a macro has made the parser end a class early, its later methods seem to be prototypes with no body.
        if !is_free(self.index, other) {
            return self.index.definition(resolved).is_declaration()
                && self.graph.sees(other.file, resolved.file)
                && self.bodies_of(resolved).is_empty();
        }
        let namespace = namespace_of(self.index, resolved);
        if namespace != namespace_of(self.index, other) {
            let Symbol::Name { scope, .. } = name else { return false };
            let mut around = outline.lineage(scope.get()).map(|local| DefinitionId { file, local });
            if around.any(|id| name_as_namespace(self.index, id) == Some(namespace)) {
                return false;
            }
        }
        self.graph.sees(file, other.file) || self.dialect == IncludeDialect::Shell && self.graph.sees(other.file, file)
    }

    fn visible_without_import(&self, file: FileId, name: &str) -> Option<Entity> {
        let mut seen = self.seen_definitions(file, name);
        prefer(&mut seen, |id| namespace_of(self.index, id) == GLOBAL);
        if let Some(&first) = seen.first() {
            // To take the wrong one of two types would rule out the uses of the other's methods.
            let is_in_doubt = self.index.definition(first).kind.is_type()
                && seen.iter().any(|&id| namespace_of(self.index, id) != namespace_of(self.index, first));
            return if is_in_doubt { None } else { Some(Entity::Definition(first)) };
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

/// Whether a definition is a member of no type, and is in no function.
fn is_free(index: &FileSet, id: DefinitionId) -> bool {
    owning_type(index.outline(id.file), index.definition(id)) == Some(NO_OWNER)
}

/// The last name of the innermost namespace around a definition, or [`GLOBAL`].
fn namespace_of(index: &FileSet, id: DefinitionId) -> &str {
    let mut around = index.outline(id.file).lineage(index.definition(id).parent);
    around.find_map(|local| name_as_namespace(index, DefinitionId { file: id.file, local })).unwrap_or(GLOBAL)
}

/// The last name of the namespace or the class that a method's class is in, or [`GLOBAL`]. A body may write it before the
/// class, as `void shop::Cart::save() {}` does.
fn scope_of_owner(index: &FileSet, method: DefinitionId) -> &str {
    let outline = index.outline(method.file);
    let written_owner = outline.hint(method.local).and_then(|hint| hint.owner);
    if let Some(Symbol::Member { of, .. }) = written_owner.map(|owner| outline.symbol(owner)) {
        return outline.symbol_name(of);
    }
    let mut around = outline.lineage(index.definition(method).parent).map(|local| outline.definition(local));
    match around.nth(1) {
        Some(outer) if outer.kind == Kind::Class => outline.str(outer.name),
        _ => namespace_of(index, method),
    }
}

/// The last name of a definition such as `namespace shop::model`, unless it is no namespace.
fn name_as_namespace(index: &FileSet, id: DefinitionId) -> Option<&str> {
    if index.definition(id).kind == Kind::Module { index.definition_name(id).rsplit("::").next() } else { None }
}

/// The names of the types of a C++ function's parameters, which tell its overloads apart.
fn parameter_names(index: &FileSet, id: DefinitionId) -> Vec<&str> {
    let outline = index.outline(id.file);
    match outline.hint(id.local).and_then(|hint| hint.value).map(|value| outline.symbol(value)) {
        Some(Symbol::Function { parameters, .. }) => {
            outline.list(parameters).iter().map(|&parameter| outline.symbol_name(parameter)).collect()
        }
        _ => Vec::new(),
    }
}

/// Keeps only the candidates that pass a test, if any does.
fn prefer(candidates: &mut Vec<DefinitionId>, test: impl Fn(DefinitionId) -> bool) {
    if candidates.len() > 1 && candidates.iter().any(|&id| test(id)) {
        candidates.retain(|&id| test(id));
    }
}
