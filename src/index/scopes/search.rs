//! Looks a name up in a scope, and follows imports and globs to what it means.

use rustc_hash::FxHashSet;

use super::globs::{candidate_globs, is_long};
use super::table::{BindingScope, ImportId};
use super::{ImportTarget, MOST_GLOBBED_MODULES, Scopes, scope_of};
use crate::base::id::{DefinitionId, FileId, Id, LocalId};
use crate::index::resolve::{Entity, Reach, Resolver};
use crate::index::words::Evidence;
use crate::syntax::Kind;

/// The place from which names are looked up: the rules of a language, and how many more imports may be followed.
#[derive(Clone, Copy)]
pub(in crate::index) struct NameSearch<'s, 'a> {
    pub(super) scopes: &'s Scopes<'a>,
    pub resolver: &'s dyn Resolver,
    pub(super) hops_left: usize,
}

/// What a scope's own definitions and imports say about a name.
#[derive(Clone, Copy)]
pub(in crate::index) enum NameLookup {
    Resolved(Entity),
    /// The scope imports the name from outside the tree, so it means nothing that is in the tree.
    External(ImportId),
    /// The scope does not bind the name, so the search goes on elsewhere.
    Unbound,
}

/// From where a scope is looked at. From outside, it has only those of its imports that it passes on.
#[derive(Clone, Copy, PartialEq)]
enum View {
    Inside,
    Outside,
}

impl NameSearch<'_, '_> {
    pub fn import_target(&self, file: FileId, import: ImportId) -> ImportTarget {
        self.scopes.import_target(file, import, self.hops_left)
    }

    /// What `parent.name` means.
    pub fn member(&self, parent: Entity, name: &str) -> Option<Entity> {
        self.search_members(parent, name, &mut FxHashSet::default())
    }

    /// What a bare name means by the definitions and named imports directly in a definition, or at the top level.
    pub fn look_up_in(&self, file: FileId, around: Option<LocalId>, name: &str) -> NameLookup {
        self.look_up(file, around.map_or(BindingScope::TOP_LEVEL, BindingScope::inside), name)
    }

    /// What a bare name means in any of a file's inline modules or functions. A namespace may be opened more than once.
    pub fn look_up_in_any_inner_scope(&self, file: FileId, name: &str) -> NameLookup {
        self.look_up(file, BindingScope::ANY_INNER, name)
    }

    /// Whether a definition has an import of this name directly in it.
    pub fn is_imported_in(&self, around: DefinitionId, name: &str) -> bool {
        let binding = self.scopes.table(around.file).get(BindingScope::inside(around.local), name);
        binding.is_some_and(|binding| binding.import().is_some())
    }

    /// What a bare name means by the glob imports directly in a definition.
    pub fn look_up_in_globs_of(&self, around: DefinitionId, name: &str) -> Option<Entity> {
        self.search_globs(
            around.file,
            BindingScope::inside(around.local),
            View::Inside,
            name,
            &mut FxHashSet::default(),
        )
    }

    /// What a bare name means by a file's glob imports, whichever scopes they stand in.
    pub fn look_up_in_globs(&self, file: FileId, name: &str) -> Option<Entity> {
        self.search_globs(file, BindingScope::ALL_GLOBS, View::Inside, name, &mut FxHashSet::default())
    }

    /// A depth-first search through glob imports, which may form cycles. `visited` has the modules that it has entered.
    fn search_members(&self, parent: Entity, name: &str, visited: &mut FxHashSet<Entity>) -> Option<Entity> {
        let Some((file, scope)) = scope_of(parent) else { return self.resolver.layout_member(parent, name) };
        let name = match parent {
            Entity::File(_) => self.resolver.name_before_export(file, name).unwrap_or(name),
            Entity::Definition(_) | Entity::Package(_) => name,
        };

        let is_kept_inside = self.is_bound_only_inside(file, scope, name);
        match if is_kept_inside { NameLookup::Unbound } else { self.look_up(file, scope, name) } {
            NameLookup::Resolved(member) => return Some(member),
            // A named import hides what glob imports bring in.
            NameLookup::External(_) => return self.resolver.layout_member(parent, name),
            NameLookup::Unbound => {}
        }
        self.search_globs(file, scope, View::Outside, name, visited)
            .or_else(|| self.resolver.layout_member(parent, name))
    }

