//! Makes the set of indexed files from the walk's listing.
//!
//! Each listed file gets a survey, in parallel: from the previous index or from the cache if its stamp is the same, and
//! otherwise by reading it. A survey makes either an indexed file or a skip. Nothing is parsed here.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cache::CacheKey;
use super::file::{FileLoader, IndexedFile, TextHandle, content_key};
use super::parallel::{ProgressCounter, map_largest_first};
use super::survey::{FreshSurvey, SurveyOutcome, stamp_key, survey};
use super::words::{FileWords, WordKind};
use super::{Expected, Options};
use crate::input::walk::{FileListing, ListedFile, SkipReason};

/// A listing, and what became of each of its files.
pub(super) struct SurveyedListing {
    pub listing: Arc<FileListing>,
    /// One for each entry of the listing.
    pub entries: Vec<SurveyedEntry>,
}

#[derive(Clone)]
pub(super) struct SurveyedEntry {
    pub file: Result<Arc<IndexedFile>, SkipReason>,
    /// If this is false, the file must be read again at the next refresh even if its stamp is the same.
    is_vouched_by_stamp: bool,
}

/// The identifiers of the files that had to be read, by their content keys, if a task is expected.
pub(super) type FreshNames = FxHashMap<CacheKey, FileWords>;

/// What reading one file gave.
struct ReadEntry {
    entry: SurveyedEntry,
    outcome: SurveyOutcome,
    names: Option<FileWords>,
}

impl SurveyedListing {
    /// `previous` must have been made with the same loader.
    pub fn new(
        listing: Arc<FileListing>,
        loader: &Arc<FileLoader>,
        options: &Options,
        expected: Expected,
        previous: Option<&Self>,
    ) -> (Self, FreshNames) {
        let mut entries = match previous {
            Some(previous) => listing.entries.iter().zip(previous.matched_with(&listing)).map(unchanged).collect(),
            None => from_cache(&listing, loader),
        };

        let unknown: Vec<usize> = (0..entries.len()).filter(|&position| entries[position].is_none()).collect();
        let progress = ProgressCounter::new(options.progress.as_ref(), unknown.len());
        let size_of = |&position: &usize| listing.entries[position].stamp.size;
        let read = map_largest_first(&unknown, size_of, |&position| {
            let entry = &listing.entries[position];
            let read = read_entry(entry, loader, expected, previous.and_then(|previous| previous.file_at(&entry.path)));
            progress.count_one();
            read
        });

        let mut to_store = Vec::new();
        let mut fresh_names = FreshNames::default();
        for (&position, ReadEntry { entry, outcome, names }) in unknown.iter().zip(read) {
            if entry.is_vouched_by_stamp {
                to_store.push((stamp_key(&listing.entries[position]), outcome));
            }
            if let (Ok(file), Some(names)) = (&entry.file, names) {
                fresh_names.insert(file.content_key, names);
            }
            entries[position] = Some(entry);
        }
        let surveyed = Self { listing, entries: entries.into_iter().flatten().collect() };

        // Only an edit leaves dead values in the cache, and only a new loader has not yet opened the logs.
        if previous.is_none() && !to_store.is_empty() {
            loader.cache.compact(&surveyed.cache_keys());
        }
        loader.cache.put_all(to_store.iter().map(|(key, outcome)| (*key, outcome)));
        (surveyed, fresh_names)
    }

    /// Whether every file is known to be as it was for as long as its stamp is.
    pub fn is_settled(&self) -> bool {
        self.entries.iter().all(|entry| entry.is_vouched_by_stamp)
    }

