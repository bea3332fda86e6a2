//! Joins relative paths, lists the folders that hold code, and reads the manifests in them.

use rustc_hash::FxHashSet;

use crate::base::id::FileId;
use crate::base::paths::folders_above;
use crate::index::FileSet;

/// The path that `relative` names from `folder`, without `.` and `..`, or `None` if it leaves the root.
pub(super) fn join(folder: &str, relative: &str) -> Option<String> {
    let mut names = Vec::new();
    for name in folder.split('/').chain(relative.split('/')) {
        match name {
            "" | "." => {}
            ".." => {
                names.pop()?;
            }
            _ => names.push(name),
        }
    }
    Some(names.join("/"))
}

/// The indexed file that `relative` names from `folder`.
pub(super) fn file_at(index: &FileSet, folder: &str, relative: &str) -> Option<FileId> {
    index.find(&join(folder, relative)?)
}

/// Every folder that holds one of these files at any depth, sorted.
pub(super) fn folders_holding<'a>(index: &'a FileSet, files: &[FileId]) -> Vec<&'a str> {
    let mut seen = FxHashSet::default();
    let mut folders = Vec::new();
    for &file in files {
        for folder in folders_above(index.file(file).path()) {
            // The folders above a known folder are known too.
            if !seen.insert(folder) {
                break;
            }
            folders.push(folder);
        }
    }
    folders.sort_unstable();
    folders
}

/// The text of a file that describes a project's layout, such as `Cargo.toml`. One that is not in the index is read
/// from the disk, so that imports still resolve when the user has asked for only some of the files.
pub(super) fn read_manifest(index: &FileSet, folder: &str, name: &str) -> Option<String> {
    let path = join(folder, name)?;
    if let Some(file) = index.find(&path) {
        return Some(index.text_unless_changed(file)?.to_string());
    }
    index.unindexed.text(index, &path)
}
