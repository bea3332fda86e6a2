//! The files of an index, by their ids, and the word index of them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::build::{FreshNames, SurveyedListing};
use super::cache::Cache;
use super::file::{FileLoader, IndexedFile};
use super::parallel::map_largest_first;
use super::unindexed::UnindexedFiles;
use super::words::{InvertedIndex, NameIndex, WordKind};
use super::{Cancellation, Options};
use crate::base::error::Result;
use crate::base::id::{DefinitionId, FileId, Id};
use crate::base::paths::folders_above;
use crate::base::text::Text;
use crate::input::walk::{self, SkipReason, Skipped};
use crate::syntax::{Definition, Outline};

/// The files of a tree at one moment. A refresh makes a new set, which shares the unchanged files with the old one.
pub struct FileSet {
    root: PathBuf,
    /// Sorted by path. A [`FileId`] is a position in this list.
    pub(crate) files: Vec<Arc<IndexedFile>>,
    /// What the walk left out, and the files that were left out for their content. Sorted by path.
    skipped: Vec<Skipped>,
    /// Whether the walk went through all of the root, so that every path in it is either indexed or skipped.
    pub(super) is_whole_folder: bool,
    pub(super) loader: Arc<FileLoader>,
    pub(super) cancellation: Cancellation,
    pub(super) unindexed: Arc<UnindexedFiles>,
    names: OnceLock<NameIndex>,
    terms: OnceLock<InvertedIndex>,
    /// The word indexes of an earlier set, most of whose segments can be used again.
    earlier_names: Option<InvertedIndex>,
    earlier_terms: Option<InvertedIndex>,
}

impl FileSet {
    /// Fails if there is no file to index.
    pub(super) fn new(
        surveyed: &SurveyedListing,
        loader: Arc<FileLoader>,
        options: &Options,
        earlier: Option<&Self>,
    ) -> Result<Self> {
        let listing = &surveyed.listing;
        let mut files = Vec::with_capacity(listing.entries.len());
        let mut skipped = listing.skipped.clone();
        for (listed, entry) in listing.entries.iter().zip(&surveyed.entries) {
            match &entry.file {
                Ok(file) => files.push(Arc::clone(file)),
                Err(reason) => skipped.push(Skipped { path: listed.path.clone(), reason: *reason, rule: None }),
            }
        }
        skipped.sort_by(|a, b| a.path.cmp(&b.path));
        if files.is_empty() {
            return Err(walk::why_nothing(&skipped, listing.warnings.clone()));
        }
        Ok(Self {
            root: listing.root.clone(),
            files,
            skipped,
            is_whole_folder: options.scope.is_one_folder(),
            loader,
            cancellation: earlier.map(|earlier| earlier.cancellation.clone()).unwrap_or_default(),
            unindexed: Arc::default(),
            names: OnceLock::new(),
            terms: OnceLock::new(),
            earlier_names: earlier.and_then(Self::latest_names).map(InvertedIndex::only_segments),
            earlier_terms: earlier.and_then(Self::latest_terms).map(InvertedIndex::only_segments),
        })
    }

    /// The same files under the same ids, but with nothing in these. It is for resolving names without parsing them.
    pub(super) fn with_emptied(&self, emptied: &[FileId]) -> Self {
        let mut files = self.files.clone();
        for id in emptied {
            files[id.index()] = Arc::new(self.file(*id).emptied());
        }
        Self {
            root: self.root.clone(),
            files,
            skipped: self.skipped.clone(),
            is_whole_folder: self.is_whole_folder,
            loader: Arc::clone(&self.loader),
            cancellation: self.cancellation.clone(),
            unindexed: Arc::clone(&self.unindexed),
            names: OnceLock::new(),
            terms: OnceLock::new(),
            earlier_names: None,
            earlier_terms: None,
        }
    }

    fn latest_names(&self) -> Option<&InvertedIndex> {
        self.names.get().map(NameIndex::inverted).or(self.earlier_names.as_ref())
    }

    fn latest_terms(&self) -> Option<&InvertedIndex> {
        self.terms.get().or(self.earlier_terms.as_ref())
    }

    /// The folder that all paths are relative to.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The indexed files' paths, in order.
    pub fn paths(&self) -> impl ExactSizeIterator<Item = &str> {
        self.files.iter().map(|file| file.path())
    }

