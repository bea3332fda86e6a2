//! Name resolution that is the same in every language: looks a name up in a file or a definition, and follows imports
//! to the definition that it means.
//!
//! Each file has a `table` of the names that it binds, and each of its `imports` has a target. Both are worked out when
//! they are first needed, and remembered. A `search` looks for a name among the definitions and imports of a scope, then
//! in the modules of the scope's `globs`, and last in the project's layout, which the language's resolver knows.

mod globs;
mod imports;
mod search;
mod table;

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use self::globs::GlobIndex;
pub(super) use self::imports::ImportTarget;
pub(super) use self::search::{NameLookup, NameSearch};
pub(super) use self::table::ImportId;
use self::table::{BindingScope, BindingTable};
use crate::base::id::{FileId, Id, with_ids};
use crate::index::FileSet;
use crate::index::parallel::PerFile;
use crate::index::resolve::{Entity, Reach, Resolvers};
use crate::index::types::MemberTables;

/// How many imports one search may pass through. It bounds a chain of re-exports, and ends a cycle of them.
const MOST_HOPS: usize = 12;
/// How many modules one lookup may search through glob imports.
const MOST_GLOBBED_MODULES: usize = 512;

/// The names that the files of a tree bind.
pub(super) struct Scopes<'a> {
    index: &'a FileSet,
    reach: Reach<'a>,
    resolvers: Resolvers<'a>,
    tables: PerFile<BindingTable>,
    pub members: MemberTables<'a>,
    /// For each number of hops that a search may have left, from 1 up, what it finds a file's imports to be.
    ///
    /// An import may name something that its module only re-exports, so one target can depend on another, and even on
    /// itself. But it is worked out by a search with one hop less. So no value here ever needs itself, and none depends
    /// on where the search began that first asked for it.
    imports: PerFile<[OnceLock<ResolvedImports>; MOST_HOPS]>,
}

struct ResolvedImports {
    /// One for each import of the outline.
    targets: Vec<OnceLock<ImportTarget>>,
    /// One for each scope that has a long list of globs.
    glob_indexes: OnceLock<FxHashMap<BindingScope, GlobIndex>>,
}

impl<'a> Scopes<'a> {
    pub fn new(index: &'a FileSet, reach: Reach<'a>) -> Self {
        Self {
            index,
            reach,
            resolvers: Resolvers::new(index, reach),
            tables: PerFile::new(index.file_count()),
            members: MemberTables::new(index, reach),
            imports: PerFile::new(index.file_count()),
        }
    }

    /// A search by the rules of a file's language, if it is in a known one.
    pub fn search_from(&self, file: FileId) -> Option<NameSearch<'_, 'a>> {
        Some(NameSearch { scopes: self, resolver: self.resolvers.of(file)?, hops_left: MOST_HOPS })
    }

    fn table(&self, file: FileId) -> &BindingTable {
        self.tables.get_or_make(file, || self.make_table(file))
    }

    fn make_table(&self, file: FileId) -> BindingTable {
        // A file in no known language has no imports, and binds no names.
        let Some(resolver) = self.resolvers.of(file) else { return BindingTable::default() };
        let outline = self.index.outline(file);
        let mut table = BindingTable::new(outline);
        // Go's `import "example.com/go-yaml"` binds the name that the package declares, unless it gives an alias. The
        // binding in the outline is the end of the path if there is no alias.
        for (id, import) in with_ids::<ImportId, _>(&outline.imports) {
            if let Some(name) = resolver.declared_name(file, import)
                && outline.str(import.module).contains(outline.str(import.binding))
            {
                table.bind_import(BindingScope::TOP_LEVEL, name, id);
            }
        }
        table
    }

    fn import_target(&self, file: FileId, import: ImportId, hops_left: usize) -> ImportTarget {
        let (Some(resolver), Some(imports)) = (self.resolvers.of(file), self.imports_of(file, hops_left)) else {
            return ImportTarget::default();
        };
        let search = NameSearch { scopes: self, resolver, hops_left: hops_left - 1 };
        *imports.targets[import.index()].get_or_init(|| imports::resolve_import(search, file, import))
    }

    /// It gives nothing to a search that has no hop left.
    fn imports_of(&self, file: FileId, hops_left: usize) -> Option<&ResolvedImports> {
        let by_hops = self.imports.get_or_make(file, Default::default);
        Some(by_hops[hops_left.checked_sub(1)?].get_or_init(|| ResolvedImports {
            targets: vec![OnceLock::new(); self.index.outline(file).imports.len()],
            glob_indexes: OnceLock::new(),
        }))
    }
}

/// The file and the scope that bind an entity's members. A package has none.
fn scope_of(entity: Entity) -> Option<(FileId, BindingScope)> {
    match entity {
        Entity::File(file) => Some((file, BindingScope::TOP_LEVEL)),
        Entity::Definition(id) => Some((id.file, BindingScope::inside(id.local))),
        Entity::Package(_) => None,
    }
}
