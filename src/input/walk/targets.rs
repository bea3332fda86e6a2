//! Turns the paths that were typed into a root and the *targets* under it, which are the files and folders to walk.
//! Each is a real path: it is absolute, and has no links in it.

use std::io;
use std::path::{Component, Path, PathBuf};

use super::{Scope, SkipReason};
use crate::base::error::{Error, Result};

/// The files and folders that a walk is to list.
#[derive(PartialEq)]
pub(super) struct Targets {
    pub root: PathBuf,
    /// Absolute and sorted, so that what is inside a folder directly follows it. There is at least one.
    pub paths: Vec<PathBuf>,
    pub origin: TargetOrigin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TargetOrigin {
    /// The user named each one, which overrides the rules that would skip it.
    Named,
    /// They come from a list or a program, so every rule applies to them.
    Listed,
}

impl Targets {
    pub fn of(scope: &Scope) -> Result<Self> {
        if let Some(reason) = scope.keep.iter().find(|reason| !SkipReason::KEEPABLE.contains(reason)) {
            return Err(Error::NotKeepable { name: reason.to_string() });
        }
        if scope.listed { Self::listed(&scope.paths) } else { Self::named(&scope.paths) }
    }

    fn named(typed: &[PathBuf]) -> Result<Self> {
        let paths = if typed.is_empty() { vec![current_folder()?] } else { resolve_and_sort(typed, existing)? };
        Ok(Self { root: common_ancestor(&paths)?, paths, origin: TargetOrigin::Named })
    }

    /// A listed path may be missing, and is not followed if it is a link.
    fn listed(listed: &[PathBuf]) -> Result<Self> {
        if listed.is_empty() {
            return Err(Error::InvalidScope("the list of paths is empty".to_owned()));
        }
        let paths = resolve_and_sort(listed, real_parent)?;
        let here = current_folder()?;
        let root = if holds_all(&here, &paths) { here } else { common_ancestor(&paths)? };
        Ok(Self { root, paths, origin: TargetOrigin::Listed })
    }

    pub fn is_one_file(&self) -> bool {
        matches!(&self.paths[..], [only] if only.is_file())
    }

    /// The only target, or else the root. The walk asks about nothing that is not at it, under it or above it.
    pub fn innermost_common_path(&self) -> &Path {
        match &self.paths[..] {
            [only] => only,
            _ => &self.root,
        }
    }
}

/// The targets that are at `location` or inside it.
pub(super) fn targets_within<'a>(sorted: &'a [PathBuf], location: &Path) -> &'a [PathBuf] {
    let start = sorted.partition_point(|target| target.as_path() < location);
    let count = sorted[start..].partition_point(|target| target.starts_with(location));
    &sorted[start..start + count]
}

/// The real path if there is one, or else where the path would be once it is made.
pub(super) fn real(path: &Path) -> Result<PathBuf> {
    dunce::canonicalize(path).or_else(|_| real_parent(path))
}

/// Follows the links among a path's folders, as far as they exist, but not its last name.
pub(super) fn real_parent(path: &Path) -> Result<PathBuf> {
    let absolute = std::path::absolute(path).map_err(Error::at(path))?;
    for folder in absolute.ancestors().skip(1) {
        let Ok(mut real) = dunce::canonicalize(folder) else { continue };
        for component in absolute.components().skip(folder.components().count()) {
            if component == Component::ParentDir {
                real.pop();
            } else {
                real.push(component);
            }
        }
        return Ok(real);
    }
    Ok(absolute)
}

/// The real path of something that the user named. A broken link stays a link, to be reported as one.
fn existing(path: &Path) -> Result<PathBuf> {
    let cause = match dunce::canonicalize(path) {
        Ok(real) => return Ok(real),
        Err(cause) => cause,
    };
    if path.is_symlink() {
        return real_parent(path);
    }
    if cause.kind() == io::ErrorKind::NotFound && path.to_string_lossy().contains(['*', '?']) {
        return Err(Error::PathIsPattern(path.to_owned()));
    }
    Err(Error::at(path)(cause))
}

fn resolve_and_sort(paths: &[PathBuf], resolve: fn(&Path) -> Result<PathBuf>) -> Result<Vec<PathBuf>> {
    let mut resolved: Vec<PathBuf> = paths.iter().map(|path| resolve(path)).collect::<Result<_>>()?;
    resolved.sort();
    resolved.dedup();
    Ok(resolved)
}

fn current_folder() -> Result<PathBuf> {
    dunce::canonicalize(".").map_err(Error::at("."))
}

/// The deepest folder that holds all these paths, which may be one of them.
fn common_ancestor(paths: &[PathBuf]) -> Result<PathBuf> {
    for folder in paths[0].ancestors() {
        if holds_all(folder, paths) && folder.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
            return Ok(folder.to_owned());
        }
    }
    Err(Error::InvalidScope("the paths have no folder in common".to_owned()))
}

fn holds_all(folder: &Path, paths: &[PathBuf]) -> bool {
    paths.iter().all(|path| path.starts_with(folder))
}
