//! Finds the file that an `#include`, a `require` or a `source` names, without the search path that the real tool has.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::folders::{file_at, join};
use super::nearest::all_nearest;
use crate::base::id::FileId;
use crate::base::paths::{folder_of, folders_above};
use crate::index::FileSet;

/// What ends or marks the part of a path that a script computes, as in `$HERE`, `${HERE}`, `$(pwd)` and `` `pwd` ``.
const EXPRESSION_MARKS: [char; 4] = ['$', ')', '}', '`'];

pub(super) struct FileFinder<'a> {
    index: &'a FileSet,
    /// The files by each suffix of their paths, in order. The suffixes of `a/b/c.h` are `c.h`, `b/c.h` and `a/b/c.h`.
    /// It is built on first use, since most languages never search.
    by_suffix: OnceLock<FxHashMap<&'a str, Vec<FileId>>>,
}

impl<'a> FileFinder<'a> {
    pub fn new(index: &'a FileSet) -> Self {
        Self { index, by_suffix: OnceLock::new() }
    }

    /// The file that `relative` names from the folder of the file `from`.
    pub fn beside(&self, from: FileId, relative: &str) -> Option<FileId> {
        file_at(self.index, folder_of(self.index.file(from).path()), relative)
    }

    /// Walks up from a file's folder to the root, and looks for `relative` in each of the `subfolders` of each folder
    /// on the way. The subfolder `""` is the folder itself. A file never finds itself.
    pub fn above(&self, from: FileId, subfolders: &[&str], relative: &str) -> Option<FileId> {
        // This turns away most paths that are not in the tree before any string is built.
        if self.ending_in(after_dots(relative)).is_empty() {
            return None;
        }
        for folder in folders_above(self.index.file(from).path()) {
            for subfolder in subfolders {
                if let Some(searched) = join(folder, subfolder)
                    && let Some(found) = file_at(self.index, &searched, relative)
                    && found != from
                {
                    return Some(found);
                }
            }
        }
        None
    }

    /// The one file whose path has this suffix and that is nearer to `from` than any other such file.
    pub fn anywhere(&self, from: FileId, suffix: &str) -> Option<FileId> {
        match all_nearest(self.index, from, self.ending_in(suffix), |&file| file) {
            &[only] if only != from => Some(only),
            _ => None,
        }
    }

    /// The file that a script names by a path which it builds as it runs. Only the literal end of the path is known, so
    /// for `"$HERE/lib/log.sh"` this searches for `lib/log.sh`.
    pub fn computed(&self, from: FileId, written: &str) -> Option<FileId> {
        let unquoted = literal_end(written)?.replace(['"', '\''], "");
        let relative = unquoted.trim_start_matches('/');
        self.above(from, &[""], relative).or_else(|| self.anywhere(from, after_dots(relative)))
    }

    /// The files whose paths end in these whole names, in order.
    pub fn ending_in(&self, suffix: &str) -> &[FileId] {
        let by_suffix = self.by_suffix.get_or_init(|| files_by_suffix(self.index));
        match by_suffix.get(suffix) {
            Some(files) => files,
            None => &[],
        }
    }
}

fn files_by_suffix(index: &FileSet) -> FxHashMap<&str, Vec<FileId>> {
    let mut by_suffix: FxHashMap<&str, Vec<FileId>> = FxHashMap::default();
    for file in index.file_ids() {
        let mut suffix = index.file(file).path();
        by_suffix.entry(suffix).or_default().push(file);
        while let Some((_, shorter)) = suffix.split_once('/') {
            suffix = shorter;
            by_suffix.entry(suffix).or_default().push(file);
        }
    }
    by_suffix
}

/// What follows the last `./` or `../` of a path. The path of the file that it names must end in this.
fn after_dots(relative: &str) -> &str {
    match relative.rsplit_once("./") {
        Some((_, after)) => after,
        None => relative,
    }
}

/// The names that follow the last computed part of a path, or `None` if even the file's name is computed.
fn literal_end(written: &str) -> Option<&str> {
    let Some(last_mark) = written.rfind(EXPRESSION_MARKS) else { return Some(written) };
    let (_, literal) = written[last_mark..].split_once('/')?;
    Some(literal)
}
