//! Reads the `baseUrl` and `paths` of a `tsconfig.json`, with those that it inherits through `extends`.

use jsonc_parser::ast::Object;
use rustc_hash::FxHashSet;

use super::json;
use super::packages::{NodePackages, PackageSpecifier};
use super::patterns::SpecifierMap;
use crate::base::paths::folder_of;
use crate::index::FileSet;
use crate::index::resolve::folders::{join, read_manifest};

/// The first of these that a folder has holds the folder's settings.
const CONFIG_NAMES: [&str; 3] = ["tsconfig.json", "jsconfig.json", "tsconfig.base.json"];

/// How one TypeScript project maps specifiers that are not relative to paths.
pub(super) struct PathAliases {
    /// The folder of the project's own settings, which `${configDir}` stands for in any file that they extend.
    project_folder: String,
    /// From the root of the tree.
    base_url: Option<String>,
    paths: Option<PathsSetting>,
}

struct PathsSetting {
    /// The folder of the file that has the setting. Its targets are relative to that if there is no `baseUrl`.
    folder: String,
    map: SpecifierMap,
}

struct TsconfigFile {
    path: String,
    text: String,
}

/// The aliases for the files in a folder, or `None` if the folder has no settings. The folder's own project comes
/// first. After it come the projects in the same folder that it lists under `references`, such as `tsconfig.app.json`.
pub(super) fn aliases_of_folder(
    index: &FileSet,
    packages: &NodePackages<'_>,
    folder: &str,
) -> Option<Vec<PathAliases>> {
    let own = CONFIG_NAMES.iter().find_map(|name| TsconfigFile::read(index, join(folder, name)?))?;
    let config = json::parse_object(&own.text)?;

    let mut projects = vec![PathAliases::read(index, packages, &own.path)];
    for reference in json::strings_under(&config, "references") {
        if let Some(path) = join(folder, &reference)
            && folder_of(&path) == folder
            && path.ends_with(".json")
        {
            projects.push(PathAliases::read(index, packages, &path));
        }
    }
    Some(projects)
}

impl PathAliases {
    /// The paths from the root of the tree that a specifier may stand for, in the order in which to try them.
    pub fn expand<'a>(&'a self, specifier: &'a str) -> impl Iterator<Item = String> {
        let by_paths = self.paths.iter().flat_map(move |paths| {
            let folder = self.base_url.as_ref().unwrap_or(&paths.folder);
            paths.map.targets(specifier).filter_map(move |target| self.path_from_root(folder, &target))
        });
        let by_base_url = self.base_url.iter().filter_map(move |base_url| join(base_url, specifier));
        by_paths.chain(by_base_url)
    }

    /// Reads a project's file and all that it extends, depth first. The first value that is found for a setting holds.
    /// A later entry of `extends` overrides an earlier one, and the stack gives the later one first.
    fn read(index: &FileSet, packages: &NodePackages<'_>, project_path: &str) -> Self {
        let mut aliases = Self { project_folder: folder_of(project_path).to_owned(), base_url: None, paths: None };
        let mut stack = vec![project_path.to_owned()];
        let mut seen = FxHashSet::default();
        while let Some(path) = stack.pop() {
            if !seen.insert(path.clone()) {
                continue;
            }
            let Some(file) = TsconfigFile::read_extended(index, &path) else { continue };
            let Some(config) = json::parse_object(&file.text) else { continue };
            let folder = folder_of(&file.path);
            if let Some(options) = config.get_object("compilerOptions") {
                aliases.take_missing_settings(folder, options);
            }
            for specifier in json::strings_under(&config, "extends") {
                if let Some(extended) = extended_path(packages, folder, &specifier) {
                    stack.push(extended);
                }
            }
        }
        aliases
    }

    /// Takes each setting that has no value yet from the `compilerOptions` of a file in this folder.
    fn take_missing_settings(&mut self, folder: &str, options: &Object<'_>) {
        if self.base_url.is_none()
            && let Some(base_url) = json::string(options, "baseUrl")
        {
            self.base_url = self.path_from_root(folder, base_url);
        }
        if self.paths.is_none()
            && let Some(map) = SpecifierMap::read(options, "paths")
        {
            self.paths = Some(PathsSetting { folder: folder.to_owned(), map });
        }
    }

    fn path_from_root(&self, folder: &str, written: &str) -> Option<String> {
        match written.strip_prefix("${configDir}") {
            Some(in_project) => join(&self.project_folder, in_project),
            None => join(folder, written),
        }
    }
}

impl TsconfigFile {
    fn read(index: &FileSet, path: String) -> Option<Self> {
        let text = read_manifest(index, "", &path)?;
        Some(Self { path, text })
    }

    /// `extends` may leave out a file's extension, or may name only its folder.
    fn read_extended(index: &FileSet, path: &str) -> Option<Self> {
        ["", ".json", "/tsconfig.json"].iter().find_map(|ending| Self::read(index, format!("{path}{ending}")))
    }
}

/// The path that an entry of `extends` names. The entry is relative to its own file, or starts with a package's name.
fn extended_path(packages: &NodePackages<'_>, folder: &str, specifier: &str) -> Option<String> {
    if specifier.starts_with('.') {
        return join(folder, specifier);
    }
    let specifier = PackageSpecifier::parse(specifier);
    join(packages.first_folder_named(specifier.name)?, specifier.subpath)
}
