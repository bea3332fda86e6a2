//! Which terms each unit of a file holds. This is what the cache stores for search.

use std::cell::RefCell;
use std::sync::Arc;

use rkyv::{Archive, Deserialize, Serialize};

use super::units::{Unit, units};
use super::words::{Lexicon, Term};
use crate::cache::Cached;
use crate::index::{File, FileId, Index};
use crate::outline::Text;
use crate::{Error, Result};

/// A term, a unit that holds it, how often, and whether in its name, packed so that they sort in that order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Archive, Serialize, Deserialize)]
#[repr(transparent)]
pub(super) struct Posting(u64);

impl Posting {
    const MOST_COUNT: u64 = 0x7F;
    const IN_NAME: u64 = 0x80;

    fn new(term: Term, unit: usize, flags: u64) -> Self {
        Self(u64::from(term) << 32 | (unit as u64) << 8 | flags)
    }

    pub fn term(self) -> Term {
        (self.0 >> 32) as Term
    }

    pub fn unit(self) -> usize {
        (self.0 as u32 >> 8) as usize
    }

    pub fn count(self) -> f32 {
        (self.0 & Self::MOST_COUNT) as f32
    }

    pub fn is_in_name(self) -> bool {
        self.0 & Self::IN_NAME != 0
    }
}

#[derive(Default, Archive, Serialize, Deserialize)]
pub(super) struct FileTerms {
    /// Nothing for a file that could not be read again.
    fingerprint: Option<u64>,
    pub units: Vec<Unit>,
    /// Sorted.
    postings: Vec<Posting>,
    pub path: Vec<Term>,
    /// How many terms it holds.
    pub length: u32,
}

impl Cached for FileTerms {
    const KIND: &str = "terms";
}

/// What a thread keeps from file to file.
#[derive(Default)]
struct Scratch {
    lexicon: Lexicon,
    /// Where each term's latest posting is.
    latest: rustc_hash::FxHashMap<Term, u32>,
}

impl FileTerms {
    fn new(file: &File, text: &Text, Scratch { lexicon, latest }: &mut Scratch) -> Self {
        let outline = file.outline();
        let (mut units, mut postings) = (units(outline, text), Vec::<Posting>::new());
        latest.clear();
        for (at, unit) in units.iter_mut().enumerate() {
            let first = postings.len() as u32;
            let mut post = |term: Term, flags: u64| {
                let position = latest.entry(term).or_insert(u32::MAX);
                if !(first..postings.len() as u32).contains(position) {
                    *position = postings.len() as u32;
                    postings.push(Posting::new(term, at, 0));
                }
                let Posting(posting) = &mut postings[*position as usize];
                *posting = (*posting + u64::from(*posting & Posting::MOST_COUNT < Posting::MOST_COUNT)) | flags;
            };
            lexicon.for_each_term(text.lines_at(unit.lines), |term| {
                unit.length += 1;
                post(term, 0);
            });
            if let Some(named) = unit.named() {
                let name = outline.str(outline.definitions[named as usize].name);
                lexicon.for_each_term(name, |term| post(term, Posting::IN_NAME));
            }
        }
        postings.sort_unstable();
        postings.shrink_to_fit();
        let length = units.iter().map(|unit| unit.length).sum();
        let path = lexicon.terms(file.path().rsplit_once('.').map_or(file.path(), |(stem, _)| stem));
        Self { fingerprint: Some(file.fingerprint), units, postings, path, length }
    }

    pub fn postings(&self, term: Term) -> &[Posting] {
        let from_term = &self.postings[self.postings.partition_point(|posting| posting.term() < term)..];
        &from_term[..from_term.iter().take_while(|posting| posting.term() == term).count()]
    }

    /// The unit that holds this line.
    pub fn unit_at(&self, line: u32) -> Option<usize> {
        let at = self.units.partition_point(|unit| unit.lines.end <= line);
        self.units.get(at).is_some_and(|unit| unit.lines.contains(line)).then_some(at)
    }
}

/// The terms of every file of an index.
pub(crate) struct Corpus {
    pub(super) files: Vec<Arc<FileTerms>>,
}

impl Corpus {
    /// Made on first use. No lock is held meanwhile, since rayon may hand this thread another caller.
    pub(super) fn of(index: &Index) -> Result<&Self> {
        if let Some(corpus) = index.corpus.get() {
            return Ok(corpus);
        }
        thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());
        let sizes: Vec<(&str, u64)> = index.files.iter().map(|file| (file.path(), file.entry.stamp.size)).collect();
        let files = index.cache.map(&sizes, |at, stored: Option<&Arc<FileTerms>>| {
            let file = &index.files[at];
            stored.filter(|stored| stored.fingerprint == Some(file.fingerprint)).cloned().unwrap_or_else(|| {
                let terms = |text: Arc<Text>| SCRATCH.with_borrow_mut(|scratch| FileTerms::new(file, &text, scratch));
                Arc::new(index.text(file).map(terms).unwrap_or_default())
            })
        });
        match files.iter().position(|terms| terms.fingerprint.is_none()) {
            Some(changed) => Err(Error::Changed(sizes[changed].0.to_owned())),
            None => Ok(index.corpus.get_or_init(|| Self { files })),
        }
    }

    pub(super) fn file(&self, id: FileId) -> &FileTerms {
        &self.files[id as usize]
    }
}
