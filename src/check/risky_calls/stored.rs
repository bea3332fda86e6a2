//! The scans of a tree's files, which the cache keeps so that a file is parsed for its calls only once.

use rustc_hash::FxHashMap;

use super::{CallScan, scan};
use crate::base::error::Result;
use crate::base::id::FileId;
use crate::index::TreeIndex;
use crate::index::cache::Cached;

/// The scans of some of a tree's files.
pub(in crate::check) struct TreeScans {
    by_file: FxHashMap<FileId, CallScan>,
}

impl TreeScans {
    /// Only these files are scanned, so a small pack of a large tree does not pay for the rest.
    pub fn new(index: &TreeIndex, files: impl Iterator<Item = FileId>) -> Result<Self> {
        // A file in no known language has no calls, so its text need not be read.
        let mut ids: Vec<FileId> = files.filter(|&id| index.file(id).language().is_some()).collect();
        ids.sort_unstable();
        ids.dedup();
        let scans = index.map_files(&ids, |id| index.file(id).derived(|text| scan(index.outline(id), text, None)))?;
        Ok(Self { by_file: ids.into_iter().zip(scans).collect() })
    }

    /// It gives nothing for a file that was not asked for, or that is in no known language.
    pub fn get(&self, file: FileId) -> Option<&CallScan> {
        self.by_file.get(&file)
    }
}

impl Cached for CallScan {
    const KIND: &str = "calls";
}
