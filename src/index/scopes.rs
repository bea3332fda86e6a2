//! Looks names up: in a file, in a definition, and through imports to the definition that they mean.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::resolve::{Place, Resolver, Resolvers, Route};
use super::{DefinitionId, FileId, Index};
use crate::outline::{Kind, Outline};

/// Each round follows one more re-export, for all imports at once.
const MOST_ROUNDS: usize = 12;
/// How many modules one lookup may search through `*` imports.
const MOST_GLOBBED: usize = 64;

const TOP: u32 = u32::MAX;
/// The members of all of a file's types, for `self.name`.
const ANY_TYPE: u32 = u32::MAX - 1;
/// What the file's functions import and its inner modules define.
const ANY_INNER: u32 = u32::MAX - 2;
const AMBIGUOUS: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Binding {
    definition: Option<u32>,
    import: Option<u32>,
}

#[derive(Default)]
struct Table<'a> {
    bindings: FxHashMap<(u32, &'a str), Binding>,
    /// The scope and position of each `*` import.
    globs: Vec<(u32, u32)>,
}

/// What an import points at.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Target {
    pub module: Option<Place>,
    /// The name inside that module, or the module itself if the import has no name.
    pub item: Option<Place>,
}

pub(super) struct Scopes<'a> {
    index: &'a Index,
    resolvers: &'a Resolvers<'a>,
    tables: Vec<Table<'a>>,
    pub targets: Vec<Vec<Target>>,
}

