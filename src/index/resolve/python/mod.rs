//! Resolves Python's imports.
//!
//! A file is a module and a folder is a package, whose own code is in its `__init__.py` if it has one. A relative
//! import starts at the importing file's folder and goes up one folder for each further dot: in `shop/api/views.py`,
//! `from ..cart import Cart` means `shop/cart.py`. An absolute import, such as `import shop.cart`, starts at some
//! folder of `sys.path`. That list is unknown, so `search_path` takes the likeliest folder.

mod modules;
mod search_path;

use rustc_hash::FxHashSet;

use self::modules::PythonModules;
use self::search_path::SearchPath;
use super::{Entity, Resolver, Route};
use crate::base::id::FileId;
use crate::base::paths::folders_above;
use crate::index::FileSet;
use crate::index::parallel::PerFile;
use crate::syntax::Import;

pub(super) struct PythonResolver<'a> {
    index: &'a FileSet,
    search_path: SearchPath<'a>,
    /// The names in each file's `__all__`, which is empty if it has none.
    listed_exports: PerFile<FxHashSet<&'a str>>,
}

impl<'a> PythonResolver<'a> {
    pub fn new(index: &'a FileSet, files: &[FileId]) -> Self {
        let listed_exports = PerFile::new(index.file_count());
        Self { index, search_path: SearchPath::new(index, PythonModules::new(index, files)), listed_exports }
    }

    fn modules(&self) -> &PythonModules<'a> {
        self.search_path.modules()
    }

    /// The module that a file means by a name that starts with one dot or more.
    fn relative_module(&self, file: FileId, written: &str) -> Option<Entity> {
        let dotted_name = written.trim_start_matches('.');
        let dots = written.len() - dotted_name.len();
        let folder = folders_above(self.index.file(file).path()).nth(dots - 1)?;
        self.modules().descend(self.modules().package_of(folder)?, dotted_name)
    }
}

impl Resolver for PythonResolver<'_> {
    fn locate_module(&self, file: FileId, import: &Import) -> Option<Route<'_>> {
        let outline = self.index.outline(file);
        let written = outline.str(import.module);
        if written.starts_with('.') {
            return self.relative_module(file, written).map(Route::direct);
        }
        let found = self.search_path.find(file, written, outline.str(import.name))?;
        Some(Route::direct(found.module))
    }

    fn layout_member(&self, parent: Entity, name: &str) -> Option<Entity> {
        self.modules().submodule(parent, name)
    }

    fn unbound_member_names(&self, module: Entity) -> Option<Vec<&str>> {
        Some(self.modules().submodule_names(module).to_vec())
    }

    /// `import *` takes the names in `__all__`. If there is no such list, it takes those with no leading underscore.
    fn is_exported_to_globs(&self, module: Entity, name: &str) -> bool {
        let Entity::File(file) = module else { return false };
        let listed = self
            .listed_exports
            .get_or_make(file, || self.index.outline(file).facts("export").map(|exported| exported.text).collect());
        if listed.is_empty() { !name.starts_with('_') } else { listed.contains(name) }
    }

    /// `import a.b` binds the name `a`, which stands for the package `a` and not for the module that is imported.
    fn bound_entity(&self, file: FileId, import: &Import, item: Entity) -> Option<Entity> {
        let outline = self.index.outline(file);
        let written = outline.str(import.module);
        if let Some((top_level_name, _)) = written.split_once('.')
            && import.name.is_empty()
            && top_level_name == outline.str(import.binding)
        {
            return self.search_path.find(file, written, "")?.top_level;
        }
        Some(item)
    }

    /// `from a import b` depends on `a.b` if that is a module, and otherwise on `a`, even if `a` only passes `b` on.
    fn dependency_of_import(&self, name: &str, module: Entity, _item: Option<Entity>) -> Option<FileId> {
        let submodule = self.modules().submodule(module, name);
        submodule.and_then(Entity::file).or(module.file())
    }
}
