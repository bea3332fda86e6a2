//! Exact token counts: the same as tiktoken's `count_ordinary`, but with no start-up and no input that makes it slow.
//!
//! A *pre-token* is a word, a number or a run of punctuation or spaces, and no token spans two of them. `pre_tokens`
//! splits a text into pre-tokens, `bpe` counts the tokens of each, and `memo` remembers the counts of short ones. The
//! build script writes the tables that they read.

mod bpe;
mod memo;
mod model;
mod pre_tokens;
mod table_format;

use std::cell::RefCell;
use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use self::bpe::Vocabulary;
use self::memo::CountMemo;
pub use self::model::Model;
use self::pre_tokens::PreTokenizer;
use crate::base::error::Error;

/// The ends of up to this many pre-tokens are found before any of them is counted.
const PRE_TOKENS_IN_BATCH: usize = 32;

struct Tokenizer {
    pre_tokenizer: PreTokenizer,
    vocabulary: Vocabulary,
}

/// The tokenizer whose tables the build script wrote under this name.
macro_rules! include_tokenizer {
    ($name:literal) => {
        Tokenizer {
            pre_tokenizer: PreTokenizer {
                automaton: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".automaton")),
            },
            vocabulary: Vocabulary {
                slots: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".slots")),
                spellings: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".spellings")),
            },
        }
    };
}

/// In the order of the variants of [`Encoding`].
static TOKENIZERS: [Tokenizer; 2] = [include_tokenizer!("o200k_base"), include_tokenizer!("cl100k_base")];

thread_local! {
    /// In the same order. Each thread has its own, so that counting takes no lock.
    static MEMOS: RefCell<[CountMemo; 2]> = RefCell::new([CountMemo::new(), CountMemo::new()]);
}

/// A tokenizer's vocabulary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Encoding {
    /// GPT-5, GPT-4.1, GPT-4o and the o-series.
    #[default]
    #[serde(rename = "o200k_base")]
    O200k,
    /// GPT-4 and GPT-3.5.
    #[serde(rename = "cl100k_base")]
    Cl100k,
}

impl Encoding {
    /// The number of tokens in `text`. Special tokens such as `<|endoftext|>` are ordinary text.
    pub fn count(self, text: &str) -> usize {
        let mut total = 0;
        self.for_each_pre_token(text, |_, tokens| total += tokens as usize);
        total
    }

    /// Calls `visit` with the bytes and the token count of each pre-token. `visit` must not count tokens itself.
    pub(crate) fn for_each_pre_token(self, text: &str, mut visit: impl FnMut(Range<usize>, u32)) {
        let tokenizer = &TOKENIZERS[self as usize];
        MEMOS.with_borrow_mut(|memos| {
            let memo = &mut memos[self as usize];
            let mut start = 0;
            let mut ends = [0; PRE_TOKENS_IN_BATCH];
            while start < text.len() {
                for &end in tokenizer.pre_tokenizer.next_ends(text, start, &mut ends) {
                    visit(start..end, memo.count_tokens(&tokenizer.vocabulary, text.as_bytes(), start..end));
                    start = end;
                }
            }
        });
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::O200k => "o200k_base",
            Self::Cl100k => "cl100k_base",
        })
    }
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.trim_end_matches("_base") {
            "o200k" => Ok(Self::O200k),
            "cl100k" => Ok(Self::Cl100k),
            _ => Err(Error::UnknownEncoding(name.to_owned())),
        }
    }
}

/// Whether `rest` has the same tokens alone as it has after any text that ends in a newline, so that the counts of the
/// two can be added.
///
/// That holds unless the first line of `rest` is blank or starts with `/`. A blank line joins the white space before
/// it, and o200k joins a `/` to the punctuation and newlines before it.
pub(crate) fn starts_fresh(rest: &str) -> bool {
    if rest.starts_with('/') {
        return false;
    }
    for character in rest.chars() {
        if matches!(character, '\n' | '\r') {
            return false;
        }
        if !character.is_whitespace() {
            return true;
        }
    }
    false
}

/// Whether `before` and `after` have the same tokens when they are joined as they have apart, whatever follows them.
///
/// Besides the start of a fresh line, that is so at the end of a word. Only a letter, a combining mark or a contraction
/// such as `'s` could go on with it.
pub(crate) fn counts_add_up(before: &str, after: &str) -> bool {
    match (before.as_bytes().last(), after.as_bytes().first()) {
        (Some(b'\n'), _) => starts_fresh(after),
        (Some(last), Some(&next)) if last.is_ascii_alphabetic() => {
            next.is_ascii() && !next.is_ascii_alphabetic() && next != b'\''
        }
        _ => false,
    }
}
