//! An inverted index of a tree: for each word, the files that hold it.
//!
//! As in Lucene, it is a list of immutable segments. A segment names its files by their content keys, so an edit makes
//! the old version's postings dead without touching them, and the new version goes into a small new segment. A segment
//! that is mostly dead is dropped, and so are the small ones when there are many. Their files then go into a new one.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::segment::{self, MOST_FILES_IN_SEGMENT, Segment, SegmentPosting};
use super::{names, terms};
use crate::base::error::Result;
use crate::base::files::hex;
use crate::base::id::{FileId, Id};
use crate::index::FileSet;
use crate::index::cache::{CacheKey, StoredBytes};
use crate::syntax::Language;

/// A segment covers at most this much text, which bounds the memory that making one takes.
const MOST_TEXT_IN_SEGMENT: u64 = 128 << 20;
/// A segment that takes less than this is small.
const SMALL_SEGMENT_BYTES: u64 = 256 << 10;
/// Each lookup reads every segment, so there may be only this many small ones.
const MOST_SMALL_SEGMENTS: usize = 8;

/// Which half of the word index something belongs to.
#[derive(Clone, Copy)]
pub(in crate::index) enum WordKind {
    Names,
    Terms,
}

impl WordKind {
    pub fn words_of(self, path: &str, language: Option<&Language>, text: &str) -> FileWords {
        match self {
            Self::Names => names::names_of(path, language, text),
            Self::Terms => terms::terms_of_file(path, text),
        }
    }

    /// What the names of its segments' files start with.
    fn prefix(self) -> &'static str {
        match self {
            Self::Names => "names-",
            Self::Terms => "terms-",
        }
    }
}

/// The words of one file, in any order.
#[derive(Default)]
pub(in crate::index) struct FileWords {
    pub(super) words: Vec<Word>,
    /// With every repeat counted.
    pub(super) length: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Word {
    /// A hash of the word, so that the index needs no dictionary.
    pub key: u32,
    /// For a name, this holds the bits of an `Evidence`, which say how the file uses it. For a term, it is a
    /// `TermCount`, which says how often the text has the term and whether the path has it.
    pub value: u16,
}

/// The fact that a file holds a word.
#[derive(Clone, Copy)]
pub(crate) struct FileOccurrence {
    pub file: FileId,
    pub(super) value: u16,
}

pub(crate) struct InvertedIndex {
    kind: WordKind,
    segments: Vec<LiveSegment>,
    /// By file, its length in words.
    lengths: Vec<u32>,
}

/// A segment, and which of the tree's files it answers for.
struct LiveSegment {
    stored: StoredSegment,
    /// For each file of the segment, its id in the tree. It has none if it is dead, or if another segment has it too.
    file_ids: Vec<Option<FileId>>,
    /// What is used in its place once it has been found to be damaged.
    replacement: OnceLock<Segment>,
}

#[derive(Clone)]
struct StoredSegment {
    name: String,
    segment: Arc<Segment>,
}

impl InvertedIndex {
    /// Uses the segments of `earlier` or else those of the cache, and makes new ones for the files that they lack.
    /// `fresh` has the words of files that the survey has just read, by content key, so they are not read again.
    pub(in crate::index) fn new(
        files: &FileSet,
        kind: WordKind,
        earlier: Option<&Self>,
        fresh: FxHashMap<CacheKey, FileWords>,
    ) -> Result<Self> {
        let mut known = match earlier {
            Some(earlier) => earlier.segments.iter().map(|live| live.stored.clone()).collect(),
            None => cached_segments(files, kind),
        };
        drop_small_segments_if_many(files, &mut known);

        let mut index = Self { kind, segments: Vec::new(), lengths: vec![0; files.file_count()] };
        let mut uncovered: FxHashMap<CacheKey, FileId> =
            files.file_ids().map(|id| (files.file(id).content_key, id)).collect();
        for stored in known {
            let segment_files = stored.segment.files();
            let live_count = segment_files.iter().filter(|file| uncovered.contains_key(&file.content_key)).count();
            if 2 * live_count < segment_files.len() {
                files.cache().remove_file(&stored.name);
            } else {
                index.add_segment(stored, &mut uncovered);
            }
        }

        let mut missing: Vec<FileId> = uncovered.values().copied().collect();
        missing.sort_unstable();
        let fresh = Mutex::new(fresh);
        let batches = batches_of(files, &missing);
        let made: Result<Vec<StoredSegment>> =
            batches.into_par_iter().map(|batch| make_segment(files, kind, batch, &fresh)).collect();
        for stored in made? {
            index.add_segment(stored, &mut uncovered);
        }
        Ok(index)
    }

    /// A copy that is good only for making the index of a later set of files.
    pub(in crate::index) fn only_segments(&self) -> Self {
        let mut segments = Vec::new();
        for live in self.segments.iter().filter(|live| live.replacement.get().is_none()) {
            segments.push(LiveSegment {
                stored: live.stored.clone(),
                file_ids: Vec::new(),
                replacement: OnceLock::new(),
            });
        }
        Self { kind: self.kind, segments, lengths: Vec::new() }
    }

    fn add_segment(&mut self, stored: StoredSegment, uncovered: &mut FxHashMap<CacheKey, FileId>) {
        let mut file_ids = Vec::with_capacity(stored.segment.files().len());
        for file in stored.segment.files() {
            let id = uncovered.remove(&file.content_key);
            if let Some(id) = id {
                self.lengths[id.index()] = file.length;
            }
            file_ids.push(id);
        }
        self.segments.push(LiveSegment { stored, file_ids, replacement: OnceLock::new() });
    }

