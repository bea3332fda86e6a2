//! Keeps the last long results, so that a call for the next chunk or page does not pack everything again.
//!
//! The cache does not know when the tree or the settings change. Its owner must clear it then.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::base::id::FileId;

/// About this much of one result is kept, which is some 800 chunks of the default size.
const MOST_BYTES_OF_A_RESULT: usize = 32 << 20;

/// All that decides a result, apart from the index and the settings.
#[derive(PartialEq)]
pub(super) enum ResultKey {
    Chunks,
    Overview,
    /// A focus. A diff and a query depend on git's state too, which the index does not follow, so they have no key.
    Context {
        focus: Vec<String>,
        /// The files that each target names. A path may go through a link, which can change while the index does not.
        focus_files: Vec<Vec<FileId>>,
        budget: Option<usize>,
    },
}

/// The chunks have a place of their own, since a model that reads them all asks other questions in between.
#[derive(Default)]
pub struct ResultCache {
    chunks: Option<CachedResult>,
    last_pages: Option<CachedResult>,
}

struct CachedResult {
    key: ResultKey,
    texts: NumberedTexts,
}

impl ResultCache {
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// The result with this key. It is made anew unless the one that is kept can answer for the text with this number.
    pub(super) fn get_or_make(
        &mut self,
        key: ResultKey,
        number: usize,
        make: impl FnOnce() -> Result<NumberedTexts>,
    ) -> Result<&NumberedTexts> {
        let place = if key == ResultKey::Chunks { &mut self.chunks } else { &mut self.last_pages };
        // The old result goes first, so that the two are never in memory together.
        place.take_if(|cached| cached.key != key || cached.texts.has_left_out(number));
        match place {
            Some(cached) => Ok(&cached.texts),
            empty => Ok(&empty.insert(CachedResult { key, texts: make()? }).texts),
        }
    }
}

/// The chunks or the pages of one result, counted from 1. Of a very long result it holds only a run of them.
pub(super) struct NumberedTexts {
    /// How many the whole result has.
    pub count: usize,
    kept: BTreeMap<usize, String>,
}

impl NumberedTexts {
    /// Keeps the text that is wanted now, and then others while there is room. Those after it come first, since a
    /// model mostly reads on.
    pub fn around(wanted: usize, count: usize, mut text_of: impl FnMut(usize) -> Result<String>) -> Result<Self> {
        let first = wanted.min(count).max(1);
        let mut kept = BTreeMap::new();
        let mut kept_bytes = 0;
        for number in (first..=count).chain((1..first).rev()) {
            let text = text_of(number)?;
            kept_bytes += text.len();
            kept.insert(number, text);
            if kept_bytes >= MOST_BYTES_OF_A_RESULT {
                break;
            }
        }
        Ok(Self { count, kept })
    }

    pub fn get(&self, number: usize) -> Option<&str> {
        self.kept.get(&number).map(String::as_str)
    }

    /// Whether the result has a text with this number, but there was no room to keep it.
    fn has_left_out(&self, number: usize) -> bool {
        number <= self.count && !self.kept.contains_key(&number)
    }
}
