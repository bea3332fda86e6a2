//! The files whose units a query is matched with. They are the only ones that it needs parsed.

use rustc_hash::FxHashMap;

use crate::base::error::Result;
use crate::base::id::FileId;
use crate::index::TreeIndex;
use crate::index::words::{FileTerms, SearchUnit, TreeUnitId};

#[derive(Default)]
pub(super) struct SearchedFiles<'a> {
    by_id: FxHashMap<FileId, &'a FileTerms>,
}

impl<'a> SearchedFiles<'a> {
    /// Gets the units of more files, in parallel.
    pub fn add(&mut self, index: &'a TreeIndex, files: &[FileId]) -> Result<()> {
        let terms = index.map_files(files, |file| index.file(file).terms())?;
        self.by_id.extend(files.iter().copied().zip(terms));
        Ok(())
    }

    pub fn get(&self, file: FileId) -> Option<&'a FileTerms> {
        self.by_id.get(&file).copied()
    }

    /// The file must have been added.
    pub fn file(&self, file: FileId) -> &'a FileTerms {
        self.by_id[&file]
    }

    pub fn unit(&self, id: TreeUnitId) -> &'a SearchUnit {
        self.file(id.file).unit(id.unit)
    }

    /// In no particular order.
    pub fn all(&self) -> impl Iterator<Item = (FileId, &'a FileTerms)> {
        self.by_id.iter().map(|(&file, &terms)| (file, terms))
    }
}
