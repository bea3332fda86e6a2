//! The Python modules and packages that each folder holds.
//!
//! A module is its file. A regular package is its `__init__` file. A folder with no such file is a namespace package,
//! which is an [`Entity::Package`].

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::base::id::FileId;
use crate::base::paths::{folder_of, name_of};
use crate::index::FileSet;
use crate::index::resolve::Entity;
use crate::index::resolve::entity::PackageId;
use crate::index::resolve::folders::folders_holding;

pub(super) struct PythonModules<'a> {
    index: &'a FileSet,
    /// Every module and package but the root.
    by_location: FxHashMap<ModuleLocation<'a>, Entity>,
    /// The names of the modules and packages in each folder, in no particular order.
    names_by_folder: FxHashMap<&'a str, Vec<&'a str>>,
    /// The package that each folder is.
    packages: FxHashMap<&'a str, Entity>,
    /// The folder of each namespace package, by its [`PackageId`].
    namespace_folders: Vec<&'a str>,
}

/// Where a module or a package is. For `shop/cart.py` and for `shop/cart/`, the folder is `shop` and the name is
/// `cart`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ModuleLocation<'a> {
    pub folder: &'a str,
    pub name: &'a str,
}

impl<'a> PythonModules<'a> {
    pub fn new(index: &'a FileSet, files: &[FileId]) -> Self {
        let mut modules = Self {
            index,
            by_location: FxHashMap::with_capacity_and_hasher(files.len(), FxBuildHasher),
            names_by_folder: FxHashMap::default(),
            packages: FxHashMap::default(),
            namespace_folders: Vec::new(),
        };
        for &file in files {
            modules.add_file(file);
        }
        for folder in folders_holding(index, files) {
            modules.add_folder(folder);
        }
        // The root is in no folder and has no name.
        modules.by_location.remove(&ModuleLocation { folder: "", name: "" });
        for location in modules.by_location.keys() {
            modules.names_by_folder.entry(location.folder).or_default().push(location.name);
        }
        modules
    }

    /// Every module and package but the root, in no particular order.
    pub fn all(&self) -> impl Iterator<Item = (ModuleLocation<'a>, Entity)> {
        self.by_location.iter().map(|(&location, &module)| (location, module))
    }

    /// The module or package with this name in a folder.
    pub fn in_folder(&self, folder: &str, name: &str) -> Option<Entity> {
        self.by_location.get(&ModuleLocation { folder, name }).copied()
    }

    /// The package that a folder is.
    pub fn package_of(&self, folder: &str) -> Option<Entity> {
        self.packages.get(folder).copied()
    }

    pub fn submodule(&self, package: Entity, name: &str) -> Option<Entity> {
        self.in_folder(self.folder_of_package(package)?, name)
    }

    pub fn submodule_names(&self, package: Entity) -> &[&'a str] {
        let names = self.folder_of_package(package).and_then(|folder| self.names_by_folder.get(folder));
        names.map(Vec::as_slice).unwrap_or_default()
    }

    fn folder_of_package(&self, package: Entity) -> Option<&'a str> {
        match package {
            Entity::File(file) if self.is_init_file(file) => Some(folder_of(self.index.file(file).path())),
            Entity::Package(id) => Some(self.namespace_folders[id.position()]),
            Entity::File(_) | Entity::Definition(_) => None,
        }
    }

    /// Follows a name such as `api.views` down from a package. An empty name gives the package itself.
    pub fn descend(&self, package: Entity, dotted_name: &str) -> Option<Entity> {
        let mut module = package;
        for name in dotted_name.split('.').filter(|name| !name.is_empty()) {
            module = self.submodule(module, name)?;
        }
        Some(module)
    }

    pub fn is_init_file(&self, file: FileId) -> bool {
        name_of(self.index.file(file).path()).starts_with("__init__.")
    }

    pub fn has_init_file(&self, folder: &str) -> bool {
        matches!(self.packages.get(folder), Some(Entity::File(_)))
    }

    /// The first file with a name keeps it. Files come in the order of their paths, so `a.py` wins over its stub
    /// `a.pyi`.
    fn add_file(&mut self, file: FileId) {
        let path = self.index.file(file).path();
        let folder = folder_of(path);
        // Neither a script with no extension nor a notebook can be imported.
        let Some((name, extension)) = name_of(path).rsplit_once('.') else { return };
        if extension == "ipynb" {
            return;
        }
        if name == "__init__" {
            self.packages.entry(folder).or_insert(Entity::File(file));
        } else {
            self.by_location.entry(ModuleLocation { folder, name }).or_insert(Entity::File(file));
        }
    }

    /// As in Python, a regular package wins over a module with its name, and a module wins over a namespace package.
    fn add_folder(&mut self, folder: &'a str) {
        let location = ModuleLocation { folder: folder_of(folder), name: name_of(folder) };
        if let Some(&regular_package) = self.packages.get(folder) {
            self.by_location.insert(location, regular_package);
            return;
        }
        let namespace_package = Entity::Package(PackageId::at(self.namespace_folders.len()));
        self.namespace_folders.push(folder);
        self.packages.insert(folder, namespace_package);
        self.by_location.entry(location).or_insert(namespace_package);
    }
}
