//! Follows one import to the module and the item that it names.

use super::NameSearch;
use super::table::ImportId;
use crate::base::id::{FileId, Id};
use crate::index::resolve::{Entity, RouteEnd, names_in};
use crate::syntax::Import;

/// What an import resolves to. Each part is `None` if it is not found in the tree.
#[derive(Clone, Copy, Default)]
pub(in crate::index) struct ImportTarget {
    pub module: Option<Entity>,
    /// The imported member of that module, or the module itself if the import names no member.
    pub item: Option<Entity>,
}

pub(super) fn resolve_import(search: NameSearch<'_, '_>, file: FileId, id: ImportId) -> ImportTarget {
    let outline = search.scopes.index.outline(file);
    let import = &outline.imports[id.index()];
    follow_route(search, file, import, outline.str(import.name)).unwrap_or_default()
}

/// The resolver goes as far as the project's layout tells, and the rest of the way is by name.
fn follow_route(search: NameSearch<'_, '_>, file: FileId, import: &Import, name: &str) -> Option<ImportTarget> {
    // A line such as `package a` is listed as an import only so that each part of a split file repeats it.
    if import.module.is_empty() && name.is_empty() {
        return None;
    }
    let resolver = search.resolver;
    let route = resolver.locate_module(file, import)?;
    let mut module = route.start;
    for step in names_in(route.rest) {
        // In the middle of a path, a submodule goes before a function or a value with the same name.
        module = resolver.layout_member(module, step).or_else(|| search.member(module, step))?;
    }
    let module = resolver.choose_definition(file, module).unwrap_or(module);

    if route.end == RouteEnd::Module || name.is_empty() {
        return Some(ImportTarget { module: Some(module), item: Some(module) });
    }
    let item = search.member(module, name).map(|member| resolver.choose_definition(file, member).unwrap_or(member));
    Some(ImportTarget { module: Some(module), item })
}
