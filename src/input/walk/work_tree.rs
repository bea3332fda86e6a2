//! Where git's work trees start, and which of them belong to one repository. Nothing here runs git.
//!
//! A *linked* work tree is one that `git worktree add` made. It shares the repository of the first work tree.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::open_regular;
use crate::git;

/// More than a file that holds one path needs.
const LONGEST_POINTER: u64 = 8192;

/// Whether a work tree starts here. As for git, an empty `.git` folder is not enough.
pub(super) fn is_top(folder: &Path) -> bool {
    let dot_git = folder.join(".git");
    match dot_git.metadata() {
        Ok(metadata) => metadata.is_file() || dot_git.join("HEAD").exists(),
        Err(_) => false,
    }
}

/// The top folder of the innermost work tree that holds this path.
pub(crate) fn top_around(location: &Path) -> Option<&Path> {
    location.ancestors().find(|folder| is_top(folder))
}

/// Whether `git worktree add` made `folder`, for the repository that has a work tree at `other_top`.
pub(crate) fn is_linked_to(folder: &Path, other_top: &Path) -> bool {
    let Some(shared) = shared_folder(folder) else { return false };
    dunce::canonicalize(common_folder(other_top)).is_ok_and(|other| other == shared)
}

/// Whether `folder` is a linked work tree inside another work tree of the same repository, and so a copy of its files.
pub(super) fn is_second_copy(folder: &Path) -> bool {
    if shared_folder(folder).is_none() {
        return false;
    }
    // A bare repository has no index and no files of its own, so the work trees in its folder copy nothing.
    folder.ancestors().skip(1).any(|outer| is_linked_to(folder, outer) && git_folder(outer).join("index").exists())
}

/// The top of the repository's first work tree, if a linked one starts at `top`.
pub(crate) fn main_top(top: &Path) -> Option<PathBuf> {
    let shared = shared_folder(top)?;
    if shared.ends_with(".git") { Some(shared.parent()?.to_owned()) } else { None }
}

/// The folder that holds what all of a repository's work trees share, such as `info/exclude`.
pub(super) fn common_folder(top: &Path) -> PathBuf {
    shared_folder(top).unwrap_or_else(|| git_folder(top))
}

/// The real path of the [`common_folder`], if the work tree is a linked one.
fn shared_folder(top: &Path) -> Option<PathBuf> {
    let shared = follow_pointer(&git_folder(top).join("commondir"), b"")?;
    dunce::canonicalize(shared).ok()
}

/// In a submodule or a linked work tree, `.git` is a file that points to the real folder.
pub(super) fn git_folder(top: &Path) -> PathBuf {
    let dot_git = top.join(".git");
    follow_pointer(&dot_git, b"gitdir:").unwrap_or(dot_git)
}

/// The path that a file holds after `prefix`. A relative one starts from the file's folder.
fn follow_pointer(location: &Path, prefix: &[u8]) -> Option<PathBuf> {
    let (file, _) = open_regular(location).ok()?;
    let mut bytes = Vec::new();
    file.take(LONGEST_POINTER).read_to_end(&mut bytes).ok()?;
    let path = git::path_from(bytes.strip_prefix(prefix)?.trim_ascii());
    Some(location.parent()?.join(path))
}