    /// A file's length in words, with every repeat counted.
    pub fn length_of(&self, file: FileId) -> u32 {
        self.lengths[file.index()]
    }

    pub fn total_length(&self) -> usize {
        self.lengths.iter().map(|&length| length as usize).sum()
    }

    /// The files that hold the word with this key, in order. `files` must be those that the index was made of.
    pub fn occurrences_of(&self, files: &FileSet, key: u32) -> Vec<FileOccurrence> {
        let mut occurrences = Vec::new();
        for live in &self.segments {
            for SegmentPosting { file, value } in self.postings_in(files, live, key) {
                if let Some(file) = live.file_ids[usize::from(file)] {
                    occurrences.push(FileOccurrence { file, value });
                }
            }
        }
        // Each segment's are in order already, and this sort merges such runs.
        occurrences.sort_by_key(|occurrence| occurrence.file);
        occurrences
    }

    fn postings_in(&self, files: &FileSet, live: &LiveSegment, key: u32) -> Vec<SegmentPosting> {
        if live.replacement.get().is_none()
            && let Some(postings) = live.stored.segment.postings_of(key)
        {
            return postings;
        }
        let replacement = live.replacement.get_or_init(|| self.replace_damaged(files, live));
        replacement.postings_of(key).expect("a segment in memory is not damaged")
    }

    /// Makes a segment again, in memory. This runs under a lock, so it must not use rayon.
    fn replace_damaged(&self, files: &FileSet, damaged: &LiveSegment) -> Segment {
        files.cache().remove_file(&damaged.stored.name);
        let mut words_by_file = Vec::new();
        for &id in &damaged.file_ids {
            let Some(id) = id else {
                words_by_file.push(FileWords::default());
                continue;
            };
            words_by_file.push(read_words(files, self.kind, id).unwrap_or_else(|_| {
                files.loader.note_changed(files.file(id));
                FileWords::default()
            }));
        }
        let content_keys: Vec<CacheKey> = damaged.stored.segment.files().iter().map(|file| file.content_key).collect();
        in_memory(segment::encode(&content_keys, &words_by_file))
    }
}

/// The cache's segments, in order from the most files to the fewest. A file that is in several segments is live only in
/// the first that is kept, so this order makes the small segments the ones that become mostly dead and are dropped.
fn cached_segments(files: &FileSet, kind: WordKind) -> Vec<StoredSegment> {
    let mut segments = Vec::new();
    for name in files.cache().file_names().into_iter().filter(|name| name.starts_with(kind.prefix())) {
        match files.cache().open_file(&name).and_then(Segment::open) {
            Some(segment) => segments.push(StoredSegment { name, segment: Arc::new(segment) }),
            None => files.cache().remove_file(&name),
        }
    }
    segments.sort_by_key(|stored| std::cmp::Reverse(stored.segment.files().len()));
    segments
}

/// The first segment is kept however small it is, since it may be all of a small tree.
fn drop_small_segments_if_many(files: &FileSet, segments: &mut Vec<StoredSegment>) {
    let later = segments.split_off(segments.len().min(1));
    let (small, large): (Vec<_>, Vec<_>) =
        later.into_iter().partition(|stored| stored.segment.stored_bytes() < SMALL_SEGMENT_BYTES);
    segments.extend(large);
    if small.len() <= MOST_SMALL_SEGMENTS {
        segments.extend(small);
        return;
    }
    for stored in small {
        files.cache().remove_file(&stored.name);
    }
}

/// Divides files into runs that each fit a segment.
fn batches_of<'a>(files: &FileSet, mut remaining: &'a [FileId]) -> Vec<&'a [FileId]> {
    let mut batches = Vec::new();
    while !remaining.is_empty() {
        let mut count = 0;
        let mut text_bytes = 0;
        while count < remaining.len().min(MOST_FILES_IN_SEGMENT) && text_bytes < MOST_TEXT_IN_SEGMENT {
            text_bytes += files.size_of(remaining[count]);
            count += 1;
        }
        let (batch, rest) = remaining.split_at(count);
        batches.push(batch);
        remaining = rest;
    }
    batches
}

fn make_segment(
    files: &FileSet,
    kind: WordKind,
    batch: &[FileId],
    fresh: &Mutex<FxHashMap<CacheKey, FileWords>>,
) -> Result<StoredSegment> {
    let words_by_file = files.map_files(batch, |id| {
        let known = fresh.lock().unwrap_or_else(PoisonError::into_inner).remove(&files.file(id).content_key);
        match known {
            Some(words) => Ok(words),
            None => read_words(files, kind, id),
        }
    })?;
    let content_keys: Vec<CacheKey> = batch.iter().map(|&id| files.file(id).content_key).collect();
    let key_bytes: Vec<u8> = content_keys.iter().flat_map(|key| key.to_le_bytes()).collect();
    let name = format!("{}{}", kind.prefix(), hex(xxh3_64(&key_bytes)));

    let stored_bytes = files.cache().write_file(&name, segment::encode(&content_keys, &words_by_file));
    // Even a file that was written a moment ago may have been damaged since.
    let segment =
        Segment::open(stored_bytes).unwrap_or_else(|| in_memory(segment::encode(&content_keys, &words_by_file)));
    Ok(StoredSegment { name, segment: Arc::new(segment) })
}

fn read_words(files: &FileSet, kind: WordKind, id: FileId) -> Result<FileWords> {
    let file = files.file(id);
    file.with_passing_text(|text| kind.words_of(file.path(), file.language(), text))
}

fn in_memory(bytes: Vec<u8>) -> Segment {
    Segment::open(StoredBytes::Memory(bytes)).expect("a segment in memory is not damaged")
}
