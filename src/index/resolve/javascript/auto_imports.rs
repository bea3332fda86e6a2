//! Finds what a name means in a project whose build imports it, as Nuxt does for components and composables.
//!
//! Nuxt reads only the top of a folder such as `composables`, and a project re-exports or configures the rest. Here the
//! whole folder counts, and the file that is least deep goes first.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::packages::NodePackages;
use super::scanned_folders::{
    COMPONENTS_PLUGIN, ComponentFolder, IMPORTS_PLUGIN, NUXT_CONFIGS, ScannedFolders, files_at,
};
use crate::base::id::FileId;
use crate::base::paths::{folder_of, name_of};
use crate::index::FileSet;
use crate::index::resolve::nearest::enclosing;
use crate::index::resolve::{Export, Reach};
use crate::index::words::Evidence;
use crate::input::role::Role;
use crate::syntax::{Outline, camel_case, component_name, pascal_case};

/// Before a component's name, this asks Nuxt to load it only when it is shown.
const LAZY: &str = "Lazy";

pub(super) struct AutoImports<'a> {
    index: &'a FileSet,
    reach: Reach<'a>,
    /// The tree's files of code, in order.
    files: Vec<FileId>,
    /// By their roots. Each is read when a name in it is first looked for.
    projects: FxHashMap<&'a str, LazyProject<'a>>,
}

struct LazyProject<'a> {
    root: &'a str,
    project: OnceLock<Project<'a>>,
}

struct Project<'a> {
    components: FxHashMap<String, FileId>,
    /// The same, the other way round.
    names_of_components: FxHashMap<FileId, Vec<String>>,
    modules: Modules<'a>,
    /// The start of the paths of the server's files.
    server: Option<String>,
    server_modules: Modules<'a>,
}

/// Files whose exports need no import.
struct Modules<'a> {
    /// In order.
    files: Vec<FileId>,
    /// For each file, how many go before it.
    ranks: FxHashMap<FileId, usize>,
    /// A default export has the name of its file.
    by_file_name: FxHashMap<String, FileId>,
    /// It is made only for the whole tree, since it takes every outline.
    by_export: OnceLock<FxHashMap<&'a str, FileId>>,
}

impl<'a> AutoImports<'a> {
    pub fn new(index: &'a FileSet, files: &[FileId], reach: Reach<'a>, packages: &NodePackages<'a>) -> Self {
        let paths = files.iter().map(|&file| index.file(file).path());
        let mut roots: Vec<&str> = paths.filter(|path| NUXT_CONFIGS.contains(&name_of(path))).map(folder_of).collect();
        for dependency in ["nuxt", COMPONENTS_PLUGIN, IMPORTS_PLUGIN] {
            roots.extend(packages.folders_depending_on(dependency));
        }
        let projects = roots.into_iter().map(|root| (root, LazyProject { root, project: OnceLock::new() })).collect();
        Self { index, reach, files: files.to_vec(), projects }
    }

    pub fn is_root(&self, folder: &str) -> bool {
        self.projects.contains_key(folder)
    }

    /// The component that a tag means in a file.
    pub fn component(&self, file: FileId, name: &str) -> Option<Export<'static>> {
        let module = self.projects_around(file).find_map(|project| project.components.get(name))?;
        Some(Export::default_of(*module))
    }

    /// The function, value or type that a name means in a file.
    pub fn export<'n>(&self, file: FileId, name: &'n str) -> Option<Export<'n>> {
        let path = self.index.file(file).path();
        for project in self.projects_around(file) {
            let is_on_server = project.server.as_ref().is_some_and(|server| path.starts_with(server));
            let modules = if is_on_server { &project.server_modules } else { &project.modules };
            if let Some(module) = self.first_to_export(modules, name) {
                return Some(Export { module, name });
            }
            if let Some(&module) = modules.by_file_name.get(name) {
                return Some(Export::default_of(module));
            }
        }
        None
    }

    /// The names that a file's default export has in the projects. A layer may be outside the project that extends it.
    pub fn names_of_default_export(&self, file: FileId) -> Vec<&str> {
        let mut names = Vec::new();
        for project in self.projects.values().map(|lazy| self.read(lazy)) {
            names.extend(project.names_of_components.get(&file).into_iter().flatten().map(String::as_str));
            for modules in [&project.modules, &project.server_modules] {
                if modules.ranks.contains_key(&file) {
                    let name = default_export_name(self.index.file(file).path());
                    names.extend(modules.by_file_name.get_key_value(&name).map(|(name, _)| name.as_str()));
                }
            }
        }
        names
    }

    fn projects_around(&self, file: FileId) -> impl Iterator<Item = &Project<'a>> {
        let path = if self.projects.is_empty() { None } else { Some(self.index.file(file).path()) };
        path.into_iter().flat_map(|path| enclosing(path, &self.projects)).map(|lazy| self.read(lazy))
    }

    fn read<'p>(&self, lazy: &'p LazyProject<'a>) -> &'p Project<'a> {
        lazy.project.get_or_init(|| Project::read(self.index, &self.files, lazy.root))
    }

    fn first_to_export(&self, modules: &Modules<'a>, name: &str) -> Option<FileId> {
        if let Reach::WholeTree = self.reach {
            return modules.by_export.get_or_init(|| modules.table_of_exports(self.index)).get(name).copied();
        }
        let mut files = self.reach.worth_a_look(self.index, &modules.files, name, Evidence::Mention);
        files.sort_unstable_by_key(|file| modules.ranks[file]);
        files.into_iter().find(|&file| exported_names(self.index.outline(file)).any(|exported| exported == name))
    }
}

