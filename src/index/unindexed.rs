//! Files that decide how imports resolve and are not in the index, such as a `tsconfig.json` under `--include '*.ts'`.
//!
//! The walk does not list them, so a refresh would not notice an edit to one. Each look at such a file is therefore
//! noted with what it found, and a refresh looks again.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rkyv::{Archive, Deserialize, Serialize};

use super::FileSet;
use crate::base::files::fingerprint;
use crate::input::{source, walk};

#[derive(Default)]
pub(super) struct UnindexedFiles {
    looks: Mutex<BTreeSet<Look>>,
}

/// One look at a path, which is relative to the root, and what it found.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Archive, Serialize, Deserialize)]
pub(super) enum Look {
    /// The hash is `None` if there was no text to read.
    Text {
        path: String,
        hash: Option<u64>,
    },
    Existence {
        path: String,
        is_file: bool,
    },
}

impl UnindexedFiles {
    /// The text of a file under the root, decoded and redacted as an indexed one is.
    pub fn text(&self, files: &FileSet, path: &str) -> Option<String> {
        // Most folders have no manifest, and the walk has already shown that.
        if files.is_whole_folder && files.why_skipped(path).is_none() {
            return None;
        }
        let text = read_text(files, path);
        self.lock().insert(Look::Text { path: path.to_owned(), hash: hash_of(text.as_deref()) });
        text
    }

    /// Whether there is a file at a path, which may lead out of the root.
    pub fn is_file(&self, files: &FileSet, path: &str) -> bool {
        let is_file = files.root().join(path).is_file();
        self.lock().insert(Look::Existence { path: path.to_owned(), is_file });
        is_file
    }

    pub fn looks(&self) -> Vec<Look> {
        self.lock().iter().cloned().collect()
    }

    /// Whether every look would find what it found before.
    pub fn are_unchanged(&self, files: &FileSet) -> bool {
        self.lock().iter().all(|look| finds_the_same(files, look))
    }

    /// Whether the looks of an earlier run find what they found then. If they do, they count as this run's own.
    pub fn look_again(&self, files: &FileSet, looks: &[Look]) -> bool {
        let are_unchanged = looks.iter().all(|look| finds_the_same(files, look));
        if are_unchanged {
            self.lock().extend(looks.iter().cloned());
        }
        are_unchanged
    }

    fn lock(&self) -> MutexGuard<'_, BTreeSet<Look>> {
        self.looks.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn finds_the_same(files: &FileSet, look: &Look) -> bool {
    match look {
        Look::Text { path, hash } => hash_of(read_text(files, path).as_deref()) == *hash,
        Look::Existence { path, is_file } => files.root().join(path).is_file() == *is_file,
    }
}

fn read_text(files: &FileSet, path: &str) -> Option<String> {
    let location = files.root().join(path);
    if !location.is_file() {
        return None;
    }
    let listed = walk::find(files.root(), &location)?;
    let bytes = source::read(&listed).ok()?;
    let decoded = source::decode(&listed, bytes, &files.loader.reading).ok()?;
    Some(decoded.text)
}

fn hash_of(text: Option<&str>) -> Option<u64> {
    text.map(|text| fingerprint(text.as_bytes()))
}
