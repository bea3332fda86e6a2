//! Reads what a `package.json` says about where the package's modules are.

use jsonc_parser::ast::Object;
use rustc_hash::FxHashMap;

use super::json;
use super::patterns::SpecifierMap;
use crate::index::FileSet;
use crate::index::resolve::folders::{join, read_manifest};

pub(super) struct PackageJson<'a> {
    pub folder: &'a str,
    pub name: Option<String>,
    /// The files that an import of the package itself may mean, the likeliest source first.
    pub main_files: Vec<String>,
    /// The declaration files, which TypeScript takes before the main files.
    pub type_files: Vec<String>,
    /// What other packages may import, by subpaths such as `.` and `./button`.
    pub exports: SpecifierMap,
    /// The package's private aliases, such as `#utils`.
    pub imports: SpecifierMap,
    /// The folders of the dependencies that are given by a path, by their names.
    pub linked_folders: FxHashMap<String, String>,
}

impl<'a> PackageJson<'a> {
    pub fn read(index: &FileSet, folder: &'a str) -> Option<Self> {
        let text = read_manifest(index, folder, "package.json")?;
        let manifest = json::parse_object(&text)?;
        Some(Self {
            folder,
            name: json::string(&manifest, "name").map(str::to_owned),
            main_files: strings_of_keys(&manifest, &["source", "main", "module"]),
            type_files: strings_of_keys(&manifest, &["types", "typings"]),
            exports: exports(&manifest),
            imports: SpecifierMap::read(&manifest, "imports").unwrap_or_default(),
            linked_folders: linked_folders(&manifest, folder),
        })
    }
}

fn strings_of_keys(manifest: &Object<'_>, keys: &[&str]) -> Vec<String> {
    keys.iter().filter_map(|key| json::string(manifest, key)).map(str::to_owned).collect()
}

/// `exports` is either a table of subpaths, or else a short form that gives only the targets of the subpath `.`.
fn exports(manifest: &Object<'_>) -> SpecifierMap {
    if let Some(table) = SpecifierMap::read(manifest, "exports")
        && table.patterns().any(|pattern| pattern.starts_with('.'))
    {
        return table;
    }
    SpecifierMap::with_one_pattern(".", json::strings_under(manifest, "exports"))
}

/// Finds the dependencies such as `"ui": "file:../ui"`.
fn linked_folders(manifest: &Object<'_>, folder: &str) -> FxHashMap<String, String> {
    let mut linked = FxHashMap::default();
    for key in ["dependencies", "devDependencies"] {
        let Some(dependencies) = manifest.get_object(key) else { continue };
        for dependency in &dependencies.properties {
            if let Some(version) = json::strings_in(&dependency.value).first()
                && let Some(relative) = version.strip_prefix("file:").or(version.strip_prefix("link:"))
                && let Some(linked_folder) = join(folder, relative)
            {
                linked.insert(dependency.name.as_str().to_owned(), linked_folder);
            }
        }
    }
    linked
}
