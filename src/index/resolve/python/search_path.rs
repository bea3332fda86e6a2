//! Guesses at `sys.path`, to find the module that an absolute import names.
//!
//! The first name of `shop.cart` is that of a top-level module, which is looked for in three places, in this order:
//!
//! 1. The tree's root, if that is itself the package `shop`.
//! 2. The importing file's folder and each folder above it, since a script or a test runner may be started from any.
//! 3. The modules that the tree's projects would install, the nearest first.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::modules::{ModuleLocation, PythonModules};
use crate::base::id::FileId;
use crate::base::paths::{folder_of, folders_above, name_of};
use crate::index::FileSet;
use crate::index::resolve::Entity;
use crate::index::resolve::nearest::shared_depth;

/// The names of the standard library's top-level modules.
const STANDARD_LIBRARY: &str = include_str!("standard_library.txt");
/// A folder with one of these files is a project.
const PROJECT_FILES: [&str; 3] = ["pyproject.toml", "setup.py", "setup.cfg"];
/// The folders that projects usually install their modules from.
const SOURCE_FOLDERS: [&str; 3] = ["src", "lib", "python"];
/// Of many installed modules with one name, an import tries this many on each side of its own file, in path order.
const MOST_INSTALLED_ON_EACH_SIDE: usize = 32;

pub(super) struct SearchPath<'a> {
    index: &'a FileSet,
    modules: PythonModules<'a>,
    project_folders: FxHashSet<&'a str>,
    standard_library: FxHashSet<&'static str>,
    /// The top-level modules that any file may import, by name. Each list is sorted by folder.
    installed: FxHashMap<&'a str, Vec<InstalledModule<'a>>>,
    /// The dotted name that the tree's root has if it is a package.
    root_name: String,
}

#[derive(Clone, Copy)]
struct InstalledModule<'a> {
    /// The folder that would be on `sys.path`.
    folder: &'a str,
    module: Entity,
}

/// What an absolute import finds.
#[derive(Clone, Copy)]
pub(super) struct AbsoluteModule {
    /// The module that the whole dotted name means.
    pub module: Entity,
    /// The module that its first name means, or `None` if that is above the tree's root.
    pub top_level: Option<Entity>,
}

impl<'a> SearchPath<'a> {
    pub fn new(index: &'a FileSet, modules: PythonModules<'a>) -> Self {
        let project_files = index.paths().filter(|path| PROJECT_FILES.contains(&name_of(path)));
        let mut search_path = Self {
            index,
            modules,
            project_folders: project_files.map(folder_of).collect(),
            standard_library: STANDARD_LIBRARY.split_ascii_whitespace().collect(),
            installed: FxHashMap::default(),
            root_name: dotted_name_of_root(index),
        };
        search_path.installed = search_path.list_installed();
        search_path
    }

