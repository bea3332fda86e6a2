//! Hides from a parser the bytes that would mislead it, by a grammar's `masks`.

use std::borrow::Cow;

use regex::bytes::{Regex, RegexSet};

use super::grammar::Grammar;
use crate::base::text::{Text, whole_words};
use crate::syntax::Language;

/// Each mask takes a pass over the text, and most match nothing in most files. With this many, it is quicker to find
/// out first, in one pass, which of them match at all.
const LEAST_MASKS_FOR_SET: usize = 6;

pub(super) struct Masks {
    patterns: Vec<Regex>,
    /// The same patterns, if there are many.
    set: Option<RegexSet>,
}

impl Masks {
    pub fn new(masks: &[String]) -> Self {
        let patterns = masks.iter().map(|mask| Regex::new(mask).expect("a grammar's masks are valid")).collect();
        let set = if masks.len() >= LEAST_MASKS_FOR_SET { RegexSet::new(masks).ok() } else { None };
        Self { patterns, set }
    }

    /// The text with spaces in place of the groups of each mask, so every offset is kept.
    pub fn apply<'a>(&self, text: &'a [u8]) -> Cow<'a, [u8]> {
        let matching = self.set.as_ref().map(|set| set.matches(text));
        let mut masked = Cow::Borrowed(text);
        for (position, pattern) in self.patterns.iter().enumerate() {
            if matching.as_ref().is_some_and(|matching| !matching.matched(position)) {
                continue;
            }
            for captures in pattern.captures_iter(text) {
                // Group 0 is the whole match.
                for group in captures.iter().skip(1).flatten() {
                    masked.to_mut()[group.range()].fill(b' ');
                }
            }
        }
        masked
    }
}

/// The lines on which a language's masks hide a word from its parser.
pub(crate) fn masked_lines_with(language: &Language, text: &Text, word: &str) -> Vec<u32> {
    let mut places = whole_words(text, word).peekable();
    if places.peek().is_none() {
        return Vec::new();
    }
    let masked = Grammar::of(language).masked(text);
    places.filter(|&start| masked[start] == b' ').map(|start| text.line_of(start as u32)).collect()
}
