//! Counts each line of a file as a chunk would show it, with its number and its escapes.
//!
//! That takes as long as all the rest of a repeat pack, so the counts can be cached. The cache's version covers this
//! folder for their sake.

use rkyv::{Archive, Deserialize, Serialize};

use super::code::CodeStyle;
use super::notation::notation_of;
use crate::base::error::Result;
use crate::base::span::LineSpan;
use crate::base::text::Text;
use crate::base::tokens::Encoding;
use crate::index::IndexedFile;
use crate::index::cache::Cached;
use crate::pack::request::Format;

/// The cache has one value of each kind for a file, so each style of row is a kind of its own.
const KINDS: [&str; 6] =
    ["rows-md", "rows-md-numbered", "rows-xml", "rows-xml-numbered", "rows-json", "rows-json-numbered"];

/// The tokens of each line, in the style at this position in [`KINDS`].
#[derive(Archive, Serialize, Deserialize)]
struct StoredCounts<const STYLE: usize>(Vec<u32>);

impl<const STYLE: usize> Cached for StoredCounts<STYLE> {
    const KIND: &str = KINDS[STYLE];
}

#[derive(Clone, Copy)]
pub(super) struct RowCounter {
    pub format: Format,
    pub line_numbers: bool,
    /// It must be the index's.
    pub encoding: Encoding,
}

impl RowCounter {
    /// The tokens of each line.
    pub fn count(self, text: &Text) -> Vec<u32> {
        let style = CodeStyle { notation: notation_of(self.format), line_numbers: self.line_numbers };
        let mut buffer = String::new();
        let mut counts = Vec::with_capacity(text.line_count() as usize);
        for line in 0..text.line_count() {
            let row = style.styled(line, text.lines_at(LineSpan::line(line)), &mut buffer);
            counts.push(self.encoding.count(row) as u32);
        }
        counts
    }

    /// What [`RowCounter::count`] gives for a file's text, from the cache if it is there.
    pub fn count_cached(self, file: &IndexedFile) -> Result<Vec<u32>> {
        match (self.format, self.line_numbers) {
            (Format::Markdown, false) => self.stored::<0>(file),
            (Format::Markdown, true) => self.stored::<1>(file),
            (Format::Xml, false) => self.stored::<2>(file),
            (Format::Xml, true) => self.stored::<3>(file),
            (Format::Json, false) => self.stored::<4>(file),
            (Format::Json, true) => self.stored::<5>(file),
        }
    }

    fn stored<const STYLE: usize>(self, file: &IndexedFile) -> Result<Vec<u32>> {
        let stored = file.derived(|text| StoredCounts::<STYLE>(self.count(text)))?;
        Ok(stored.0)
    }
}