impl<'a> Project<'a> {
    fn read(index: &FileSet, files: &[FileId], root: &str) -> Self {
        let folders = ScannedFolders::read(index, files, root);
        let mut components = FxHashMap::default();
        let mut names_of_components: FxHashMap<FileId, Vec<String>> = FxHashMap::default();
        for folder in &folders.components {
            let mut in_folder = files_at(index, files, &folder.path).to_vec();
            // A script beside a component, such as its tests or its types, must not take its name.
            in_folder.sort_by_key(|&file| !index.file(file).path().ends_with(".vue"));
            for file in in_folder {
                let name = name_in_folder(folder, index.file(file).path());
                if names_of_components.contains_key(&file) || components.contains_key(&name) {
                    continue;
                }
                let names = vec![format!("{LAZY}{name}"), name];
                components.extend(names.iter().map(|name| (name.clone(), file)));
                names_of_components.insert(file, names);
            }
        }
        Self {
            components,
            names_of_components,
            modules: Modules::new(index, files, &folders.modules),
            server: folders.server.map(|folder| folder + "/"),
            server_modules: Modules::new(index, files, &folders.server_modules),
        }
    }
}

impl<'a> Modules<'a> {
    fn new(index: &FileSet, all_files: &[FileId], folders: &[String]) -> Self {
        let mut ranks = FxHashMap::default();
        let mut by_file_name = FxHashMap::default();
        for folder in folders {
            let mut in_folder = files_at(index, all_files, folder).to_vec();
            in_folder.retain(|&file| index.file(file).role() != Role::Test);
            in_folder.sort_by_key(|&file| index.file(file).path().matches('/').count());
            for file in in_folder {
                let rank = ranks.len();
                ranks.entry(file).or_insert(rank);
                by_file_name.entry(default_export_name(index.file(file).path())).or_insert(file);
            }
        }
        let mut files: Vec<FileId> = ranks.keys().copied().collect();
        files.sort_unstable();
        Self { files, ranks, by_file_name, by_export: OnceLock::new() }
    }

    fn table_of_exports(&self, index: &'a FileSet) -> FxHashMap<&'a str, FileId> {
        let mut files = self.files.clone();
        files.sort_unstable_by_key(|file| self.ranks[file]);
        let mut table = FxHashMap::default();
        for file in files {
            for name in exported_names(index.outline(file)) {
                table.entry(name).or_insert(file);
            }
        }
        table
    }
}

/// The names of what a file defines and exports.
fn exported_names(outline: &Outline) -> impl Iterator<Item = &str> {
    let exported = outline.definitions.iter().filter(|definition| definition.is_visible && definition.parent.is_none());
    let renamed = outline.facts("renamed").filter_map(|clause| Some(clause.text.split_once(" as ")?.1.trim()));
    exported.map(|definition| outline.str(definition.name)).chain(renamed)
}

/// `useCart` for `use-cart.ts` and for `useCart/index.ts`.
fn default_export_name(path: &str) -> String {
    match name_of(path).split('.').next().unwrap_or_default() {
        "index" => camel_case(name_of(folder_of(path))),
        stem => camel_case(stem),
    }
}

/// A component's name is its folders' and its own, without the folders that its own starts with. So both
/// `base/form/Button.vue` and `base/form/BaseFormButton.vue` are `BaseFormButton`.
fn name_in_folder(folder: &ComponentFolder, path: &str) -> String {
    let mut prefix = pascal_case(&folder.prefix);
    if folder.has_path_prefix {
        prefix += &pascal_case(folder_of(path).get(folder.path.len()..).unwrap_or_default());
    }
    let own = component_name(path);
    for (start, _) in prefix.match_indices(char::is_uppercase) {
        let repeated = &prefix[start..];
        if own.get(..repeated.len()).is_some_and(|first_words| first_words.eq_ignore_ascii_case(repeated))
            && !own[repeated.len()..].starts_with(char::is_lowercase)
        {
            return format!("{}{own}", &prefix[..start]);
        }
    }
    prefix + &own
}
