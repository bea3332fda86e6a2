//! Remembers the token counts of short pre-tokens, since code repeats the same few thousand of them.
//!
//! It is a direct-mapped cache: a pre-token has one place, and takes it from whichever was there. An entry is one
//! 128-bit number, with the pre-token in its low 15 bytes and the count in its top byte, so that a hit takes one
//! comparison.

use std::ops::Range;

use super::bpe::Vocabulary;

const INDEX_BITS: u32 = 14;
const ENTRY_BYTES: usize = size_of::<u128>();
const LONGEST_PRE_TOKEN: usize = ENTRY_BYTES - 1;
const COUNT_SHIFT: u32 = u128::BITS - u8::BITS;
const KEY_MASK: u128 = (1 << COUNT_SHIFT) - 1;
/// No real entry is 0, because every pre-token has at least one token.
const EMPTY: u128 = 0;

pub struct CountMemo {
    entries: Vec<u128>,
}

impl CountMemo {
    pub fn new() -> Self {
        Self { entries: vec![EMPTY; 1 << INDEX_BITS] }
    }

    /// The number of tokens in the pre-token at these bytes of the text. The vocabulary must always be the same.
    #[inline(always)]
    pub fn count_tokens(&mut self, vocabulary: &Vocabulary, text: &[u8], bytes: Range<usize>) -> u32 {
        let pre_token = &text[bytes.clone()];
        let Some(key) = key_of(&text[bytes.start..], pre_token.len()) else {
            return vocabulary.count_tokens(pre_token);
        };
        let entry = &mut self.entries[index_of(key)];
        if *entry & KEY_MASK != key || *entry == EMPTY {
            *entry = key | (u128::from(vocabulary.count_tokens(pre_token)) << COUNT_SHIFT);
        }
        (*entry >> COUNT_SHIFT) as u32
    }
}

/// The first `length` bytes of a text as a number, unless they are too many. They are read in one load of 16 bytes.
#[inline]
fn key_of(text: &[u8], length: usize) -> Option<u128> {
    if length > LONGEST_PRE_TOKEN {
        return None;
    }
    let window = match text.first_chunk() {
        Some(window) => *window,
        None => {
            let mut window = [0; ENTRY_BYTES];
            window[..text.len()].copy_from_slice(text);
            window
        }
    };
    // UTF-8 never holds 0xFF, so padding with it keeps pre-tokens of different lengths apart.
    let padding = u128::MAX << (8 * length);
    Some((u128::from_le_bytes(window) | padding) & KEY_MASK)
}

/// Folds the key's halves together, and spreads the result by Fibonacci hashing.
#[inline]
fn index_of(key: u128) -> usize {
    /// 2^64 divided by the golden ratio.
    const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;
    /// This is no whole number of bytes, so that equal bytes in the two halves do not cancel out.
    const ROTATION: u32 = 29;

    let low = key as u64;
    let high = (key >> u64::BITS) as u64;
    let hash = (low ^ high.rotate_left(ROTATION)).wrapping_mul(MULTIPLIER);
    (hash >> (u64::BITS - INDEX_BITS)) as usize
}
