//! Reads where a `tsconfig.json` says that modules are, with the settings that it inherits through `extends`.

use jsonc_parser::ast::Object;
use rustc_hash::FxHashSet;

use super::folder_settings::FolderSettings;
use super::json;
use super::packages::{NodePackages, PackageSpecifier};
use super::patterns::SpecifierMap;
use crate::base::paths::{common_folder, extension_of, folder_of};
use crate::index::FileSet;
use crate::index::resolve::folders::{join, read_manifest};

/// The first of these that a folder has holds the folder's settings.
const CONFIG_NAMES: [&str; 3] = ["tsconfig.json", "jsconfig.json", "tsconfig.base.json"];

/// The usual name for the settings that a package is built with, where those are not its `tsconfig.json`.
const BUILD_CONFIG_NAME: &str = "tsconfig.build.json";

/// The TypeScript projects of the tree, by the folders of their settings.
pub(super) struct Projects<'a> {
    index: &'a FileSet,
    by_folder: FolderSettings<'a, Vec<Project>>,
}

/// The settings of one TypeScript project. Its folders are paths from the root of the tree.
#[derive(Default)]
pub(super) struct Project {
    /// The folder of the project's own settings, which `${configDir}` stands for in any file that they extend.
    project_folder: String,
    base_url: Option<String>,
    paths: Option<PathsSetting>,
    root_dirs: Option<Vec<String>>,
    root_dir: Option<String>,
    out_dir: Option<String>,
    declaration_dir: Option<String>,
    /// The deepest folder that holds all that `include` and `files` name.
    input_folder: Option<String>,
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

impl<'a> Projects<'a> {
    pub fn new(index: &'a FileSet, folders: &[&'a str]) -> Self {
        Self { index, by_folder: FolderSettings::new(folders) }
    }

    /// The projects of the innermost folder with settings that holds the file at this path.
    pub fn holding(&self, packages: &NodePackages<'_>, path: &str) -> &[Project] {
        let projects = self.by_folder.innermost(path, |folder| projects_of_folder(self.index, packages, folder));
        projects.map_or(&[], Vec::as_slice)
    }
}

/// The projects for the files in a folder, or `None` if the folder has no settings. The folder's own project comes
/// first. After it come the projects in the same folder that it lists under `references`, such as `tsconfig.app.json`,
/// and the one that it is built with.
fn projects_of_folder(index: &FileSet, packages: &NodePackages<'_>, folder: &str) -> Option<Vec<Project>> {
    let own = CONFIG_NAMES.iter().find_map(|name| TsconfigFile::read(index, join(folder, name)?))?;
    let config = json::parse_object(&own.text)?;

    let mut projects = vec![Project::read(index, packages, &own.path)];
    for reference in json::strings_under(&config, "references") {
        if let Some(path) = join(folder, &reference)
            && folder_of(&path) == folder
            && path.ends_with(".json")
        {
            projects.push(Project::read(index, packages, &path));
        }
    }
    projects.push(Project::read(index, packages, &join(folder, BUILD_CONFIG_NAME)?));
    Some(projects)
}

