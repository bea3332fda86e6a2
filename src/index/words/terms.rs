//! Turns text into terms, which are what a query and a file are compared by.
//!
//! An identifier is split into its parts, which are put in lower case and stemmed with the Snowball stemmer for
//! English. Stop words are dropped. A script without spaces is cut into overlapping pairs of characters (bigrams).

use std::cell::RefCell;
use std::ops::Range;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::identifiers::{for_each_identifier, identifier_hash};
use super::inverted::{FileOccurrence, FileWords, Word};
use super::split::{character_bigrams, identifier_parts, is_unspaced, words};

/// The hash of a stemmed word in lower case. Storing hashes means that the index needs no dictionary.
pub(crate) type Term = u32;

/// A word of more bytes than this is data, such as a hash, and has no terms.
const MAX_WORD_BYTES: usize = 80;
/// A thread's [`TermCache`] is emptied once it holds more words than this, to bound its memory.
const MAX_CACHED_WORDS: usize = 1 << 16;
/// A file's table of terms starts with room for one in this many bytes of text, so that it rarely has to grow.
const BYTES_PER_DISTINCT_TERM: usize = 16;
const MOST_RESERVED_TERMS: usize = 3_000;

/// These are rare in code only because code has little prose, so they would pass for informative words. They must stay
/// in alphabetical order.
const STOP_WORDS: &str = "about also am an and are as at be because been being but by can could did do does doesn don \
    for from had has have here how however if in into is isn it its just me might my of on or our please seem seems \
    should so some such than thanks that the their them then there these they think this those to us ve very was we \
    were what when where which who why will with would you your";

thread_local! {
    static TERM_CACHE: RefCell<TermCache> = RefCell::default();
}

/// Calls `visit` with each term of the text, in order. `visit` must not ask for terms itself, because this thread's
/// cache of them is borrowed meanwhile.
pub(crate) fn for_each_term(text: &str, mut visit: impl FnMut(Term)) {
    TERM_CACHE.with_borrow_mut(|cache| {
        // In ASCII, words and identifiers are the same, and identifiers are found several times as fast.
        if text.is_ascii() {
            for_each_identifier(text.as_bytes(), |word| {
                cache.terms_of(text, word).iter().copied().for_each(&mut visit)
            });
            return;
        }
        for word in words(text) {
            if word.starts_with(is_unspaced) {
                for bigram in character_bigrams(word) {
                    visit(hash(bigram));
                }
            } else {
                for &term in cache.terms_of(word, 0..word.len()) {
                    visit(term);
                }
            }
        }
    });
}

/// The terms of the text, in order and with repeats.
pub(crate) fn terms(text: &str) -> Vec<Term> {
    let mut terms = Vec::new();
    for_each_term(text, |term| terms.push(term));
    terms
}

/// The term that stands for the whole of a name. It is the last one, since a word's joined form follows its parts.
pub(crate) fn name_term(name: &str) -> Option<Term> {
    let mut last = None;
    for_each_term(name, |term| last = Some(term));
    last
}

/// The terms of a path without its extension, in order.
pub(super) fn path_terms(path: &str) -> Vec<Term> {
    match path.rsplit_once('.') {
        Some((stem, extension)) if !extension.contains('/') => terms(stem),
        _ => terms(path),
    }
}

/// How a file holds a term, as the word index stores it: the top bit says whether the term is in the file's path, and
/// the others count it in the text.
#[derive(Clone, Copy, Default)]
pub(crate) struct TermCount(u16);

impl TermCount {
    const IN_PATH_BIT: u16 = 1 << 15;
    const MOST_COUNTED: u16 = Self::IN_PATH_BIT - 1;

    pub fn of(occurrence: FileOccurrence) -> Self {
        Self(occurrence.value)
    }

    pub fn in_text(self) -> u16 {
        self.0 & Self::MOST_COUNTED
    }

    pub fn is_in_path(self) -> bool {
        self.0 & Self::IN_PATH_BIT != 0
    }
}

/// Each term of a file's text or path once, with its [`TermCount`].
pub(super) fn terms_of_file(path: &str, text: &str) -> FileWords {
    let mut counts: FxHashMap<Term, TermCount> = FxHashMap::default();
    counts.reserve((text.len() / BYTES_PER_DISTINCT_TERM).min(MOST_RESERVED_TERMS));
    let mut length = 0;
    for_each_term(text, |term| {
        let count = counts.entry(term).or_default();
        count.0 = (count.0 + 1).min(TermCount::MOST_COUNTED);
        length += 1;
    });
    for term in path_terms(path) {
        counts.entry(term).or_default().0 |= TermCount::IN_PATH_BIT;
    }
    FileWords { words: counts.into_iter().map(|(key, count)| Word { key, value: count.0 }).collect(), length }
}

/// Remembers each word's terms, since stemming costs far more than looking up.
#[derive(Default)]
struct TermCache {
    /// By the hash of a word, where its terms are in `terms`.
    ranges: FxHashMap<u64, Range<u32>>,
    terms: Vec<Term>,
    /// By the hash of a part of a word, its term. A new word is nearly always made of known parts.
    terms_of_parts: FxHashMap<u64, Option<Term>>,
}

impl TermCache {
    /// The terms of the word at these bytes of a text.
    #[inline]
    fn terms_of(&mut self, text: &str, word: Range<usize>) -> &[Term] {
        let hash = identifier_hash(text.as_bytes(), word.clone());
        let range = match self.ranges.get(&hash) {
            Some(known) => known.clone(),
            None => self.add_word(hash, &text[word]),
        };
        &self.terms[range.start as usize..range.end as usize]
    }

    fn add_word(&mut self, hash: u64, word: &str) -> Range<u32> {
        if self.ranges.len() > MAX_CACHED_WORDS {
            self.ranges.clear();
            self.terms.clear();
        }
        if self.terms_of_parts.len() > MAX_CACHED_WORDS {
            self.terms_of_parts.clear();
        }
        let start = self.terms.len() as u32;
        push_terms_of_word(word, &mut self.terms_of_parts, &mut self.terms);
        let range = start..self.terms.len() as u32;
        self.ranges.insert(hash, range.clone());
        range
    }
}

/// Adds a term for each part of the word and then one for all the parts joined, so that `QuerySet`, `query_set` and
/// `queryset` have a term in common.
fn push_terms_of_word(word: &str, terms_of_parts: &mut FxHashMap<u64, Option<Term>>, terms: &mut Vec<Term>) {
    if word.len() > MAX_WORD_BYTES {
        return;
    }
    let parts = identifier_parts(word);
    for part in &parts {
        terms.extend(*terms_of_parts.entry(xxh3_64(part.as_bytes())).or_insert_with(|| term_of_part(part)));
    }
    if parts.len() > 1 {
        terms.extend(term_of_part(&parts.concat()));
    }
}

/// The term for one part, unless that is a stop word or a single ASCII character.
fn term_of_part(part: &str) -> Option<Term> {
    let lowercase = part.to_lowercase();
    if lowercase.len() <= 1 || is_stop_word(&lowercase) {
        return None;
    }
    if lowercase.is_ascii() {
        Some(hash(&Stemmer::create(Algorithm::English).stem(&lowercase)))
    } else {
        Some(hash(&lowercase))
    }
}

fn hash(word: &str) -> Term {
    xxh3_64(word.as_bytes()) as Term
}

fn is_stop_word(word: &str) -> bool {
    static SORTED: LazyLock<Vec<&str>> = LazyLock::new(|| STOP_WORDS.split(' ').collect());
    SORTED.binary_search(&word).is_ok()
}