impl<'a> Scopes<'a> {
    pub fn new(index: &'a Index, resolvers: &'a Resolvers<'a>) -> Self {
        let (tables, routes): (Vec<_>, Vec<Vec<Option<Route<'a>>>>) = (index.ids().into_par_iter())
            .map(|file| {
                let (outline, resolver) = (index.outline(file), resolvers.of(file));
                let table = resolver.map(|_| Table::new(outline)).unwrap_or_default();
                (table, outline.imports.iter().map(|import| resolver?.locate(file, import)).collect())
            })
            .unzip();
        let targets = routes.iter().map(|routes| vec![Target::default(); routes.len()]).collect();
        let mut scopes = Self { index, resolvers, tables, targets };
        for _ in 0..MOST_ROUNDS {
            let targets: Vec<Vec<Target>> = (routes.par_iter().zip(index.ids()))
                .map(|(routes, file)| {
                    routes
                        .iter()
                        .zip(0..)
                        .map(|(route, at)| route.and_then(|route| scopes.follow(file, at, route)).unwrap_or_default())
                        .collect()
                })
                .collect();
            if std::mem::replace(&mut scopes.targets, targets) == scopes.targets {
                break;
            }
        }
        scopes
    }

    fn follow(&self, file: FileId, import: usize, route: Route<'_>) -> Option<Target> {
        let (outline, resolver) = (self.index.outline(file), self.resolvers.of(file)?);
        let mut segments = route.rest.split(['.', ':', '\\']).filter(|segment| !segment.is_empty());
        let module = segments.try_fold(route.start, |place, segment| {
            resolver.member(place, segment).or_else(|| self.member(resolver, place, segment))
        })?;
        let name = route.name.unwrap_or(outline.str(outline.imports[import].name));
        Some(Target {
            module: Some(module),
            item: if name.is_empty() { Some(module) } else { self.member(resolver, module, name) },
        })
    }

    /// What `place.name` is.
    pub fn member(&self, resolver: &dyn Resolver, place: Place, name: &str) -> Option<Place> {
        self.search(resolver, place, name, &mut Vec::new())
    }

    /// What a bare name is in a file, by the file's own definitions and imports.
    pub fn bound(&self, resolver: &dyn Resolver, file: FileId, name: &str) -> Option<Option<Place>> {
        [TOP, ANY_INNER].into_iter().find_map(|scope| self.binding(resolver, file, scope, name))
    }

    /// What a bare name is by the file's `*` imports.
    pub fn globbed(&self, resolver: &dyn Resolver, file: FileId, name: &str) -> Option<Place> {
        self.through_globs(resolver, file, None, name, &mut Vec::new())
    }

    /// The only member with this name among a file's types.
    pub fn own_member(&self, file: FileId, name: &str) -> Option<Place> {
        let at =
            self.tables[file as usize].bindings.get(&(ANY_TYPE, name))?.definition.filter(|&at| at != AMBIGUOUS)?;
        Some(Place::Definition(DefinitionId { file, at }))
    }

    fn search(&self, resolver: &dyn Resolver, place: Place, name: &str, searched: &mut Vec<Place>) -> Option<Place> {
        let (file, scope) = match place {
            Place::File(file) => (file, TOP),
            Place::Definition(id) => (id.file, id.at),
            Place::Package(_) => return resolver.member(place, name),
        };
        match self.binding(resolver, file, scope, name) {
            Some(bound) => bound.or_else(|| resolver.member(place, name)),
            None => {
                self.through_globs(resolver, file, Some(scope), name, searched).or_else(|| resolver.member(place, name))
            }
        }
    }

    /// Gives `Some(None)` for a name that is imported from outside the tree.
    fn binding(&self, resolver: &dyn Resolver, file: FileId, scope: u32, name: &str) -> Option<Option<Place>> {
        let binding = self.tables[file as usize].bindings.get(&(scope, name))?;
        let outline = self.index.outline(file);
        let imported = || {
            let at = binding.import? as usize;
            resolver.bound(file, &outline.imports[at], self.targets[file as usize][at].item?)
        };
        Some(match binding.definition {
            // A variable beside an import is its fallback, or is what `require` was assigned to.
            Some(at) if outline.definitions[at as usize].kind == Kind::Variable => {
                imported().or(Some(Place::Definition(DefinitionId { file, at })))
            }
            Some(at) => Some(Place::Definition(DefinitionId { file, at })),
            None => imported(),
        })
    }

    fn through_globs(
        &self,
        resolver: &dyn Resolver,
        file: FileId,
        scope: Option<u32>,
        name: &str,
        searched: &mut Vec<Place>,
    ) -> Option<Place> {
        let globs =
            self.tables[file as usize].globs.iter().filter(|(within, _)| scope.is_none_or(|scope| scope == *within));
        globs.filter_map(|&(_, at)| self.targets[file as usize][at as usize].item).find_map(|module| {
            if searched.len() == MOST_GLOBBED || searched.contains(&module) {
                return None;
            }
            searched.push(module);
            self.search(resolver, module, name, searched).filter(|_| resolver.exports(module, name))
        })
    }
}

impl<'a> Table<'a> {
    fn new(outline: &'a Outline) -> Self {
        let mut table = Self::default();
        table.bindings.reserve(outline.definitions.len() * 2 + outline.imports.len());
        let (bindings, definitions) = (&mut table.bindings, || outline.definitions.iter().zip(0..));
        for (definition, at) in definitions().filter(|(definition, _)| {
            definition.parent.is_none() && definition.owner.is_empty() && definition.kind != Kind::Extension
        }) {
            bindings.entry((TOP, outline.str(definition.name))).or_default().definition.get_or_insert(at);
        }
        for (definition, at) in definitions().filter(|(definition, _)| definition.kind != Kind::Extension) {
            let parent = definition.parent.map(|parent| &outline.definitions[parent as usize]);
            let extended = parent.filter(|parent| parent.kind == Kind::Extension).map(|parent| parent.name);
            let owner = extended.or(Some(definition.owner).filter(|owner| !owner.is_empty()));
            let owner_here = owner.and_then(|owner| bindings.get(&(TOP, outline.str(owner)))?.definition);
            let name = outline.str(definition.name);
            if let Some(scope) = owner_here.or(definition.parent) {
                bindings.entry((scope, name)).or_default().definition.get_or_insert(at);
            }
            if owner.is_some() || parent.is_some_and(|parent| matches!(parent.kind, Kind::Class | Kind::Type)) {
                let only = &mut bindings.entry((ANY_TYPE, name)).or_default().definition;
                *only = Some(if only.is_some() { AMBIGUOUS } else { at });
            } else if parent.is_some_and(|parent| parent.kind == Kind::Module) {
                bindings.entry((ANY_INNER, name)).or_default().definition.get_or_insert(at);
            }
        }
        for (import, at) in outline.imports.iter().zip(0..) {
            let scope = import.scope.unwrap_or(TOP);
            if import.is_glob {
                table.globs.push((scope, at));
            } else if !import.binding.is_empty() {
                for scope in [Some(scope), import.scope.map(|_| ANY_INNER)].into_iter().flatten() {
                    bindings.entry((scope, outline.str(import.binding))).or_default().import.get_or_insert(at);
                }
            }
        }
        table
    }
}
