//! Tells which files of the index are bulk, and about how many tokens each has, without tokenising it.

use super::{FileSet, TreeIndex};
use crate::base::error::Result;
use crate::base::id::{FileId, with_ids};
use crate::base::tokens::Encoding;
use crate::input::bulk::{TreeFile, find_bulk};
use crate::input::role::Role;
use crate::input::walk::{ListedFile, SkipReason, Skipped};

/// A text's tokens are estimated from samples of this many bytes.
const SAMPLE_BYTES: usize = 256;
/// There is one sample for each stretch of this many bytes, and never more than [`MOST_SAMPLES`].
const BYTES_FOR_EACH_SAMPLE: usize = 8192;
const MOST_SAMPLES: usize = 32;

/// A file that a pack of the whole tree leaves out.
pub(crate) struct BulkFile {
    pub file: FileId,
    pub skip: Skipped,
}

struct FileOfIndex<'a> {
    files: &'a FileSet,
    id: FileId,
}

impl TreeFile for FileOfIndex<'_> {
    fn entry(&self) -> &ListedFile {
        &self.files.file(self.id).entry
    }

    fn role(&self) -> Role {
        self.files.file(self.id).role()
    }

    fn says_it_is_generated(&self) -> bool {
        self.files.file(self.id).survey.is_generated
    }

    fn text(&self) -> Option<String> {
        Some(self.files.text_unless_changed(self.id)?.to_string())
    }
}

impl TreeIndex {
    /// The files that a pack of the whole tree leaves out, in order.
    pub(crate) fn bulk(&self) -> &[BulkFile] {
        self.bulk.get_or_init(|| {
            let files: Vec<FileOfIndex<'_>> = self.file_ids().map(|id| FileOfIndex { files: self, id }).collect();
            let skips = find_bulk(&files, self.root(), &self.options.scope);
            let mut bulk = Vec::new();
            for (file, skip) in with_ids(&skips) {
                if let Some(skip) = skip {
                    bulk.push(BulkFile { file, skip: skip.clone() });
                }
            }
            bulk
        })
    }

    /// Why a pack of the whole tree leaves a file out, if it does.
    fn bulk_reason(&self, file: FileId) -> Option<SkipReason> {
        let bulk = self.bulk();
        let position = bulk.binary_search_by_key(&file, |left_out| left_out.file).ok()?;
        Some(bulk[position].skip.reason)
    }

    /// The files that a pack of the whole tree holds, in order.
    pub(crate) fn files_without_bulk(&self) -> Vec<FileId> {
        self.file_ids().filter(|&file| self.bulk_reason(file).is_none()).collect()
    }

    /// Whether a file is left out as generated. Such files can be most of a tree, so only a task ever parses one.
    pub(super) fn is_generated_bulk(&self, file: FileId) -> bool {
        self.bulk_reason(file) == Some(SkipReason::Generated)
    }

    /// The files that a graph or an audit covers, in order.
    pub(crate) fn files_without_generated_bulk(&self) -> Vec<FileId> {
        self.file_ids().filter(|&file| !self.is_generated_bulk(file)).collect()
    }

    /// About how many tokens each of these files has.
    pub(crate) fn estimate_tokens(&self, files: &[FileId]) -> Result<Vec<usize>> {
        self.map_files(files, |file| self.file(file).with_passing_text(|text| estimated_tokens(text, self.encoding())))
    }
}

/// Counts evenly spaced samples of a text, and scales their count to its length.
pub(crate) fn estimated_tokens(text: &str, encoding: Encoding) -> usize {
    if text.len() <= SAMPLE_BYTES {
        return encoding.count(text);
    }
    let sample_count = text.len().div_ceil(BYTES_FOR_EACH_SAMPLE).min(MOST_SAMPLES);
    let stretch = text.len() / sample_count;
    let mut sampled_bytes = 0;
    let mut sampled_tokens = 0;
    for number in 0..sample_count {
        let start = text.floor_char_boundary(number * stretch + (stretch - SAMPLE_BYTES) / 2);
        let sample = &text[start..text.floor_char_boundary(start + SAMPLE_BYTES)];
        sampled_bytes += sample.len();
        sampled_tokens += encoding.count(sample);
    }
    (text.len() as f64 * sampled_tokens as f64 / sampled_bytes as f64) as usize
}
