//! Finds the folders that are Swift modules.
//!
//! Each target of a `Package.swift` is a module. The files of `.target(name: "Cart")` are in `Sources/Cart`, unless a
//! `path:` argument says otherwise. The manifest is a program, so it is only searched for such calls. The files that
//! are in no target make up one more module, as those of an app do.

use rustc_hash::FxHashMap;

use crate::base::id::FileId;
use crate::base::paths::{folder_of, name_of};
use crate::index::FileSet;
use crate::index::resolve::Reach;
use crate::index::resolve::folders::{folders_holding, join, read_manifest};
use crate::index::words::Evidence;

/// What `.target(`, `.testTarget(`, `.executableTarget(` and the like all end in.
const TARGET_CALL: &str = "arget(";
/// The one call that declares a target and does not end so.
const MACRO_CALL: &str = ".macro(";

/// The folders in which a target with no `path:` has a folder of its own name.
const TARGET_PARENTS: [&str; 3] = ["Sources", "Source", "Tests"];

/// The name of each target, by its folder.
pub(super) fn swift_targets(index: &FileSet, files: &[FileId], reach: Reach<'_>) -> FxHashMap<String, String> {
    let folders = folders_holding(index, files);
    let mut targets = FxHashMap::default();
    for folder in &folders {
        if let Some(manifest) = read_manifest(index, folder, "Package.swift") {
            add_declared_targets(&mut targets, folder, &manifest);
        }
    }
    if targets.is_empty() {
        return guess_targets(index, files, reach, &folders);
    }
    targets
}

fn add_declared_targets(targets: &mut FxHashMap<String, String>, package_folder: &str, manifest: &str) {
    // The text from one call up to the next is taken for its arguments.
    let calls = manifest.split(TARGET_CALL).skip(1).flat_map(|text| text.split(MACRO_CALL));
    for arguments in calls {
        let Some(name) = string_argument(arguments, "name:") else { continue };
        let paths = match string_argument(arguments, "path:") {
            Some(path) => vec![path.to_owned()],
            None => TARGET_PARENTS.iter().map(|parent| format!("{parent}/{name}")).collect(),
        };
        for path in paths {
            if let Some(folder) = join(package_folder, &path) {
                targets.insert(folder, name.to_owned());
            }
        }
    }
}

/// The first quoted string after a label.
fn string_argument<'a>(arguments: &'a str, label: &str) -> Option<&'a str> {
    let (_, after_label) = arguments.split_once(label)?;
    after_label.split('"').nth(1)
}

/// Without a manifest, a folder in `Sources` is a module if some file imports its name.
fn guess_targets(index: &FileSet, files: &[FileId], reach: Reach<'_>, folders: &[&str]) -> FxHashMap<String, String> {
    let mut targets = FxHashMap::default();
    for &folder in folders.iter().filter(|folder| name_of(folder_of(folder)) == "Sources") {
        let name = name_of(folder);
        if reach.worth_a_look(index, files, name, Evidence::Mention).into_iter().any(|file| imports(index, file, name))
        {
            targets.insert(folder.to_owned(), name.to_owned());
        }
    }
    targets
}

fn imports(index: &FileSet, file: FileId, module: &str) -> bool {
    let outline = index.outline(file);
    outline.imports.iter().any(|import| outline.str(import.module) == module)
}
