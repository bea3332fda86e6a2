//! The Node packages of the tree, by folder and by name.

use rustc_hash::FxHashMap;

use super::package_json::PackageJson;
use crate::index::FileSet;
use crate::index::resolve::nearest::{first_nearest, innermost_enclosing};

/// The packages in these folders are data for tests. They often borrow the names of real packages, so they are never
/// found by name.
const FIXTURE_FOLDERS: [&str; 5] = ["fixtures", "__fixtures__", "__mocks__", "__tests__", "test"];

pub(super) struct NodePackages<'a> {
    by_folder: FxHashMap<&'a str, PackageJson<'a>>,
    /// Each list is sorted.
    folders_by_name: FxHashMap<String, Vec<&'a str>>,
}

/// A specifier that starts with a package's name.
pub(super) struct PackageSpecifier<'s> {
    /// Such as `react` or `@shop/ui`.
    pub name: &'s str,
    /// What follows the name, such as `/button`. It may be empty.
    pub subpath: &'s str,
}

impl<'a> NodePackages<'a> {
    /// Reads the `package.json` of each of these folders that has one. The folders must be sorted.
    pub fn new(index: &FileSet, folders: &[&'a str]) -> Self {
        let by_folder: FxHashMap<&str, PackageJson> =
            folders.iter().filter_map(|&folder| Some((folder, PackageJson::read(index, folder)?))).collect();
        let mut folders_by_name: FxHashMap<String, Vec<&str>> = FxHashMap::default();
        for &folder in folders {
            if let Some(package) = by_folder.get(folder)
                && let Some(name) = &package.name
                && !is_in_fixture_folder(folder)
            {
                folders_by_name.entry(name.clone()).or_default().push(folder);
            }
        }
        Self { by_folder, folders_by_name }
    }

    pub fn in_folder(&self, folder: &str) -> Option<&PackageJson<'a>> {
        self.by_folder.get(folder)
    }

    /// The package that the file at this path belongs to.
    pub fn holding(&self, path: &str) -> Option<&PackageJson<'a>> {
        innermost_enclosing(path, &self.by_folder)
    }

    /// The package that the file at the path `importer` means by a name: the one that its own package links to, or else
    /// the nearest with that name.
    pub fn imported_as(&self, importer: &str, name: &str) -> Option<&PackageJson<'a>> {
        if let Some(own_package) = self.holding(importer)
            && let Some(linked_folder) = own_package.linked_folders.get(name)
        {
            return self.in_folder(linked_folder);
        }
        let folders = self.folders_by_name.get(name)?;
        let nearest = first_nearest(importer, folders.iter().copied(), |&folder| folder)?;
        self.in_folder(nearest)
    }

    /// The folder of the first package with this name, in the order of their paths.
    pub fn first_folder_named(&self, name: &str) -> Option<&'a str> {
        self.folders_by_name.get(name)?.first().copied()
    }
}

impl<'s> PackageSpecifier<'s> {
    pub fn parse(specifier: &'s str) -> Self {
        let slashes_in_name = if specifier.starts_with('@') { 1 } else { 0 };
        let name_end = match specifier.match_indices('/').nth(slashes_in_name) {
            Some((slash, _)) => slash,
            None => specifier.len(),
        };
        let (name, subpath) = specifier.split_at(name_end);
        Self { name, subpath }
    }
}

fn is_in_fixture_folder(folder: &str) -> bool {
    folder.split('/').any(|name| FIXTURE_FOLDERS.contains(&name))
}
