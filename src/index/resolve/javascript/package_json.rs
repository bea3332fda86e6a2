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
    /// The file that a `tsconfig.json` gets when it extends the package's bare name.
    pub tsconfig: Option<String>,
    /// By the names that the package imports them under.
    pub dependencies: FxHashMap<String, Dependency>,
}

pub(super) enum Dependency {
    /// The package with the name that it is imported under.
    SameName,
    /// The package with another name, as in `"ui": "workspace:@shop/ui@*"`.
    Renamed(String),
    /// The package in a folder, as in `"ui": "file:../ui"` or `"ui": "workspace:../ui"`.
    InFolder(String),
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
            tsconfig: json::string(&manifest, "tsconfig").map(str::to_owned),
            dependencies: dependencies(&manifest, folder),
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

fn dependencies(manifest: &Object<'_>, folder: &str) -> FxHashMap<String, Dependency> {
    let mut by_name = FxHashMap::default();
    // A later section overrides an earlier one.
    for key in ["peerDependencies", "devDependencies", "dependencies", "optionalDependencies"] {
        let Some(section) = manifest.get_object(key) else { continue };
        for property in &section.properties {
            if let Some(version) = property.value.as_string_lit() {
                let dependency = Dependency::elsewhere(folder, &version.value).unwrap_or(Dependency::SameName);
                by_name.insert(property.name.as_str().to_owned(), dependency);
            }
        }
    }
    by_name
}

impl Dependency {
    /// The folder or the other name that a version leads to, if it is written in the `package.json` of this folder.
    fn elsewhere(folder: &str, version: &str) -> Option<Self> {
        match version.split_once(':')? {
            ("file" | "link", path) => join(folder, path).map(Self::InFolder),
            ("workspace", path) if path.starts_with('.') => join(folder, path).map(Self::InFolder),
            ("workspace", name_and_range) => match name_and_range.rsplit_once('@')? {
                ("", _) => None,
                (name, _range) => Some(Self::Renamed(name.to_owned())),
            },
            _ => None,
        }
    }
}
