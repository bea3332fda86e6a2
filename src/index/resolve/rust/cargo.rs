//! What the `Cargo.toml` files say: each library's names and root file, and each package's edition.

use rustc_hash::{FxHashMap, FxHashSet};
use toml::{Table, Value};

use crate::base::id::FileId;
use crate::base::paths::folders_above;
use crate::index::FileSet;
use crate::index::resolve::folders::{file_at, folders_holding, read_manifest};
use crate::index::resolve::nearest::{first_nearest, innermost_enclosing};

const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];

pub(super) struct CargoPackages<'a> {
    index: &'a FileSet,
    /// The root files of the libraries that code knows by each name, sorted.
    libraries: FxHashMap<String, Vec<FileId>>,
    /// By the folder of each package.
    editions: FxHashMap<&'a str, Edition>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Edition {
    Rust2015,
    Later,
}

struct CargoManifest<'a> {
    folder: &'a str,
    table: Table,
}

/// A dependency such as `json = { package = "serde_json" }`, which code knows by the alias.
#[derive(PartialEq, Eq, Hash)]
struct RenamedDependency<'m> {
    alias: &'m str,
    package: &'m str,
}

impl<'a> CargoPackages<'a> {
    pub fn new(index: &'a FileSet, files: &[FileId]) -> Self {
        let folders = folders_holding(index, files);
        let manifests: Vec<CargoManifest> =
            folders.into_iter().filter_map(|folder| CargoManifest::read(index, folder)).collect();

        let mut packages = Self { index, libraries: FxHashMap::default(), editions: FxHashMap::default() };
        let mut roots_by_package: FxHashMap<&str, Vec<FileId>> = FxHashMap::default();
        for manifest in &manifests {
            let Some(package) = manifest.string("package", "name") else { continue };
            packages.editions.insert(manifest.folder, manifest.edition());
            let root_path = manifest.string("lib", "path").unwrap_or("src/lib.rs");
            if let Some(root) = file_at(index, manifest.folder, root_path) {
                packages.add_library(manifest.string("lib", "name").unwrap_or(package), root);
                roots_by_package.entry(package).or_default().push(root);
            }
        }

        // An alias that any manifest gives is taken to hold in the whole tree.
        let renamed: FxHashSet<RenamedDependency> =
            manifests.iter().flat_map(CargoManifest::renamed_dependencies).collect();
        for dependency in renamed {
            let Some(roots) = roots_by_package.get(dependency.package) else { continue };
            for &root in roots {
                packages.add_library(dependency.alias, root);
            }
        }

        for roots in packages.libraries.values_mut() {
            roots.sort_unstable();
        }
        packages
    }

    /// The folder of the innermost package that holds a file.
    pub fn folder_of_package(&self, file: FileId) -> Option<&'a str> {
        folders_above(self.index.file(file).path()).find(|folder| self.editions.contains_key(folder))
    }

    pub fn library_roots(&self) -> FxHashSet<FileId> {
        self.libraries.values().flatten().copied().collect()
    }

    /// The root of the library that a file means by this name. Of several libraries with one name, it is the nearest.
    pub fn library(&self, file: FileId, name: &str) -> Option<FileId> {
        let roots = self.libraries.get(name)?;
        // Files are in the order of their paths, so the nearest root is the one just before this file or the one just
        // after it. The later one wins a tie.
        let previous = roots.partition_point(|&root| root < file).saturating_sub(1);
        let neighbours = roots[previous..].iter().take(2).copied();
        first_nearest(self.index.file(file).path(), neighbours.rev(), |&root| self.index.file(root).path())
    }

    /// Whether `use a::b` in a file means `use crate::a::b`, as it does in the 2015 edition.
    pub fn starts_paths_at_crate_root(&self, file: FileId) -> bool {
        innermost_enclosing(self.index.file(file).path(), &self.editions) == Some(&Edition::Rust2015)
    }

    /// Code writes `_` for each `-` in a library's name.
    fn add_library(&mut self, name: &str, root: FileId) {
        self.libraries.entry(name.replace('-', "_")).or_default().push(root);
    }
}

impl<'a> CargoManifest<'a> {
    fn read(index: &FileSet, folder: &'a str) -> Option<Self> {
        let text = read_manifest(index, folder, "Cargo.toml")?;
        Some(Self { folder, table: text.parse().ok()? })
    }

    fn value(&self, section: &str, key: &str) -> Option<&Value> {
        self.table.get(section)?.get(key)
    }

    fn string(&self, section: &str, key: &str) -> Option<&str> {
        self.value(section, key)?.as_str()
    }

    /// Cargo's default is 2015. An edition that is inherited from the workspace is taken to be a later one.
    fn edition(&self) -> Edition {
        match self.value("package", "edition") {
            Some(edition) if edition.as_str() != Some("2015") => Edition::Later,
            _ => Edition::Rust2015,
        }
    }

    fn renamed_dependencies(&self) -> Vec<RenamedDependency<'_>> {
        let mut renamed = Vec::new();
        for section in self.sections_with_dependencies() {
            for table_name in DEPENDENCY_TABLES {
                let Some(Value::Table(dependencies)) = section.get(table_name) else { continue };
                for (alias, dependency) in dependencies {
                    if let Some(Value::String(package)) = dependency.get("package") {
                        renamed.push(RenamedDependency { alias, package });
                    }
                }
            }
        }
        renamed
    }

    /// Dependencies are listed at the top level, under `[workspace]`, and under each `[target.…]`.
    fn sections_with_dependencies(&self) -> Vec<&Table> {
        let mut sections = vec![&self.table];
        if let Some(Value::Table(workspace)) = self.table.get("workspace") {
            sections.push(workspace);
        }
        if let Some(Value::Table(targets)) = self.table.get("target") {
            sections.extend(targets.values().filter_map(Value::as_table));
        }
        sections
    }
}
