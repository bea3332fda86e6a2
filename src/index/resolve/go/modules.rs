//! Turns a Go import path into a package, by the `go.mod` and `go.work` files of the tree.

use rustc_hash::FxHashMap;

use super::manifest::{GoManifest, ModuleReplacement};
use super::packages::GoPackages;
use crate::base::id::FileId;
use crate::base::paths::{folder_of, folders_above};
use crate::index::FileSet;
use crate::index::resolve::entity::PackageId;
use crate::index::resolve::folders::{folders_holding, join, read_manifest};
use crate::index::resolve::nearest::{all_nearest, enclosing};

/// In the order in which their replacements apply.
const MANIFEST_NAMES: [&str; 2] = ["go.work", "go.mod"];

/// The path of the standard library's module, which its import paths leave out.
const STANDARD_MODULE: &str = "std";

/// The imports of at most this many files, spread evenly over the tree, are read to guess the path of its root.
const MOST_VOTING_FILES: usize = 64;

pub(super) struct GoModules<'a> {
    index: &'a FileSet,
    /// The modules with each path, in the order of their folders. Examples and test data often share a path.
    by_path: FxHashMap<String, Vec<GoModule<'a>>>,
    manifest_folders: FxHashMap<&'a str, ManifestFolder<'a>>,
}

struct GoModule<'a> {
    folder: &'a str,
    /// The file that stands for the module when nearness is measured.
    first_file: FileId,
}

/// A folder that has a `go.mod`, a `go.work` or both.
struct ManifestFolder<'a> {
    folder: &'a str,
    replacements: Vec<ModuleReplacement>,
}

impl<'a> GoModules<'a> {
    pub fn new(index: &'a FileSet, files: &[FileId], packages: &GoPackages<'_>) -> Self {
        let mut modules = Self { index, by_path: FxHashMap::default(), manifest_folders: FxHashMap::default() };
        for folder in folders_holding(index, files) {
            for name in MANIFEST_NAMES {
                if let Some(text) = read_manifest(index, folder, name) {
                    modules.add_manifest(files, folder, GoManifest::parse(folder, &text));
                }
            }
        }
        if modules.by_path.is_empty()
            && let Some(module_path) = guess_path_of_root(index, files, packages)
        {
            modules.by_path.insert(module_path.to_owned(), vec![GoModule { folder: "", first_file: files[0] }]);
        }
        modules
    }

    /// The package that a file means by an import path, if it is in the tree.
    pub fn imported_package(&self, packages: &GoPackages<'_>, file: FileId, import_path: &str) -> Option<PackageId> {
        let file_path = self.index.file(file).path();
        if import_path.starts_with('.') {
            return package_at(packages, folder_of(file_path), import_path);
        }

        // Any start of the import path may be the module's path. As in Go, the longest that has the package wins.
        for module_path in std::iter::once(import_path).chain(folders_above(import_path)) {
            if let Some(folder) = self.module_folder(file, module_path)
                && let Some(package) = package_at(packages, folder, &import_path[module_path.len()..])
            {
                return Some(package);
            }
        }

        for manifests in enclosing(file_path, &self.manifest_folders) {
            if let Some(vendor) = join(manifests.folder, "vendor")
                && let Some(package) = package_at(packages, &vendor, import_path)
            {
                return Some(package);
            }
        }
        None
    }

    fn add_manifest(&mut self, files: &[FileId], folder: &'a str, manifest: GoManifest) {
        if let Some(module_path) = manifest.module_path {
            let first_file = files[files.partition_point(|&file| self.index.file(file).path() < folder)];
            self.by_path.entry(module_path).or_default().push(GoModule { folder, first_file });
        }
        let known = self.manifest_folders.entry(folder).or_insert(ManifestFolder { folder, replacements: Vec::new() });
        known.replacements.extend(manifest.replacements);
    }

    /// The folder of the module that a file means by this path. A `replace` directive decides first. After that, the
    /// file's own module goes before the nearest other.
    fn module_folder(&self, file: FileId, module_path: &str) -> Option<&str> {
        let file_path = self.index.file(file).path();
        if let Some(folder) = self.replacement_folder(file_path, module_path) {
            return Some(folder);
        }

        let declared_path = if module_path.is_empty() { STANDARD_MODULE } else { module_path };
        let candidates = self.by_path.get(declared_path)?;
        if let Some(own) = candidates.iter().rfind(|module| module.holds(file_path)) {
            return Some(own.folder);
        }
        let nearest = all_nearest(self.index, file, candidates, |module| module.first_file).first()?;
        Some(nearest.folder)
    }

    fn replacement_folder(&self, file_path: &str, module_path: &str) -> Option<&str> {
        for manifests in enclosing(file_path, &self.manifest_folders) {
            for replacement in &manifests.replacements {
                if replacement.module_path == module_path {
                    return Some(&replacement.folder);
                }
            }
        }
        None
    }
}

impl GoModule<'_> {
    fn holds(&self, path: &str) -> bool {
        folders_above(path).any(|folder| folder == self.folder)
    }
}

fn package_at(packages: &GoPackages<'_>, folder: &str, relative: &str) -> Option<PackageId> {
    packages.in_folder(&join(folder, relative)?)
}

/// The import path of the tree's root, for a tree with no `go.mod`, such as one folder of a larger module. Each import
/// that ends in a folder of the tree votes for what stands before that folder, and the most votes win.
fn guess_path_of_root<'a>(index: &'a FileSet, files: &[FileId], packages: &GoPackages<'_>) -> Option<&'a str> {
    let mut votes: FxHashMap<&str, usize> = FxHashMap::default();
    for &file in files.iter().step_by(files.len().div_ceil(MOST_VOTING_FILES)) {
        let outline = index.outline(file);
        for import in &outline.imports {
            // A module's path starts with a domain name. Without a dot, this is the standard library.
            if let Some(root_path) = before_package_folder(packages, outline.str(import.module))
                && root_path.contains('.')
            {
                *votes.entry(root_path).or_default() += 1;
            }
        }
    }
    let (winner, _) = votes.into_iter().max_by_key(|&(root_path, count)| (count, root_path))?;
    Some(winner)
}

/// The shortest start of an import path after which the rest is the folder of a package.
fn before_package_folder<'p>(packages: &GoPackages<'_>, import_path: &'p str) -> Option<&'p str> {
    for (slash, _) in import_path.match_indices('/') {
        let start = &import_path[..slash];
        let rest = &import_path[slash + 1..];
        if !start.is_empty() && packages.in_folder(rest).is_some() {
            return Some(start);
        }
    }
    None
}