impl Project {
    /// The paths from the root of the tree that a specifier may stand for, in the order in which to try them.
    pub fn expand<'a>(&'a self, specifier: &'a str) -> impl Iterator<Item = String> {
        let by_paths = self.paths.iter().flat_map(move |paths| {
            let folder = self.base_url.as_ref().unwrap_or(&paths.folder);
            paths.map.targets(specifier).filter_map(move |target| self.path_from_root(folder, &target))
        });
        let by_base_url = self.base_url.iter().filter_map(move |base_url| join(base_url, specifier));
        by_paths.chain(by_base_url)
    }

    /// The folders of `rootDirs` are merged into one. This gives what a path in the innermost of them that holds it
    /// would be called in each of the others.
    pub fn in_other_root_dirs(&self, path: &str) -> Vec<String> {
        let roots = self.root_dirs.as_deref().unwrap_or_default();
        let Some(inside) = roots.iter().filter_map(|root| path_inside(root, path)).min_by_key(|inside| inside.len())
        else {
            return Vec::new();
        };
        roots.iter().filter_map(|root| join(root, inside)).filter(|other| other != path).collect()
    }

    /// Where the source of a path under `outDir` or `declarationDir` may be. The extension stays as it is.
    pub fn sources_of_output(&self, path: &str) -> Vec<String> {
        let source_folders = match &self.root_dir {
            Some(root_dir) => vec![root_dir],
            // The compiler takes the common folder of its inputs, or in a `composite` project the folder of its settings.
            None => self.input_folder.iter().chain([&self.project_folder]).collect(),
        };
        let mut sources = Vec::new();
        for output_folder in self.declaration_dir.iter().chain(&self.out_dir) {
            if let Some(inside) = path_inside(output_folder, path) {
                sources.extend(source_folders.iter().filter_map(|folder| join(folder, inside)));
            }
        }
        sources
    }

    /// Reads a project's file and all that it extends, depth first. The first value that is found for a setting holds.
    /// A later entry of `extends` overrides an earlier one, and the stack gives the later one first.
    fn read(index: &FileSet, packages: &NodePackages<'_>, project_path: &str) -> Self {
        let mut project = Self { project_folder: folder_of(project_path).to_owned(), ..Self::default() };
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
                project.take_missing_settings(folder, options);
            }
            if project.input_folder.is_none() {
                project.input_folder = project.folder_of_inputs(folder, &config);
            }
            for specifier in json::strings_under(&config, "extends") {
                if let Some(extended) = extended_path(packages, &file.path, &specifier) {
                    stack.push(extended);
                }
            }
        }
        project
    }

    /// Takes each setting that has no value yet from the `compilerOptions` of a file in this folder.
    fn take_missing_settings(&mut self, folder: &str, options: &Object<'_>) {
        self.base_url = self.base_url.take().or_else(|| self.folder_setting(folder, options, "baseUrl"));
        self.root_dir = self.root_dir.take().or_else(|| self.folder_setting(folder, options, "rootDir"));
        self.out_dir = self.out_dir.take().or_else(|| self.folder_setting(folder, options, "outDir"));
        self.declaration_dir =
            self.declaration_dir.take().or_else(|| self.folder_setting(folder, options, "declarationDir"));
        if self.root_dirs.is_none() && options.get("rootDirs").is_some() {
            let written = json::strings_under(options, "rootDirs");
            self.root_dirs = Some(written.iter().filter_map(|root| self.path_from_root(folder, root)).collect());
        }
        if self.paths.is_none()
            && let Some(map) = SpecifierMap::read(options, "paths")
        {
            self.paths = Some(PathsSetting { folder: folder.to_owned(), map });
        }
    }

    fn folder_setting(&self, folder: &str, options: &Object<'_>, key: &str) -> Option<String> {
        self.path_from_root(folder, json::string(options, key)?)
    }

    /// It gives `None` if the file in this folder names no inputs. Declaration files emit nothing, so they do not count.
    fn folder_of_inputs(&self, folder: &str, config: &Object<'_>) -> Option<String> {
        let mut patterns = Vec::new();
        for written in [json::strings_under(config, "include"), json::strings_under(config, "files")].concat() {
            if !written.ends_with(".d.ts") {
                patterns.push(as_file_pattern(&self.path_from_root(folder, &written)?));
            }
        }
        if patterns.is_empty() {
            return None;
        }
        Some(common_folder(patterns.iter().map(String::as_str)).to_owned())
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
/// A package gives the file through its `exports`, or for its bare name through its `tsconfig` field.
fn extended_path(packages: &NodePackages<'_>, config_path: &str, specifier: &str) -> Option<String> {
    if specifier.starts_with('.') {
        return join(folder_of(config_path), specifier);
    }
    let specifier = PackageSpecifier::parse(specifier);
    let package = packages.imported_as(config_path, specifier.name)?;
    let subpath = format!(".{}", specifier.subpath);
    if let Some(exported) = package.exports.targets(&subpath).find(|target| target.ends_with(".json")) {
        return join(package.folder, &exported);
    }
    match &package.tsconfig {
        Some(tsconfig) if specifier.subpath.is_empty() => join(package.folder, tsconfig),
        _ => join(package.folder, &subpath),
    }
}

/// An entry of `include` up to its first wildcard, so that its last name stands for files. The compiler takes an entry
/// with neither a wildcard nor an extension for a folder.
fn as_file_pattern(entry: &str) -> String {
    match entry.find(['*', '?']) {
        Some(wildcard) => entry[..=wildcard].to_owned(),
        None if extension_of(entry).is_empty() => format!("{entry}/*"),
        None => entry.to_owned(),
    }
}

/// The rest of a path that is in a folder. It is empty for the folder itself.
fn path_inside<'p>(folder: &str, path: &'p str) -> Option<&'p str> {
    let rest = path.strip_prefix(folder)?;
    if folder.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}
