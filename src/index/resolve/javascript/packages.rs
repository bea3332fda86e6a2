//! The Node packages of the tree, by folder and by name.

use rustc_hash::FxHashMap;

use super::package_json::{Dependency, PackageJson};
use crate::index::FileSet;
use crate::index::resolve::nearest::{enclosing, first_nearest, innermost_enclosing};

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

    /// The folders of the packages that depend on this one, in no order.
    pub fn folders_depending_on(&self, name: &str) -> impl Iterator<Item = &'a str> {
        self.by_folder
            .values()
            .filter(move |package| package.dependencies.contains_key(name))
            .map(|package| package.folder)
    }

    /// The package that the file at this path belongs to.
    pub fn holding(&self, path: &str) -> Option<&PackageJson<'a>> {
        innermost_enclosing(path, &self.by_folder)
    }

    /// The package that the file at the path `importer` means by a name. Node looks in the `node_modules` of each
    /// folder above the file, so the innermost package that depends on the name says where it leads.
    pub fn imported_as(&self, importer: &str, name: &str) -> Option<&PackageJson<'a>> {
        match enclosing(importer, &self.by_folder).find_map(|package| package.dependencies.get(name)) {
            Some(Dependency::InFolder(folder)) => self.in_folder(folder),
            Some(Dependency::Renamed(real_name)) => self.nearest_named(importer, real_name),
            Some(Dependency::SameName) | None => self.nearest_named(importer, name),
        }
    }

    fn nearest_named(&self, importer: &str, name: &str) -> Option<&PackageJson<'a>> {
        let folders = self.folders_by_name.get(name)?;
        let nearest = first_nearest(importer, folders.iter().copied(), |&folder| folder)?;
        self.in_folder(nearest)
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
