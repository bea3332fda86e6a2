//! Decides which changed files a patch covers, and which of those it names without showing their content. This goes by
//! paths, and reads no file.

use rustc_hash::FxHashSet;

use crate::base::error::Result;
use crate::base::paths::folders_above;
use crate::git;
use crate::git::{FileChange, Revisions, Version, VersionContent};
use crate::index::TreeIndex;
use crate::input::walk::{SkipReason, names};

/// A change that the user's paths and patterns cover.
pub(super) struct ScopedChange {
    pub change: FileChange,
    /// Why its content is not shown, if it is not.
    pub withheld: Option<String>,
}

pub(super) fn in_scope(
    index: &TreeIndex,
    revisions: &Revisions,
    changes: Vec<FileChange>,
) -> Result<Vec<ScopedChange>> {
    let has_absent_file = changes.iter().flat_map(FileChange::versions).any(|version| !is_indexed(index, version));
    let ignored = if has_absent_file { revisions.ignored(index.root())? } else { FxHashSet::default() };
    let mut listed_folders = FxHashSet::default();
    let mut scoped = Vec::new();
    for mut change in changes {
        // A file that was renamed into the scope is new to it, and one that was renamed out of it is deleted.
        change.old.take_if(|old| !is_covered(index, old));
        let has_left_scope = change.new.take_if(|new| !is_covered(index, new)).is_some();
        if change.versions().next().is_none() {
            continue;
        }
        if has_left_scope {
            let withheld = Some("moved to a path that is left out".to_owned());
            scoped.push(ScopedChange { change, withheld });
            continue;
        }
        // An untracked folder such as `node_modules` is named once, and not file by file.
        if change.is_untracked
            && let Some(new) = &mut change.new
            && let Some(folder) = skipped_folder(index, &index_path(index, new))
        {
            if !listed_folders.insert(folder.clone()) {
                continue;
            }
            new.path = format!("{folder}/").into_bytes();
        }
        let withheld = change.versions().find_map(|version| why_withheld(index, version, &ignored));
        scoped.push(ScopedChange { change, withheld });
    }
    Ok(scoped)
}

/// A path as the index spells it, which has escapes for backslashes and for bytes that are not UTF-8.
pub(super) fn index_path(index: &TreeIndex, version: &Version) -> String {
    let lossy = String::from_utf8_lossy(&version.path);
    if lossy.contains(['\\', char::REPLACEMENT_CHARACTER]) {
        let location = index.root().join(git::path_from(&version.path));
        if let Some(file) = index.files.iter().find(|file| file.entry.location == location) {
            return file.path().to_owned();
        }
    }
    lossy.into_owned()
}

fn is_indexed(index: &TreeIndex, version: &Version) -> bool {
    index.find(&index_path(index, version)).is_some()
}

fn is_covered(index: &TreeIndex, version: &Version) -> bool {
    let path = index_path(index, version);
    index.why_skipped(&path) != Some(SkipReason::OwnOutput) && index.options.scope.may_cover(index.root(), &path)
}

/// The outermost folder above a file that the walk skipped whole.
fn skipped_folder(index: &TreeIndex, path: &str) -> Option<String> {
    if index.find(path).is_some() {
        return None;
    }
    let skipped = folders_above(path).filter(|folder| index.why_skipped(folder).is_some());
    skipped.last().map(str::to_owned)
}

fn why_withheld(index: &TreeIndex, version: &Version, ignored: &FxHashSet<Vec<u8>>) -> Option<String> {
    if !is_indexed(index, version)
        && let Some(reason) = why_skipped(index, version, ignored)
    {
        return Some(reason.to_string());
    }
    match &version.content {
        VersionContent::Filtered(filter) => {
            Some(format!("only the clean filter {filter:?} can tell whether it changed, and codebale does not run it"))
        }
        VersionContent::Repository => Some("a repository of its own".to_owned()),
        VersionContent::Blob(_) | VersionContent::WorkTree | VersionContent::Link | VersionContent::Submodule(_) => {
            None
        }
    }
}

/// Why no pack would hold a file with this path, which may be gone from the tree by now.
fn why_skipped(index: &TreeIndex, version: &Version, ignored: &FxHashSet<Vec<u8>>) -> Option<SkipReason> {
    let path = index_path(index, version);
    let mut reasons = Vec::from_iter(index.why_skipped(&path));
    reasons.extend(names::path_skips(&path));
    if ignored.contains(&version.path) {
        reasons.push(SkipReason::Ignored);
    }
    // A path in a list of files is "missing" once it is deleted, which is no reason to hide its deletion.
    reasons.into_iter().find(|reason| *reason != SkipReason::Missing && !index.options.reading.keep.contains(reason))
}
