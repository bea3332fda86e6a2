//! Narrows a search through a long list of glob imports to the few that can bring in the name.
//!
//! A package's `__init__.py` or `lib.rs` may glob-import thousands of modules, and to ask each of them for every name
//! would take quadratic time. So each long list gets an inverted index of which modules have a name, and records through
//! which of its globs each module is reached. Short lists, which nearly all are, have no index.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::table::{BindingScope, ImportId};
use super::{MOST_GLOBBED_MODULES, NameSearch, scope_of};
use crate::base::id::{DefinitionId, FileId, LocalId};
use crate::index::FileSet;
use crate::index::resolve::Entity;
use crate::syntax::Kind;

/// A list of at least this many globs is long.
const FEWEST_INDEXED_GLOBS: usize = 32;
/// A name that more modules have than this is found sooner by asking the globs in turn.
const MOST_MODULES_WITH_A_NAME: usize = 64;

/// The index of one long list.
#[derive(Default)]
pub(super) struct GlobIndex {
    /// For each module, the first glob that reaches it at any depth, and the glob that names it if that is another.
    globs_by_module: FxHashMap<Entity, Vec<ImportId>>,
    /// The globs that may bring in any name, since they reach another long list or names that cannot be listed.
    always_searched: Vec<ImportId>,
    /// By the hash of a name, the modules that have a member with it.
    modules_by_name: FxHashMap<u64, Vec<Entity>>,
}

pub(super) fn is_long(globs: &[ImportId]) -> bool {
    globs.len() >= FEWEST_INDEXED_GLOBS
}

/// Those of a long list's globs that may bring in a name, in order. It is `None` if they must all be searched.
pub(super) fn candidate_globs(
    search: NameSearch<'_, '_>,
    file: FileId,
    scope: BindingScope,
    name: &str,
) -> Option<Vec<ImportId>> {
    let Some(imports) = search.scopes.imports_of(file, search.hops_left) else { return Some(Vec::new()) };
    let indexes = imports.glob_indexes.get_or_init(|| {
        let long_lists = search.scopes.table(file).glob_lists().filter(|(_, globs)| is_long(globs));
        long_lists.map(|(scope, globs)| (scope, GlobIndex::new(search, file, globs))).collect()
    });
    indexes.get(&scope)?.candidates(name)
}

impl GlobIndex {
    fn new(search: NameSearch<'_, '_>, file: FileId, globs: &[ImportId]) -> Self {
        let mut index = Self::default();
        let mut named_modules = FxHashSet::default();
        for &glob in globs {
            let Some(module) = search.import_target(file, glob).item else { continue };
            if !named_modules.insert(module) {
                continue;
            }
            if let Some(earlier_globs) = index.globs_by_module.get_mut(&module) {
                earlier_globs.push(glob);
            } else if !index.add_reached_modules(search, glob, module) {
                index.always_searched.push(glob);
            }
        }
        let files: FxHashSet<FileId> = index.globs_by_module.keys().filter_map(|module| module.file()).collect();
        for file in files {
            index.add_names_bound_in(search.scopes.index, file);
        }
        index
    }

    fn candidates(&self, name: &str) -> Option<Vec<ImportId>> {
        let modules = self.modules_by_name.get(&hash_name(name)).map(Vec::as_slice).unwrap_or_default();
        if modules.len() > MOST_MODULES_WITH_A_NAME || self.always_searched.len() > MOST_GLOBBED_MODULES {
            return None;
        }
        let mut candidates = self.always_searched.clone();
        for module in modules {
            candidates.extend(&self.globs_by_module[module]);
        }
        candidates.sort_unstable();
        candidates.dedup();
        Some(candidates)
    }

    /// Records the modules that a glob is the first to reach. Says whether the index has all of their names.
    fn add_reached_modules(&mut self, search: NameSearch<'_, '_>, glob: ImportId, start: Entity) -> bool {
        let reached_before = self.globs_by_module.len();
        let mut has_all_names = true;
        let mut stack = vec![start];
        while let Some(module) = stack.pop() {
            if self.globs_by_module.contains_key(&module) {
                continue;
            }
            if self.globs_by_module.len() - reached_before == MOST_GLOBBED_MODULES {
                return false;
            }
            self.globs_by_module.insert(module, vec![glob]);
            has_all_names &= self.add_unbound_names(search, module);

            let Some((file, scope)) = scope_of(module) else { continue };
            let mut inner_globs = search.scopes.table(file).globs(scope).to_vec();
            inner_globs.retain(|&inner| search.passes_on(file, inner));
            // Another long list has an index of its own. To copy that into each list that reaches it would be quadratic.
            if is_long(&inner_globs) {
                has_all_names = false;
                continue;
            }
            stack.extend(inner_globs.iter().filter_map(|&inner| search.import_target(file, inner).item));
        }
        has_all_names
    }

    /// Adds the members that a module has by the project's layout. Says whether all of its members can be listed.
    fn add_unbound_names(&mut self, search: NameSearch<'_, '_>, module: Entity) -> bool {
        if is_other_than_module(search.scopes.index, module) {
            return false;
        }
        let Some(names) = search.resolver.unbound_member_names(module) else { return false };
        for name in names {
            self.add_name(module, name);
        }
        true
    }

    /// Adds the names that a file defines or imports in any of the modules that the list reaches.
    fn add_names_bound_in(&mut self, index: &FileSet, file: FileId) {
        let outline = index.outline(file);
        for definition in &outline.definitions {
            self.add_bound_name(file, definition.parent, outline.str(definition.name));
        }
        for import in &outline.imports {
            self.add_bound_name(file, import.scope, outline.str(import.binding));
        }
    }

    fn add_bound_name(&mut self, file: FileId, parent: Option<LocalId>, name: &str) {
        let module = match parent {
            Some(local) => Entity::Definition(DefinitionId { file, local }),
            None => Entity::File(file),
        };
        if self.globs_by_module.contains_key(&module) {
            self.add_name(module, name);
        }
    }

    fn add_name(&mut self, module: Entity, name: &str) {
        let modules = self.modules_by_name.entry(hash_name(name)).or_default();
        if modules.last() != Some(&module) {
            modules.push(module);
        }
    }
}

/// A glob can name a type, as in `use Colour::*`, and a type's members may be written outside it.
fn is_other_than_module(index: &FileSet, entity: Entity) -> bool {
    entity.definition().is_some_and(|id| index.definition(id).kind != Kind::Module)
}

fn hash_name(name: &str) -> u64 {
    FxBuildHasher.hash_one(name)
}