    /// What was left out, and why.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// Why a path, or a folder above it, was left out.
    pub(crate) fn why_skipped(&self, path: &str) -> Option<SkipReason> {
        for candidate in folders_above(path).chain([path]) {
            if let Ok(position) = self.skipped.binary_search_by(|skip| skip.path.as_str().cmp(candidate)) {
                return Some(self.skipped[position].reason);
            }
        }
        None
    }

    /// Fails if a file that was needed had changed since it was indexed, so that whatever was worked out may be wrong.
    pub(crate) fn check_unchanged(&self) -> Result<()> {
        self.loader.check_unchanged()
    }

    /// Long loops ask this between files.
    pub(crate) fn check_not_cancelled(&self) -> Result<()> {
        self.cancellation.check()
    }

    /// Calls `work` for each of these files in parallel, unless the work is cancelled meanwhile.
    pub(crate) fn map_files<T: Send>(
        &self,
        files: &[FileId],
        work: impl Fn(FileId) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let unless_cancelled = |&file: &FileId| self.check_not_cancelled().and_then(|()| work(file));
        map_largest_first(files, |&file| self.size_of(file), unless_cancelled).into_iter().collect()
    }

    pub(super) fn cache(&self) -> &Cache {
        &self.loader.cache
    }

    // Files and definitions, by their ids.

    pub(crate) fn file_count(&self) -> usize {
        self.files.len()
    }

    /// The files' ids, in the order of their paths.
    pub(crate) fn file_ids(&self) -> impl DoubleEndedIterator<Item = FileId> + ExactSizeIterator + Clone + use<> {
        FileId::all(self.files.len())
    }

    pub(crate) fn par_file_ids(&self) -> impl IndexedParallelIterator<Item = FileId> + use<> {
        (0..self.files.len()).into_par_iter().map(FileId::new)
    }

    /// The file that has exactly this path.
    pub(crate) fn find(&self, path: &str) -> Option<FileId> {
        let position = self.files.binary_search_by(|file| file.path().cmp(path)).ok()?;
        Some(FileId::new(position))
    }

    #[inline]
    pub(crate) fn file(&self, id: FileId) -> &Arc<IndexedFile> {
        &self.files[id.index()]
    }

    /// The size of a file in bytes, which stands for the work that it takes.
    pub(crate) fn size_of(&self, id: FileId) -> u64 {
        self.file(id).entry.stamp.size
    }

    /// A file's outline, for which it may have to be parsed.
    #[inline]
    pub(crate) fn outline(&self, id: FileId) -> &Outline {
        self.file(id).outline()
    }

    /// A file's text as it was indexed. It may have to be read again, which fails if the file has changed.
    pub(crate) fn text(&self, file: &IndexedFile) -> Result<Arc<Text>> {
        file.text()
    }

    /// As [`FileSet::text`], for a caller that cannot fail. If the file has changed, no answer will be given out.
    pub(super) fn text_unless_changed(&self, id: FileId) -> Option<Arc<Text>> {
        let file = self.file(id);
        file.text().inspect_err(|_| self.loader.note_changed(file)).ok()
    }

    pub(crate) fn definition(&self, id: DefinitionId) -> &Definition {
        self.outline(id.file).definition(id.local)
    }

    pub(super) fn definition_name(&self, id: DefinitionId) -> &str {
        self.outline(id.file).str(self.definition(id).name)
    }

    // The word index. Each half is made outside `get_or_init`, which holds a lock: while this thread waits for its
    // parallel work, rayon may give it another task that wants the same value, and that would be a deadlock.

    /// Which files hold each identifier. Making it reads the files that the cache lacks, and fails if one has changed.
    pub(crate) fn names(&self) -> Result<&NameIndex> {
        self.names_from(FreshNames::default())
    }

    pub(super) fn names_from(&self, fresh: FreshNames) -> Result<&NameIndex> {
        if let Some(names) = self.names.get() {
            return Ok(names);
        }
        let inverted = InvertedIndex::new(self, WordKind::Names, self.earlier_names.as_ref(), fresh)?;
        Ok(self.names.get_or_init(|| NameIndex::new(inverted)))
    }

    /// Which files hold each term, and how often.
    pub(crate) fn terms(&self) -> Result<&InvertedIndex> {
        if let Some(terms) = self.terms.get() {
            return Ok(terms);
        }
        let terms = InvertedIndex::new(self, WordKind::Terms, self.earlier_terms.as_ref(), FreshNames::default())?;
        Ok(self.terms.get_or_init(|| terms))
    }
}
