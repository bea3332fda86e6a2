//! Resolves Go's imports.
//!
//! A package is the files of one folder that have the same `package` clause, and they see one another's names with no
//! import. An import path is a module's path followed by a folder in that module. If `api/go.mod` says
//! `module example.com/shop`, then `import "example.com/shop/cart"` means the package in `api/cart`. Other packages see
//! only the names that start with a capital letter.

mod manifest;
mod modules;
mod packages;

use self::modules::GoModules;
use self::packages::{GoPackage, GoPackages, is_test_file};
use super::by_name::{DefinitionsByName, NO_OWNER};
use super::{Entity, Reach, Resolver, Route};
use crate::base::id::FileId;
use crate::index::FileSet;
use crate::index::words::Evidence;
use crate::syntax::{Definition, Import, Outline};

pub(super) struct GoResolver<'a> {
    index: &'a FileSet,
    packages: GoPackages<'a>,
    modules: GoModules<'a>,
    definitions: DefinitionsByName<'a>,
}

impl<'a> GoResolver<'a> {
    pub fn new(index: &'a FileSet, files: &[FileId], reach: Reach<'a>) -> Self {
        let packages = GoPackages::new(index, files);
        let modules = GoModules::new(index, files, &packages);
        Self { index, packages, modules, definitions: DefinitionsByName::new(index, files, reach, owner_in_package) }
    }

    fn as_package(&self, entity: Entity) -> Option<&GoPackage<'a>> {
        match entity {
            Entity::Package(id) => Some(self.packages.get(id)),
            Entity::File(_) | Entity::Definition(_) => None,
        }
    }
}

impl Resolver for GoResolver<'_> {
    fn locate_module(&self, file: FileId, import: &Import) -> Option<Route<'_>> {
        let import_path = self.index.outline(file).str(import.module);
        let package = self.modules.imported_package(&self.packages, file, import_path)?;
        Some(Route::direct(Entity::Package(package)))
    }

    /// A name that a test defines too means its definition outside the tests.
    fn layout_member(&self, parent: Entity, name: &str) -> Option<Entity> {
        let files = &self.as_package(parent)?.files_with_tests;
        let members = self.definitions.among(files, NO_OWNER, name, Evidence::Declaration);
        members.into_iter().min_by_key(|id| is_test_file(self.index, id.file)).map(Entity::Definition)
    }

    /// An import binds the name in the `package` clause, so `import "example.com/go-yaml"` may bind `yaml`.
    fn declared_name(&self, file: FileId, import: &Import) -> Option<&str> {
        Some(self.as_package(self.locate_module(file, import)?.start)?.name)
    }

    fn is_exported_to_globs(&self, _module: Entity, name: &str) -> bool {
        name.starts_with(char::is_uppercase)
    }

    /// A member of the file's own package, if the file can see it and can mean no other definition.
    fn visible_without_import(&self, file: FileId, name: &str) -> Option<Entity> {
        let files = &self.packages.of_file(file).files_with_tests;
        // Files for different operating systems define the same names.
        let [only] = self.definitions.among(files, NO_OWNER, name, Evidence::Declaration)[..] else { return None };
        // What a test file defines is compiled only with the tests.
        if is_test_file(self.index, only.file) && !is_test_file(self.index, file) {
            return None;
        }
        Some(Entity::Definition(only))
    }

    fn imports_packages(&self) -> bool {
        true
    }

    fn package_files(&self, package: Entity) -> &[FileId] {
        match self.as_package(package) {
            Some(package) => &package.files,
            None => &[],
        }
    }
}

fn owner_in_package<'o>(_outline: &'o Outline, definition: &Definition) -> Option<&'o str> {
    if definition.parent.is_none() && definition.owner.is_empty() { Some(NO_OWNER) } else { None }
}
