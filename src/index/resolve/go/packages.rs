//! Groups Go's files into packages, by their folder and their `package` clause. It needs no outlines.

use rustc_hash::FxHashMap;

use crate::base::id::FileId;
use crate::base::paths::{folder_of, name_of};
use crate::index::FileSet;
use crate::index::resolve::entity::PackageId;

pub(super) struct GoPackages<'a> {
    /// A [`PackageId`] is a position in this list.
    packages: Vec<GoPackage<'a>>,
    by_file: FxHashMap<FileId, PackageId>,
    /// The package that an import of each folder gives.
    importable: FxHashMap<&'a str, PackageId>,
}

#[derive(Default)]
pub(super) struct GoPackage<'a> {
    folder: &'a str,
    pub name: &'a str,
    /// Its files but for tests. The one that is named after the package comes first.
    pub files: Vec<FileId>,
    /// All its files, in order.
    pub files_with_tests: Vec<FileId>,
}

impl<'a> GoPackages<'a> {
    pub fn new(index: &'a FileSet, files: &[FileId]) -> Self {
        let mut packages: Vec<GoPackage<'a>> = Vec::new();
        let mut by_folder_and_name = FxHashMap::default();
        let mut by_file = FxHashMap::default();
        for &file in files {
            let folder = folder_of(index.file(file).path());
            let name = index.file(file).survey.namespaces.first().map_or("", String::as_str);
            let position = *by_folder_and_name.entry((folder, name)).or_insert_with(|| {
                packages.push(GoPackage { folder, name, ..GoPackage::default() });
                packages.len() - 1
            });
            packages[position].add_file(index, file);
            by_file.insert(file, PackageId::at(position));
        }

        let importable = importable_packages(&packages);
        Self { packages, by_file, importable }
    }

    pub fn get(&self, id: PackageId) -> &GoPackage<'a> {
        &self.packages[id.position()]
    }

    pub fn of_file(&self, file: FileId) -> &GoPackage<'a> {
        self.get(self.by_file[&file])
    }

    /// The package that an import of this folder gives.
    pub fn in_folder(&self, folder: &str) -> Option<PackageId> {
        self.importable.get(folder).copied()
    }
}

impl GoPackage<'_> {
    fn add_file(&mut self, index: &FileSet, file: FileId) {
        self.files_with_tests.push(file);
        if is_test_file(index, file) {
            return;
        }
        let stem = name_of(index.file(file).path()).strip_suffix(".go");
        if stem == Some(self.name) {
            self.files.insert(0, file);
        } else {
            self.files.push(file);
        }
    }

    /// Whether an import of their common folder more likely means this package than the other. Beside its real package,
    /// a folder may hold external tests, or a code generator in `package main` that builds ignore.
    fn is_likelier_import_than(&self, other: &Self) -> bool {
        let is_main = self.name == "main";
        let is_other_main = other.name == "main";
        if is_main != is_other_main {
            return is_other_main;
        }
        self.files.len() > other.files.len()
    }
}

/// Whether the Go compiler takes a file for a test.
pub(super) fn is_test_file(index: &FileSet, file: FileId) -> bool {
    index.file(file).path().ends_with("_test.go")
}

fn importable_packages<'a>(packages: &[GoPackage<'a>]) -> FxHashMap<&'a str, PackageId> {
    let mut importable: FxHashMap<&str, PackageId> = FxHashMap::default();
    for (position, package) in packages.iter().enumerate() {
        let best = importable.entry(package.folder).or_insert(PackageId::at(position));
        if package.is_likelier_import_than(&packages[best.position()]) {
            *best = PackageId::at(position);
        }
    }
    importable
}