    /// Whether all that binds a name in a scope is an import that the scope does not pass on.
    fn is_bound_only_inside(&self, file: FileId, scope: BindingScope, name: &str) -> bool {
        let Some(binding) = self.scopes.table(file).get(scope, name) else { return false };
        binding.definition().is_none() && binding.import().is_some_and(|import| !self.passes_on(file, import))
    }

    pub(super) fn passes_on(&self, file: FileId, import: ImportId) -> bool {
        self.resolver.passes_on(file, &self.scopes.index.outline(file).imports[import.index()])
    }

    /// What the first of a scope's glob imports to have this name brings in under it.
    fn search_globs(
        &self,
        file: FileId,
        scope: BindingScope,
        view: View,
        name: &str,
        visited: &mut FxHashSet<Entity>,
    ) -> Option<Entity> {
        let table = self.scopes.table(file);
        let all_globs = table.globs(scope);
        if all_globs.is_empty() {
            return None;
        }
        // For the whole tree, a long list is narrowed by an index of it. To make that would parse all of its modules, so
        // a task asks the word index which modules to pass over.
        let mut candidates = None;
        let mut mentioning = None;
        match self.scopes.reach {
            Reach::WholeTree if is_long(all_globs) => candidates = candidate_globs(*self, file, scope, name),
            Reach::WholeTree => {}
            Reach::OnDemand(names) => mentioning = Some(names.files_with(self.scopes.index, name, Evidence::Mention)),
        }
        for &glob in candidates.as_deref().unwrap_or(all_globs) {
            if visited.len() == MOST_GLOBBED_MODULES {
                return None;
            }
            let is_hidden = table.hides(&self.scopes.index.outline(file).imports[glob.index()], name);
            if is_hidden || (view == View::Outside && !self.passes_on(file, glob)) {
                continue;
            }
            let Some(module) = self.import_target(file, glob).item else { continue };
            if mentioning.as_ref().is_some_and(|mentioning| self.surely_lacks(module, name, mentioning)) {
                continue;
            }
            if visited.insert(module)
                && let Some(member) = self.search_members(module, name, visited)
                && self.resolver.is_exported_to_globs(module, name)
            {
                return Some(member);
            }
        }
        None
    }

    /// Whether a module can be seen to lack a member without parsing it, given the files that mention the name.
    fn surely_lacks(&self, module: Entity, name: &str, mentioning: &[FileId]) -> bool {
        let Entity::File(file) = module else { return false };
        mentioning.binary_search(&file).is_err()
            && !self.scopes.index.file(file).survey.may_have_glob_import
            && self.resolver.layout_member(module, name).is_none()
    }

    /// Looks a name up among the definitions and the named imports of one scope.
    fn look_up(&self, file: FileId, scope: BindingScope, name: &str) -> NameLookup {
        let Some(binding) = self.scopes.table(file).get(scope, name) else { return NameLookup::Unbound };
        let definition = binding.definition().map(|local| DefinitionId { file, local });

        // A definition goes before an import of the same name, unless it is a variable. Such a variable is the import's
        // fallback, or is what the result of `require` was assigned to.
        if let Some(id) = definition
            && self.scopes.index.definition(id).kind != Kind::Variable
        {
            return NameLookup::Resolved(Entity::Definition(id));
        }
        if let Some(import) = binding.import()
            && let Some(imported) = self.bound_by_import(file, import)
        {
            return NameLookup::Resolved(imported);
        }
        match (definition, binding.import()) {
            (Some(variable), _) => NameLookup::Resolved(Entity::Definition(variable)),
            (None, Some(import)) => NameLookup::External(import),
            (None, None) => NameLookup::Unbound,
        }
    }

    fn bound_by_import(&self, file: FileId, import: ImportId) -> Option<Entity> {
        let item = self.import_target(file, import).item?;
        self.resolver.bound_entity(file, &self.scopes.index.outline(file).imports[import.index()], item)
    }
}
