//! The result of name resolution: for each file, the definitions that its names mean and the files that it depends on.
//!
//! The work has three steps. `resolve` learns the project's layout, `scopes` follows imports, and then each file is
//! linked by itself: `symbols` resolves the names in its code, and `edges` counts what they lead to.
//!
//! The same code links a whole tree at once, or only what a task asks about. The two differ only in how a definition is
//! found in a file that no import names: see [`Reach`].

mod edges;
mod symbols;

use std::sync::Arc;

use rayon::prelude::*;
use self_cell::self_cell;

use self::edges::{EdgeCounts, FileEdge};
use self::symbols::{ResolvedSymbol, SymbolResolution};
use crate::base::error::Result;
use crate::base::id::{DefinitionId, FileId, Id, SymbolId};
use crate::index::parallel::PerFile;
use crate::index::resolve::{Entity, Reach, Resolver};
use crate::index::scopes::{ImportId, ImportTarget, Scopes};
use crate::index::{EdgeKind, FileSet};

/// The links of the files of a tree. Any number of threads may ask for them at once.
pub(crate) struct Links(LinkSource);

enum LinkSource {
    /// By file. The scopes that they were worked out with are gone, since those take much memory.
    WholeTree(Vec<FileLinks>),
    OnDemand {
        scopes: ScopesOfFiles,
        by_file: PerFile<FileLinks>,
    },
}

self_cell!(
    /// Scopes, together with the files that they borrow from.
    struct ScopesOfFiles {
        owner: Arc<FileSet>,
        #[not_covariant]
        dependent: Scopes,
    }
);

#[derive(Default)]
pub(crate) struct FileLinks {
    /// For each symbol, the definition that it means.
    meanings: Vec<Option<DefinitionId>>,
    /// One for each import of the outline.
    pub imports: Vec<LinkedImport>,
    /// One for each other file that this one depends on, in order.
    pub edges: Vec<FileEdge>,
}

/// What an import leads to inside the tree.
pub(crate) struct LinkedImport {
    /// The file that the importer depends on because of it.
    pub dependency: Option<FileId>,
    /// The definition that it names.
    pub definition: Option<DefinitionId>,
}

impl Links {
    pub(super) fn on_demand(files: Arc<FileSet>) -> Result<Self> {
        let by_file = PerFile::new(files.file_count());
        let scopes = ScopesOfFiles::try_new(files, |files| {
            files.names().map(|names| Scopes::new(files, Reach::OnDemand(names)))
        })?;
        Ok(Self(LinkSource::OnDemand { scopes, by_file }))
    }

    /// Every outline should be loaded already.
    pub(super) fn of_whole_tree(files: &FileSet) -> Result<Self> {
        let scopes = Scopes::new(files, Reach::WholeTree);
        let link = |file| files.check_not_cancelled().map(|()| link_file(files, &scopes, file));
        Ok(Self(LinkSource::WholeTree(files.par_file_ids().map(link).collect::<Result<_>>()?)))
    }

    /// All of a file's links. For a task, this may parse every file that it depends on.
    pub fn of(&self, file: FileId) -> &FileLinks {
        match &self.0 {
            LinkSource::WholeTree(by_file) => &by_file[file.index()],
            LinkSource::OnDemand { scopes, by_file } => {
                by_file.get_or_make(file, || scopes.with_dependent(|files, scopes| link_file(files, scopes, file)))
            }
        }
    }

    /// The definition that one of a file's symbols means. For a task, only that symbol is resolved.
    pub fn definition_of(&self, file: FileId, symbol: SymbolId) -> Option<DefinitionId> {
        if let LinkSource::OnDemand { scopes, by_file } = &self.0
            && by_file.get(file).is_none()
        {
            return scopes.with_dependent(|files, scopes| {
                SymbolResolution::new(files, scopes.search_from(file)?, file)?.resolve_one(symbol)?.entity.definition()
            });
        }
        *self.of(file).meanings.get(symbol.index())?
    }
}

/// The order of the steps matters, because some of them ask which edges the file already has.
fn link_file(index: &FileSet, scopes: &Scopes<'_>, file: FileId) -> FileLinks {
    let Some(search) = scopes.search_from(file) else { return FileLinks::default() };
    let Some(resolution) = SymbolResolution::new(index, search, file) else { return FileLinks::default() };
    let resolver = search.resolver;
    let outline = index.outline(file);
    let targets: Vec<ImportTarget> =
        ImportId::all(outline.imports.len()).map(|id| search.import_target(file, id)).collect();
    let mut edges = EdgeCounts::default();

    let mut imports = Vec::with_capacity(targets.len());
    for (import, target) in outline.imports.iter().zip(&targets) {
        let name = outline.str(import.name);
        let dependency = target.module.and_then(|module| resolver.dependency_of_import(name, module, target.item));
        if let Some(dependency) = dependency {
            edges.add(dependency, EdgeKind::Import);
        }
        imports.push(LinkedImport { dependency, definition: target.item.and_then(Entity::definition) });
    }

    let symbols = resolution.resolve_all();
    let mut meanings = Vec::with_capacity(symbols.len());
    for symbol in symbols {
        if let Some(symbol) = symbol {
            add_edge_of_symbol(&mut edges, resolver, symbol);
        }
        meanings.push(symbol.and_then(|symbol| symbol.entity.definition()));
    }

    add_edges_to_unused_packages(&mut edges, resolver, &targets);
    add_edges_to_bodies(&mut edges, index, resolver, file);
    FileLinks { meanings, imports, edges: edges.into_sorted_without(file) }
}

/// A use that would make no edge by itself still adds weight to an edge that is already there.
fn add_edge_of_symbol(edges: &mut EdgeCounts, resolver: &dyn Resolver, symbol: ResolvedSymbol) {
    let Entity::Definition(definition) = symbol.entity else { return };
    let Some(kind) = symbol.edge_kind else { return };
    if resolver.use_makes_edge(definition) || edges.leads_to(definition.file) {
        edges.add(definition.file, kind);
    }
}

/// A file depends on a package that it imports even if it uses no name from it, as with Go's `import _ "driver"`.
fn add_edges_to_unused_packages(edges: &mut EdgeCounts, resolver: &dyn Resolver, targets: &[ImportTarget]) {
    for target in targets {
        let Some(package) = target.module else { continue };
        let files = resolver.package_files(package);
        let is_used = files.iter().any(|&file| edges.leads_to(file));
        if !is_used && let Some(&first) = files.first() {
            edges.add(first, EdgeKind::Import);
        }
    }
}

/// A header depends on the sources that hold the bodies of the functions that it declares.
fn add_edges_to_bodies(edges: &mut EdgeCounts, index: &FileSet, resolver: &dyn Resolver, file: FileId) {
    for (local, definition) in index.outline(file).definitions_with_ids() {
        if definition.is_declaration()
            && let Some(body) = resolver.choose_definition(file, Entity::Definition(DefinitionId { file, local }))
            && let Some(source) = body.file()
        {
            edges.add(source, EdgeKind::Name);
        }
    }
}
