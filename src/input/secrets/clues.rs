//! Finds the fixed words that make a place in a text worth a close look, such as `password` and `ghp_`.
//!
//! This reads every byte of every file, so it must be quick. An automaton such as Aho-Corasick's waits at each byte for
//! the state that the last one led to. So a filter that has no such wait picks out the few places where a word could
//! start, and only there is the text compared with the words.
//!
//! The filter is the Shift-Or algorithm over *bigrams*, which are two bytes in a row, as in Hyperscan's FDR. The words
//! are put in four groups by their length. A table says of each bigram at which offsets in a word no member of a group
//! has it. So each bigram of the text rules out some groups at the eight positions that end with its own, and a word
//! can start only where some group is not ruled out.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::providers::{SHAPES, TokenShape};
use super::vocabulary::{self, Meaning};

/// The filter looks at this many bytes from the start of each word in a group. A word is in the last group that it is
/// long enough for.
const GROUP_LENGTHS: [usize; 4] = [2, 3, 4, 6];
/// Each position has a bit for each group.
const GROUPS: usize = GROUP_LENGTHS.len();
/// The filter takes this many positions at a time, whose bits fill a `u32`.
const STEP: usize = 8;

/// The bit in which a small letter differs from its capital.
const CASE_BIT: u8 = 0x20;
/// What is kept of a bigram: all of its first byte but the bit for case, and five bits of its second.
const BIGRAM_BITS: u16 = u16::from_le_bytes([!CASE_BIT, 0b0001_1111]);
const BIGRAM_VALUES: usize = BIGRAM_BITS as usize + 1;

/// What a fixed word may be part of.
#[derive(Clone, Copy)]
pub(super) enum Clue {
    Token(&'static TokenShape),
    PrivateKeyHeader,
    /// `kty`, the member that every JSON Web Key has.
    WebKey,
    /// The `://` of an address.
    Scheme,
    Word(Meaning),
}

pub(super) struct FoundClue {
    pub clue: Clue,
    pub range: Range<usize>,
}

struct FixedWord {
    text: String,
    clue: Clue,
}

struct ClueSearch {
    /// For each bigram, the groups that it rules out. The highest four bits are for a word that starts with the bigram,
    /// the next four for one that starts a byte earlier, and so on.
    ruled_out_by: Box<[u32; BIGRAM_VALUES]>,
    /// The words by their first bigram, longest first.
    words: FxHashMap<usize, Vec<FixedWord>>,
}

static CLUE_SEARCH: LazyLock<ClueSearch> = LazyLock::new(ClueSearch::new);

/// The fixed words of a text, in any case. They do not overlap. Of those that start in one place, the longest counts.
pub(super) fn find(text: &str) -> Vec<FoundClue> {
    let search = &*CLUE_SEARCH;
    let mut found = Vec::new();
    let mut last_end = 0;
    for start in search.candidates(text.as_bytes()) {
        if start >= last_end
            && let Some(word) = search.longest_word_at(text.as_bytes(), start)
        {
            last_end = start + word.text.len();
            found.push(FoundClue { clue: word.clue, range: start..last_end });
        }
    }
    found
}

impl ClueSearch {
    fn new() -> Self {
        // Until its words are added, a group is ruled out by any bigram that is within its length.
        let mut all_ruled_out = 0;
        for (group, length) in GROUP_LENGTHS.into_iter().enumerate() {
            for offset in 0..length - 1 {
                all_ruled_out |= bit_for(group, offset);
            }
        }
        let mut search = Self { ruled_out_by: Box::new([all_ruled_out; BIGRAM_VALUES]), words: FxHashMap::default() };
        let mut words = fixed_words();
        words.sort_by_key(|(text, _)| Reverse(text.len()));
        for (text, clue) in words {
            search.add(FixedWord { text, clue });
        }
        search
    }

    fn add(&mut self, word: FixedWord) {
        let bytes = word.text.as_bytes();
        let group = GROUP_LENGTHS.iter().rposition(|&length| length <= bytes.len()).expect("no word has only one byte");
        for offset in 0..GROUP_LENGTHS[group] - 1 {
            self.ruled_out_by[bigram_at(bytes, offset)] &= !bit_for(group, offset);
        }
        self.words.entry(bigram_at(bytes, 0)).or_default().push(word);
    }

    /// The positions where a word could start, in order.
    fn candidates(&self, bytes: &[u8]) -> Vec<usize> {
        let mut candidates = Vec::new();
        // Four bits for each position, from seven before `step_start` on. No word starts before the text does.
        let mut ruled_out = u64::from(u32::MAX >> GROUPS);
        let mut step_start = 0;
        while let Some(window) = bytes[step_start..].first_chunk() {
            ruled_out = self.step(window, step_start, ruled_out, &mut candidates);
            step_start += STEP;
        }
        // The last steps read zeros after the end of the text.
        let mut tail = [0; 2 * STEP + 1];
        tail[..bytes.len() - step_start].copy_from_slice(&bytes[step_start..]);
        for window in tail.array_windows().step_by(STEP) {
            ruled_out = self.step(window, step_start, ruled_out, &mut candidates);
            step_start += STEP;
        }
        candidates
    }

    /// Takes in the eight bigrams from `step_start` on. That settles the eight positions that end with `step_start`.
    /// It gives what is known so far of the positions after those.
    #[inline(always)]
    fn step(&self, window: &[u8; STEP + 1], step_start: usize, mut ruled_out: u64, candidates: &mut Vec<usize>) -> u64 {
        for offset in 0..STEP {
            ruled_out |= u64::from(self.ruled_out_by[bigram_at(window, offset)]) << (offset * GROUPS);
        }
        let mut possible = !(ruled_out as u32);
        while possible != 0 {
            candidates.push(step_start + possible.trailing_zeros() as usize / GROUPS + 1 - STEP);
            // This clears the lowest bit that is set.
            possible &= possible - 1;
        }
        ruled_out >> u32::BITS
    }

    fn longest_word_at(&self, bytes: &[u8], start: usize) -> Option<&FixedWord> {
        let words = self.words.get(&bigram_at(bytes.get(start..start + 2)?, 0))?;
        words.iter().find(|word| word.starts(&bytes[start..]))
    }
}

impl FixedWord {
    /// Whether these bytes start with the word, in any case.
    fn starts(&self, bytes: &[u8]) -> bool {
        bytes.get(..self.text.len()).is_some_and(|start| start.eq_ignore_ascii_case(self.text.as_bytes()))
    }
}

fn fixed_words() -> Vec<(String, Clue)> {
    let mut words = vec![
        ("-----BEGIN ".to_owned(), Clue::PrivateKeyHeader),
        ("kty".to_owned(), Clue::WebKey),
        ("://".to_owned(), Clue::Scheme),
    ];
    for shape in SHAPES {
        for prefix in shape.prefixes {
            words.push((prefix.to_string(), Clue::Token(shape)));
        }
    }
    for (word, meaning) in vocabulary::clue_words() {
        words.push((word, Clue::Word(meaning)));
    }
    words
}

fn bigram_at(bytes: &[u8], position: usize) -> usize {
    usize::from(u16::from_le_bytes([bytes[position], bytes[position + 1]]) & BIGRAM_BITS)
}

/// The bit by which a bigram says that no word of this group has it at this offset.
fn bit_for(group: usize, offset: usize) -> u32 {
    1 << ((STEP - 1 - offset) * GROUPS + group)
}
