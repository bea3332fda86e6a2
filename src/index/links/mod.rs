//! The result of name resolution: for each file, the definitions that its names mean and the files that it depends on.
//!
//! The work has three steps. `resolve` learns the project's layout, `scopes` follows imports, and then each file is
//! linked by itself: `types` resolves the names in its code, and `edges` counts what they lead to.
//!
//! The same code links a whole tree at once, or only what a task asks about. The two differ only in how a definition is
//! found in a file that no import names: see [`Reach`].

mod edges;

use std::sync::Arc;

use rayon::prelude::*;
use self_cell::self_cell;

use self::edges::{EdgeCounts, FileEdge};
use crate::base::error::Result;
use crate::base::id::{DefinitionId, FileId, Id, SymbolId};
use crate::index::parallel::PerFile;
use crate::index::resolve::{Entity, Reach, Resolver};
use crate::index::scopes::{ImportId, ImportTarget, Scopes};
use crate::index::types::{Inference, Meaning};
use crate::index::{EdgeKind, FileSet};
use crate::syntax::{Kind, Symbol};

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
    /// The definitions that its imports name.
    pub imported: Vec<DefinitionId>,
    /// One for each other file that this one depends on, in order.
    pub edges: Vec<FileEdge>,
}

/// Which of the members that a file names are linked.
#[derive(Clone, Copy, PartialEq)]
enum Members {
    All,
    /// Only those of a module, a type or `self`.
    OfPaths,
}

impl Links {
    pub(super) fn on_demand(files: Arc<FileSet>) -> Result<Self> {
        let by_file = PerFile::new(files.file_count());
        let scopes = ScopesOfFiles::try_new(files, |files| {
            files.names().map(|names| Scopes::new(files, Reach::OnDemand(names)))
        })?;
        Ok(Self(LinkSource::OnDemand { scopes, by_file }))
    }

    /// The outline of every file of code should be loaded already.
    pub(super) fn of_whole_tree(files: &FileSet) -> Result<Self> {
        let scopes = Scopes::new(files, Reach::WholeTree);
        let link = |file| files.check_not_cancelled().map(|()| link_file(files, &scopes, file, Members::All));
        Ok(Self(LinkSource::WholeTree(files.par_file_ids().map(link).collect::<Result<_>>()?)))
    }

    /// A file's links. For a task, this may parse every file that it imports. It then leaves out the members of values,
    /// whose types would lead to many more files.
    pub fn of(&self, file: FileId) -> &FileLinks {
        match &self.0 {
            LinkSource::WholeTree(by_file) => &by_file[file.index()],
            LinkSource::OnDemand { scopes, by_file } => by_file.get_or_make(file, || {
                scopes.with_dependent(|files, scopes| link_file(files, scopes, file, Members::OfPaths))
            }),
        }
    }

    /// The definition that one of a file's symbols means. For a task, only that symbol is resolved.
    pub fn definition_of(&self, file: FileId, symbol: SymbolId) -> Option<DefinitionId> {
        match &self.0 {
            LinkSource::WholeTree(by_file) => *by_file[file.index()].meanings.get(symbol.index())?,
            LinkSource::OnDemand { scopes, .. } => scopes.with_dependent(|files, scopes| {
                Inference::new(files, scopes, file)?.referents_of(file, symbol).definition()
            }),
        }
    }

    /// Gives the scopes of a task's links to some work. Those of a whole tree have none.
    pub(super) fn with_scopes<T>(&self, work: impl FnOnce(&Scopes<'_>) -> T) -> T {
        let LinkSource::OnDemand { scopes, .. } = &self.0 else { unreachable!("only a task's links are asked") };
        scopes.with_dependent(|_, scopes| work(scopes))
    }
}

/// The order of the steps matters, because some of them ask which edges the file already has.
fn link_file(index: &FileSet, scopes: &Scopes<'_>, file: FileId, members: Members) -> FileLinks {
    let Some(search) = scopes.search_from(file) else { return FileLinks::default() };
    let Some(mut inference) = Inference::new(index, scopes, file) else { return FileLinks::default() };
    let resolver = search.resolver;
    let outline = index.outline(file);
    let targets: Vec<ImportTarget> =
        ImportId::all(outline.imports.len()).map(|id| search.import_target(file, id)).collect();
    let mut edges = EdgeCounts::default();

    let mut imported = Vec::new();
    for (import, target) in outline.imports.iter().zip(&targets) {
        let name = outline.str(import.name);
        let dependency = target.module.and_then(|module| resolver.dependency_of_import(name, module, target.item));
        if let Some(dependency) = dependency {
            edges.add(dependency, EdgeKind::Import);
        }
        for &alternative in resolver.alternative_modules(file, import) {
            edges.add(alternative, EdgeKind::Import);
        }
        imported.extend(target.item.and_then(Entity::definition));
    }

    let mut meanings = Vec::with_capacity(outline.symbols.len());
    // For each symbol, whether its members are linked.
    let mut leads_on = Vec::with_capacity(outline.symbols.len());
    for id in outline.symbol_ids() {
        let is_linked = match outline.symbol(id) {
            Symbol::Member { of, .. } => members == Members::All || leads_on[of.index()],
            symbol => symbol.name().is_some(),
        };
        if !is_linked {
            meanings.push(None);
            leads_on.push(matches!(outline.symbol(id), Symbol::This(_)));
            continue;
        }
        let meaning = inference.referents_of(file, id);
        add_edge_of_symbol(&mut edges, resolver, &meaning);
        let definition = meaning.definition();
        let is_scope = |id| !matches!(index.definition(id).kind, Kind::Function | Kind::Variable);
        meanings.push(definition);
        leads_on.push(meaning.is_module() || definition.is_some_and(is_scope));
    }

    add_edges_to_unused_packages(&mut edges, resolver, &targets);
    add_edges_to_bodies(&mut edges, index, resolver, file);
    FileLinks { meanings, imported, edges: edges.into_sorted_without(file) }
}

/// A use that would make no edge by itself still adds weight to an edge that is already there.
fn add_edge_of_symbol(edges: &mut EdgeCounts, resolver: &dyn Resolver, meaning: &Meaning<'_>) {
    let (Some(definition), Some(kind)) = (meaning.definition(), meaning.edge_kind) else { return };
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
