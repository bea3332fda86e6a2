//! The format of the tokenizer's tables. The build script, which writes them, compiles this file too.
//!
//! An encoding has three tables, each an array of little-endian numbers that is read in place:
//!
//! - The slots are a hash table of the vocabulary, with open addressing and linear probing.
//! - The spellings are the bytes of all the tokens, one after another.
//! - The automaton is a DFA for the pattern that splits text into pre-tokens. It has a row of transitions for each
//!   state.

/// There are over twice as many slots as tokens, so that probes are short.
pub const SLOT_COUNT: usize = 1 << 19;

/// A slot is 64 bits. These are the positions of its fields, each of which ends where the next starts.
pub const LENGTH_SHIFT: u32 = 0;
pub const START_SHIFT: u32 = 8;
pub const RANK_SHIFT: u32 = 30;
pub const TAG_SHIFT: u32 = 48;

/// One token of the vocabulary. An empty slot has length 0.
#[derive(PartialEq)]
pub struct Slot {
    /// The top bits of the token's hash, which rule out most other tokens without reading their spellings.
    pub tag: u64,
    /// The token's id. Of two pairs that could be merged, the one that makes the lower rank goes first.
    pub rank: u32,
    /// Where the token starts among the spellings.
    pub start: usize,
    pub length: usize,
}

impl Slot {
    pub fn unpack(bits: u64) -> Self {
        Self {
            tag: bits >> TAG_SHIFT,
            rank: bits_between(bits, RANK_SHIFT, TAG_SHIFT) as u32,
            start: bits_between(bits, START_SHIFT, RANK_SHIFT) as usize,
            length: bits_between(bits, LENGTH_SHIFT, START_SHIFT) as usize,
        }
    }
}

fn bits_between(bits: u64, low: u32, high: u32) -> u64 {
    (bits >> low) & ((1 << (high - low)) - 1)
}

/// The hash of a token, as the slots use it.
pub struct TokenHash {
    /// The slot at which the search for the token starts.
    pub first_slot: usize,
    pub tag: u64,
}

impl TokenHash {
    pub fn of(token: &[u8]) -> Self {
        let hash = xxhash_rust::xxh3::xxh3_64(token);
        Self { first_slot: hash as usize % SLOT_COUNT, tag: hash >> TAG_SHIFT }
    }
}

/// A row of the automaton has a transition for each byte.
pub const ROW_LENGTH: usize = 256;
/// UTF-8 never holds this byte, so its transition is the one for the end of the text.
pub const END_OF_TEXT: u8 = 0xFF;
/// The state from which no longer match can be reached.
pub const DEAD_STATE: u16 = 0;
pub const START_STATE: u16 = 1;

/// A transition is 16 bits. This one is set if the text before its byte is a whole pre-token.
pub const MATCHED: u16 = 1 << 15;
/// This is set beside `MATCHED` if that pre-token is a run of spaces.
pub const MATCHED_SPACES: u16 = 1 << 14;
/// This is set beside `MATCHED` if the byte is known to start the next pre-token. The next state is then that of the
/// next pre-token after this byte, and not the dead state.
pub const RESTARTED: u16 = 1 << 13;
/// The remaining bits are the next state.
pub const STATE_BITS: u16 = RESTARTED - 1;
