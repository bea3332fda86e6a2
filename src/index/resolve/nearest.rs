//! Nearness by folder, which stands in for the build settings that we do not have. There are two ideas.
//!
//! - A file is governed by the manifests in the folders that *enclose* it, and most of all by the innermost.
//! - Of several candidates with the right name, a file most likely means the *nearest*: the one whose path shares the
//!   most leading folders with its own. From `a/b/main.c`, `a/b/c/util.h` is nearer than `a/util.h`.

use std::borrow::Borrow;
use std::cmp::Reverse;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::base::id::{DefinitionId, FileId};
use crate::base::paths::folders_above;
use crate::index::FileSet;

/// The values for the folders that hold a path, the innermost first.
pub(super) fn enclosing<'m, K, V>(path: &str, by_folder: &'m FxHashMap<K, V>) -> impl Iterator<Item = &'m V>
where
    K: Borrow<str> + Eq + Hash,
{
    folders_above(path).filter_map(|folder| by_folder.get(folder))
}

/// The value for the innermost folder that holds a path and has a value.
pub(super) fn innermost_enclosing<'m, K, V>(path: &str, by_folder: &'m FxHashMap<K, V>) -> Option<&'m V>
where
    K: Borrow<str> + Eq + Hash,
{
    enclosing(path, by_folder).next()
}

/// The measure of nearness: how many names two paths have in common before they part.
pub(super) fn shared_depth(path: &str, other: &str) -> usize {
    path.split('/').zip(other.split('/')).take_while(|(name, other_name)| name == other_name).count()
}

/// The candidate that is nearest to a path. Of several that are equally near, it is the first.
pub(super) fn first_nearest<'p, T>(
    from: &str,
    candidates: impl Iterator<Item = T>,
    path_of: impl Fn(&T) -> &'p str,
) -> Option<T> {
    candidates.min_by_key(|candidate| Reverse(shared_depth(from, path_of(candidate))))
}

/// All the candidates that are nearest to a file, so that the caller can tell whether one is nearer than all others.
///
/// The candidates must be in the order of their files. Those under any one folder are then side by side, and a binary
/// search for each folder above the file finds them without a look at the rest, of which there may be thousands.
pub(super) fn all_nearest<'c, T>(
    index: &FileSet,
    from: FileId,
    candidates: &'c [T],
    file_of: impl Fn(&T) -> FileId,
) -> &'c [T] {
    if candidates.len() < 2 {
        return candidates;
    }
    let from_path = index.file(from).path();
    for folder in folders_above(from_path) {
        if folder.is_empty() {
            break;
        }
        let with_slash = &from_path[..=folder.len()];
        let start = candidates.partition_point(|candidate| index.file(file_of(candidate)).path() < with_slash);
        let rest = &candidates[start..];
        let count = rest.partition_point(|candidate| index.file(file_of(candidate)).path().starts_with(with_slash));
        if count > 0 {
            return &rest[..count];
        }
    }
    candidates
}

/// The definition that is nearest to a file, or `None` if several files are equally near. Several definitions in the
/// one nearest file are overloads, and the first stands for them all. The definitions must be in the order of their
/// files.
pub(super) fn nearest_definition(index: &FileSet, from: FileId, definitions: &[DefinitionId]) -> Option<DefinitionId> {
    let nearest = all_nearest(index, from, definitions, |definition| definition.file);
    let first = *nearest.first()?;
    let last = *nearest.last()?;
    if first.file == last.file { Some(first) } else { None }
}