    /// Whether both have the very same files, skips and warnings.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let has_same_entries = self.entries.len() == other.entries.len()
            && (0..self.entries.len()).all(|position| self.has_same_entry_as(other, position));
        has_same_entries
            && self.listing.skipped == other.listing.skipped
            && self.listing.warnings == other.listing.warnings
    }

    fn has_same_entry_as(&self, other: &Self, position: usize) -> bool {
        match (&self.entries[position].file, &other.entries[position].file) {
            (Ok(file), Ok(other_file)) => Arc::ptr_eq(file, other_file),
            (Err(reason), Err(other_reason)) => {
                reason == other_reason && self.listing.entries[position].path == other.listing.entries[position].path
            }
            _ => false,
        }
    }

    /// For each entry of a newer listing, what this one has at the same path. Both are sorted, so they are merged.
    fn matched_with<'a>(&'a self, newer: &'a FileListing) -> impl Iterator<Item = Option<OldEntry<'a>>> {
        let mut old = self.listing.entries.iter().zip(&self.entries).peekable();
        newer.entries.iter().map(move |entry| {
            while old.next_if(|(listed, _)| listed.path < entry.path).is_some() {}
            let (listed, surveyed) = old.next_if(|(listed, _)| listed.path == entry.path)?;
            Some(OldEntry { listed, surveyed })
        })
    }

    fn file_at(&self, path: &str) -> Option<&Arc<IndexedFile>> {
        let position = self.listing.entries.binary_search_by(|entry| entry.path.as_str().cmp(path)).ok()?;
        self.entries[position].file.as_ref().ok()
    }

    /// The keys of all that the cache may hold of these files.
    fn cache_keys(&self) -> FxHashSet<CacheKey> {
        let mut keys: FxHashSet<CacheKey> = self.listing.entries.iter().map(stamp_key).collect();
        keys.extend(self.entries.iter().flat_map(|entry| &entry.file).map(|file| file.content_key));
        keys
    }
}

struct OldEntry<'a> {
    listed: &'a ListedFile,
    surveyed: &'a SurveyedEntry,
}

/// The old entry, if the file is known to be unchanged without reading it.
fn unchanged((entry, old): (&ListedFile, Option<OldEntry<'_>>)) -> Option<SurveyedEntry> {
    let OldEntry { listed, surveyed } = old?;
    let is_same = surveyed.is_vouched_by_stamp && listed.stamp == entry.stamp && listed.named == entry.named;
    if is_same { Some(surveyed.clone()) } else { None }
}

/// The entry of each file whose survey the cache has.
fn from_cache(listing: &FileListing, loader: &Arc<FileLoader>) -> Vec<Option<SurveyedEntry>> {
    let stored = loader.cache.load_all::<SurveyOutcome>();
    let mut entries = Vec::with_capacity(listing.entries.len());
    for entry in &listing.entries {
        entries.push(stored(stamp_key(entry)).map(|outcome| {
            let file =
                outcome.map(|survey| Arc::new(IndexedFile::new(loader, entry.clone(), survey, TextHandle::unread())));
            SurveyedEntry { file, is_vouched_by_stamp: true }
        }));
    }
    entries
}

/// Reads a file. If it still has the bytes of `old_file`, that is kept, with all that has been loaded of it.
fn read_entry(
    entry: &ListedFile,
    loader: &Arc<FileLoader>,
    expected: Expected,
    old_file: Option<&Arc<IndexedFile>>,
) -> ReadEntry {
    let FreshSurvey { outcome, text, is_vouched_by_stamp } = survey(entry, &loader.reading);
    let survey = match &outcome {
        Ok(survey) => survey,
        Err(reason) => {
            return ReadEntry {
                entry: SurveyedEntry { file: Err(*reason), is_vouched_by_stamp },
                outcome,
                names: None,
            };
        }
    };
    if let Some(old_file) = old_file
        && old_file.content_key == content_key(entry, survey)
        && old_file.entry.named == entry.named
    {
        let entry = SurveyedEntry { file: Ok(Arc::clone(old_file)), is_vouched_by_stamp };
        return ReadEntry { entry, outcome, names: None };
    }

    let names = match expected {
        Expected::Task => Some(WordKind::Names.words_of(&entry.path, survey.language(), &text)),
        Expected::WholeTree => None,
    };
    let text = match expected {
        // A file that was edited a moment ago may still be being written, so reading it again could fail.
        _ if !is_vouched_by_stamp => TextHandle::pinned(text),
        Expected::Task => TextHandle::unread(),
        Expected::WholeTree if survey.is_generated => TextHandle::unread(),
        Expected::WholeTree => TextHandle::cached(loader, text),
    };
    let file = Arc::new(IndexedFile::new(loader, entry.clone(), survey.clone(), text));
    ReadEntry { entry: SurveyedEntry { file: Ok(file), is_vouched_by_stamp }, outcome, names }
}
