//! Resolves Rust's paths.
//!
//! A crate is a tree of modules. It grows from a root file by declarations such as `mod cart;`, which means `cart.rs`
//! or `cart/mod.rs`. The first name of a path says where the path starts: `crate`, `self` and `super` start in the
//! crate's own tree, as does the name of a submodule, and the name of a library starts at that library's root. So
//! `use shop::cart::Cart` starts at the `src/lib.rs` of the package whose `Cargo.toml` names it `shop`.

mod cargo;
mod declarations;
mod module_tree;

use self::cargo::CargoPackages;
use self::declarations::{is_mod_declaration, module_around};
use self::module_tree::ModuleTree;
use super::{Entity, Reach, Resolver, Route, RouteEnd};
use crate::base::id::FileId;
use crate::index::FileSet;
use crate::syntax::Import;

pub(super) struct RustResolver<'a> {
    index: &'a FileSet,
    packages: CargoPackages<'a>,
    tree: ModuleTree<'a>,
}

impl<'a> RustResolver<'a> {
    pub fn new(index: &'a FileSet, files: &[FileId], reach: Reach<'a>) -> Self {
        let packages = CargoPackages::new(index, files);
        let tree = ModuleTree::new(index, files, reach, &packages);
        Self { index, packages, tree }
    }

    /// The route for a `use` declaration or an `extern crate`.
    fn route_of_use(&self, file: FileId, import: &Import) -> Option<Route<'a>> {
        let outline = self.index.outline(file);
        let written = outline.str(import.module);
        let is_absolute = written.starts_with("::");
        let path = written.trim_start_matches("::");
        let (first_name, rest) = match path.split_once("::") {
            Some(parts) => parts,
            // In `use shop;` there is no path before the imported name.
            None if path.is_empty() => (outline.str(import.name), ""),
            None => (path, ""),
        };

        let own_module = module_around(self.index, file, import.scope);
        if matches!(first_name, "self" | "super" | "crate") {
            return Some(Route::through(own_module, path));
        }
        if !is_absolute && self.tree.child(own_module, first_name).is_some() {
            return Some(Route::through(own_module, path));
        }
        if let Some(root) = self.packages.library(file, first_name) {
            let end = if path.is_empty() { RouteEnd::Module } else { RouteEnd::ImportedName };
            return Some(Route { start: Entity::File(root), rest, end });
        }
        if matches!(first_name, "std" | "core" | "alloc") {
            return None;
        }
        if self.packages.starts_paths_at_crate_root(file) {
            return Some(Route::through(Entity::File(self.tree.crate_root(file)?), path));
        }
        if is_absolute {
            return None;
        }
        // The first name may be an enum of this module, or a name that another `use` brings in.
        Some(Route::through(own_module, path))
    }

    fn parent_module(&self, module: Entity) -> Option<Entity> {
        match module {
            Entity::File(file) => self.tree.parent(file),
            Entity::Definition(id) => Some(module_around(self.index, id.file, self.index.definition(id).parent)),
            Entity::Package(_) => None,
        }
    }

    fn submodule_or_macro(&self, module: Entity, name: &str) -> Option<Entity> {
        if let Some(submodule) = self.tree.child(module, name) {
            return Some(submodule);
        }
        // An exported macro is a member of its crate's root, wherever it is written.
        let Entity::File(file) = module else { return None };
        self.tree.macro_of_crate(file, name)
    }

    fn library_or_macro(&self, file: FileId, name: &str) -> Option<Entity> {
        if let Some(root) = self.packages.library(file, name) {
            return Some(Entity::File(root));
        }
        // A macro needs no import, but a name of one plain word is more likely a variable's.
        if !name.contains('_') {
            return None;
        }
        self.tree.macro_of_crate(self.tree.crate_root(file)?, name)
    }
}

impl Resolver for RustResolver<'_> {
    fn locate_module(&self, file: FileId, import: &Import) -> Option<Route<'_>> {
        if is_mod_declaration(self.index.outline(file), import) {
            let declared = *self.tree.declared_by(file, import).first()?;
            return Some(Route::direct(Entity::File(declared)));
        }
        self.route_of_use(file, import)
    }

    fn alternative_modules(&self, file: FileId, import: &Import) -> &[FileId] {
        if !is_mod_declaration(self.index.outline(file), import) {
            return &[];
        }
        self.tree.declared_by(file, import).get(1..).unwrap_or_default()
    }

    fn layout_member(&self, parent: Entity, name: &str) -> Option<Entity> {
        match name {
            "self" => Some(parent),
            "crate" => self.tree.crate_root(parent.file()?).map(Entity::File),
            "super" => self.parent_module(parent),
            _ => self.submodule_or_macro(parent, name),
        }
    }

    /// A submodule is bound by its declaration. A crate's root also has all the crate's macros.
    fn unbound_member_names(&self, module: Entity) -> Option<Vec<&str>> {
        if let Entity::File(file) = module
            && self.tree.crate_root(file) == Some(file)
        {
            return None;
        }
        Some(vec!["self", "crate", "super"])
    }

    /// After `mod read; pub use read::read;` the name `read` means the function, except where a path goes on from it.
    fn bound_entity(&self, file: FileId, import: &Import, item: Entity) -> Option<Entity> {
        let outline = self.index.outline(file);
        if is_mod_declaration(outline, import)
            && let Some(module) = item.file()
            && let Some(reexported) = self.tree.item_named_after(file, outline.str(import.module), module)
        {
            return Some(reexported);
        }
        Some(item)
    }

    fn visible_without_import(&self, file: FileId, name: &str) -> Option<Entity> {
        self.library_or_macro(file, name)
    }

    fn relative_module(&self, around: Entity, word: &str) -> Option<Entity> {
        if matches!(word, "self" | "super" | "crate") { self.layout_member(around, word) } else { None }
    }
}
