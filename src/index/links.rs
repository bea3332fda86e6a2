//! For each file, the definitions that its names mean and the files that it depends on.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::graph::EdgeKind;
use super::resolve::{Place, Resolver, Resolvers};
use super::scopes::Scopes;
use super::{DefinitionId, FileId, Index};
use crate::outline::Span;

#[derive(Default)]
pub(crate) struct FileLinks {
    /// By symbol.
    meanings: Vec<Option<DefinitionId>>,
    /// By import: the file that it depends on, and the definition that it names.
    pub imports: Vec<(Option<FileId>, Option<DefinitionId>)>,
    /// Sorted by file. The weight is the number of names.
    pub edges: Vec<(FileId, EdgeKind, u32)>,
}

pub(crate) struct Links(Vec<FileLinks>);

impl Links {
    pub(super) fn new(index: &Index) -> Self {
        let resolvers = Resolvers::new(index);
        let scopes = Scopes::new(index, &resolvers);
        let link = |file| resolvers.of(file).map(|resolver| link(index, &scopes, resolver, file)).unwrap_or_default();
        Self(index.ids().into_par_iter().map(link).collect())
    }

    pub fn of(&self, file: FileId) -> &FileLinks {
        &self.0[file as usize]
    }

    /// The definition that one of a file's symbols means.
    pub fn meaning(&self, file: FileId, symbol: u32) -> Option<DefinitionId> {
        *self.of(file).meanings.get(symbol as usize)?
    }

    /// The definitions that these lines use, once for each definition or statement that does.
    pub fn used_by<'a>(
        &'a self,
        index: &'a Index,
        file: FileId,
        lines: Span,
    ) -> impl Iterator<Item = DefinitionId> + 'a {
        index.outline(file).mentions(lines).filter_map(move |symbol| self.meaning(file, symbol))
    }
}

fn link(index: &Index, scopes: &Scopes<'_>, resolver: &dyn Resolver, file: FileId) -> FileLinks {
    let outline = index.outline(file);
    let mut edges: FxHashMap<FileId, (EdgeKind, u32)> = FxHashMap::default();
    let mut add_edge = |to: FileId, kind: EdgeKind| {
        let (known, weight) = edges.entry(to).or_insert((kind, 0));
        (*known, *weight) = (kind.min(*known), *weight + 1);
    };

    let mut imports = Vec::with_capacity(outline.imports.len());
    for (import, target) in outline.imports.iter().zip(&scopes.targets[file as usize]) {
        let to = target.module.and_then(|module| resolver.dependency(outline.str(import.name), module, target.item));
        to.into_iter().for_each(|to| add_edge(to, EdgeKind::Import));
        imports.push((to, target.item.and_then(Place::definition)));
    }

    // Each symbol's place, and the kind of edge that reaching a definition through it makes.
    let mut places: Vec<Option<(Place, Option<EdgeKind>)>> = Vec::with_capacity(outline.symbols.len());
    let selves = outline.language().map_or(&[][..], |language| &language.rules().selves);
    for symbol in &outline.symbols {
        let name = outline.str(symbol.name);
        let through_package = |place| {
            matches!(place, Place::Package(_)).then_some(EdgeKind::Import).filter(|_| resolver.imports_packages())
        };
        let found = match symbol.qualifier() {
            Some(qualifier) => match places[qualifier as usize] {
                Some((place, kind)) => scopes.member(resolver, place, name).map(|member| (member, kind)),
                None => {
                    let qualifier = outline.symbols[qualifier as usize];
                    let is_self = qualifier.is_bare() && selves.iter().any(|own| own == outline.str(qualifier.name));
                    is_self.then(|| scopes.own_member(file, name)).flatten().map(|member| (member, None))
                }
            },
            None if symbol.is_bare() => match scopes.bound(resolver, file, name) {
                Some(bound) => bound.map(|place| (place, through_package(place))),
                None => (resolver.unimported(file, name).map(|place| (place, Some(EdgeKind::Name)))).or_else(|| {
                    Some((
                        scopes.globbed(resolver, file, name)?,
                        resolver.imports_packages().then_some(EdgeKind::Import),
                    ))
                }),
            },
            None => None,
        };
        if let Some((Place::Definition(definition), Some(kind))) = found {
            add_edge(definition.file, kind);
        }
        places.push(found);
    }

    let mut edges: Vec<_> =
        edges.into_iter().filter(|(to, _)| *to != file).map(|(to, (kind, weight))| (to, kind, weight)).collect();
    edges.sort_unstable();
    FileLinks {
        meanings: places.iter().map(|found| found.and_then(|(place, _)| place.definition())).collect(),
        imports,
        edges,
    }
}
