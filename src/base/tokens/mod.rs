//! Exact token counts: the same as tiktoken's `count_ordinary`, but with no start-up and no input that makes it slow.
//!
//! A *pre-token* is a word, a number or a run of punctuation or spaces, and no token spans two of them. `pre_tokens`
//! splits a text into pre-tokens, `bpe` counts the tokens of each, and `memo` remembers the counts of short ones. The
//! build script writes the tables that they read.
//!
//! Any other tokenizer comes from a `tokenizer_file`. Nothing is known of how it splits a text, so its counts never add up.

mod bpe;
mod hugging_face;
mod memo;
mod model;
mod pre_tokens;
mod table_format;
mod tokenizer_file;

use std::cell::RefCell;
use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use self::bpe::Vocabulary;
use self::memo::CountMemo;
pub use self::model::Model;
use self::pre_tokens::PreTokenizer;
pub use self::tokenizer_file::Tokenizer;
use crate::base::error::Error;
use crate::base::text::printable;

/// The ends of up to this many pre-tokens are found before any of them is counted.
const PRE_TOKENS_IN_BATCH: usize = 32;

struct Tables {
    pre_tokenizer: PreTokenizer,
    vocabulary: Vocabulary,
}

/// The tables that the build script wrote under this name.
macro_rules! include_tables {
    ($name:literal) => {
        Tables {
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

static TABLES: [Tables; 2] = [include_tables!("o200k_base"), include_tables!("cl100k_base")];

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
    /// Any model whose tokenizer is in a file.
    #[serde(untagged)]
    File(Tokenizer),
}

impl Encoding {
    /// The number of tokens in `text`, with none added at its ends. To the built-in encodings, a special token such as
    /// `<|endoftext|>` is ordinary text.
    pub fn count(self, text: &str) -> usize {
        if let Self::File(tokenizer) = self {
            return tokenizer.count(text);
        }
        let mut total = 0;
        self.for_each_pre_token(text, |_, tokens| total += tokens as usize);
        total
    }

    /// Whether [`starts_fresh`] and [`counts_add_up`] hold for it. If not, a text must be counted whole.
    pub(crate) fn is_additive(self) -> bool {
        !matches!(self, Self::File(_))
    }

    /// Calls `visit` with the bytes and the token count of each pre-token. `visit` must not count tokens itself. A
    /// tokenizer from a file does not show its pre-tokens, so those of o200k stand in for them.
    pub(crate) fn for_each_pre_token(self, text: &str, mut visit: impl FnMut(Range<usize>, u32)) {
        let position = usize::from(self == Self::Cl100k);
        let tables = &TABLES[position];
        MEMOS.with_borrow_mut(|memos| {
            let memo = &mut memos[position];
            let mut start = 0;
            let mut ends = [0; PRE_TOKENS_IN_BATCH];
            while start < text.len() {
                for &end in tables.pre_tokenizer.next_ends(text, start, &mut ends) {
                    visit(start..end, memo.count_tokens(&tables.vocabulary, text.as_bytes(), start..end));
                    start = end;
                }
            }
        });
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::O200k => f.write_str("o200k_base"),
            Self::Cl100k => f.write_str("cl100k_base"),
            Self::File(tokenizer) => f.write_str(&printable(&tokenizer.path().to_string_lossy())),
        }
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