    /// The modules that it searches.
    pub fn modules(&self) -> &PythonModules<'a> {
        &self.modules
    }

    /// The module that a file means by `from dotted_name import imported_name`.
    pub fn find(&self, file: FileId, dotted_name: &str, imported_name: &str) -> Option<AbsoluteModule> {
        let mut first_candidate = None;
        for candidate in self.candidates(file, dotted_name) {
            // A namespace package may be spread over several folders, and the one that has the name is the one meant.
            let is_namespace = candidate.module.file().is_none();
            if !is_namespace || self.modules.submodule(candidate.module, imported_name).is_some() {
                return Some(candidate);
            }
            first_candidate.get_or_insert(candidate);
        }
        // Last of all, the root may be a namespace package.
        first_candidate.or_else(|| self.in_root_package(dotted_name))
    }

    /// The modules that a file could mean by a dotted name, the likeliest first.
    fn candidates(&self, file: FileId, dotted_name: &str) -> impl Iterator<Item = AbsoluteModule> {
        let in_root = if self.modules.has_init_file("") { self.in_root_package(dotted_name) } else { None };

        let (first_name, rest) = dotted_name.split_once('.').unwrap_or((dotted_name, ""));
        let folders = folders_above(self.index.file(file).path());
        let above = folders.filter_map(move |folder| self.top_level_in(folder, first_name, file));
        // The installed modules are sorted only if nothing before them is accepted.
        let installed = std::iter::once_with(move || self.installed_near(file, first_name)).flatten();
        let below_top_levels = above.chain(installed).filter_map(move |top_level| {
            let module = self.modules.descend(top_level, rest)?;
            Some(AbsoluteModule { module, top_level: Some(top_level) })
        });

        in_root.into_iter().chain(below_top_levels)
    }

    /// The module that a dotted name means if it starts with the name of the tree's root.
    fn in_root_package(&self, dotted_name: &str) -> Option<AbsoluteModule> {
        let rest = dotted_name.strip_prefix(&self.root_name)?;
        let is_whole_name = rest.is_empty() || rest.starts_with('.');
        if !is_whole_name || self.standard_library.contains(dotted_name) {
            return None;
        }
        let root = self.modules.package_of("")?;
        let top_level = if self.root_name.contains('.') { None } else { Some(root) };
        Some(AbsoluteModule { module: self.modules.descend(root, rest)?, top_level })
    }

    /// The module with this name in a folder above the importer, if the importer could mean it by that name alone.
    fn top_level_in(&self, folder: &str, name: &str, importer: FileId) -> Option<Entity> {
        let module = self.modules.in_folder(folder, name)?;
        if !self.may_be_on_path(folder) {
            return None;
        }
        // A file called `yaml.py` does not mean itself by `import yaml`.
        if module == Entity::File(importer) && !self.modules.is_init_file(importer) {
            return None;
        }
        if self.standard_library.contains(name) && !self.hides_standard_module(folder, module) {
            return None;
        }
        Some(module)
    }

    /// Only the files beside a script hide the standard library. A namespace package never does.
    fn hides_standard_module(&self, folder: &str, module: Entity) -> bool {
        module.file().is_some() && !self.modules.has_init_file(folder) && !self.is_inside_package(folder)
    }

    /// The installed modules with this name, the nearest to the importer first, and then those in the shortest folders.
    fn installed_near(&self, importer: FileId, name: &str) -> Vec<Entity> {
        let Some(installed) = self.installed.get(name) else { return Vec::new() };
        let path = self.index.file(importer).path();
        let position = installed.partition_point(|candidate| candidate.folder < path);
        let start = position.saturating_sub(MOST_INSTALLED_ON_EACH_SIDE);

        let mut near: Vec<&InstalledModule> = installed[start..].iter().take(2 * MOST_INSTALLED_ON_EACH_SIDE).collect();
        near.sort_by_key(|candidate| (Reverse(shared_depth(path, candidate.folder)), candidate.folder.len()));
        near.into_iter().map(|candidate| candidate.module).filter(|&module| module != Entity::File(importer)).collect()
    }

    fn list_installed(&self) -> FxHashMap<&'a str, Vec<InstalledModule<'a>>> {
        let mut installed: FxHashMap<&str, Vec<InstalledModule>> = FxHashMap::default();
        for (location, module) in self.modules.all() {
            if self.is_installed(location, module) {
                installed.entry(location.name).or_default().push(InstalledModule { folder: location.folder, module });
            }
        }
        for namesakes in installed.values_mut() {
            namesakes.sort_unstable_by_key(|candidate| candidate.folder);
        }
        installed
    }

    /// Whether a module is likely to be installed: it is in a project's folder or a source folder, or it is a regular
    /// package that is inside no other.
    fn is_installed(&self, location: ModuleLocation<'_>, module: Entity) -> bool {
        let ModuleLocation { folder, name } = location;
        if !self.may_be_on_path(folder) || self.standard_library.contains(name) {
            return false;
        }
        if self.project_folders.contains(folder) || SOURCE_FOLDERS.contains(&name_of(folder)) {
            return true;
        }
        let is_regular_package = module.file().is_some_and(|file| self.modules.is_init_file(file));
        is_regular_package && !self.is_inside_package(folder)
    }

    /// A package's folder is not on `sys.path`. But the root, a project and `src` often have a stray `__init__.py`,
    /// which does not make them packages.
    fn may_be_on_path(&self, folder: &str) -> bool {
        !self.modules.has_init_file(folder)
            || folder.is_empty()
            || name_of(folder) == "src"
            || self.project_folders.contains(folder)
    }

    fn is_inside_package(&self, folder: &str) -> bool {
        folders_above(folder).any(|above| !self.may_be_on_path(above))
    }
}

/// The name by which Python would import the root folder. It is `shop.cart` if the root is `shop/cart` and
/// `shop/__init__.py` exists. The name takes in each folder above the root, until one has no `__init__.py`.
fn dotted_name_of_root(index: &FileSet) -> String {
    let folder = index.root();
    let mut names: Vec<&str> = Vec::new();
    for (steps_up, package) in folder.ancestors().enumerate() {
        if steps_up > 0 && !index.unindexed.is_file(index, &format!("{}__init__.py", "../".repeat(steps_up))) {
            break;
        }
        names.extend(package.file_name().and_then(|name| name.to_str()));
    }
    names.reverse();
    names.join(".")
}
