//! Tells prose that withdraws an edit, or that offers another in its place.
//!
//! The prose seldom says exactly which edits it means. So the reply is refused, and the model sends those that stand.

use super::label::{is_among, plain_words};
use super::topic::{is_heading, leads_in};

/// With one of these, a line says that the edit below it is wrong, or is for later.
const DISOWNING_PHRASES: [&str; 6] =
    ["could later", "do not apply", "do not do", "don t apply", "don t do", "if you are sure"];
/// With one of these, a line takes back an edit above it.
const RETRACTING_PHRASES: [&str; 10] = [
    "disregard that",
    "disregard the",
    "ignore my previous",
    "ignore that edit",
    "ignore the above",
    "ignore the edit",
    "ignore the previous",
    "never mind",
    "on second thought",
    "scratch that",
];
/// A line that starts with one of these has second thoughts about the edits so far.
const SECOND_THOUGHT_OPENINGS: &str = "actually correction hmm oops sorry wait whoops";
const INTERJECTION_ENDINGS: [&str; 9] = [",", "!", ":", ". ", "..", "…", "—", " —", " - "];
/// With one of these, the second thought is only that one more edit is needed.
const ADDITIVE_WORDS: &str = "additionally also another forgot missed more too";

/// Whether a line offers what follows in the place of what came before.
pub(super) fn offers_alternative(line: &str) -> bool {
    let plain = line.trim_start_matches(['#', '*', ' ']).to_lowercase();
    let openings = ["alternative", "option 2", "option b", "or, ", "or instead"];
    (leads_in(line) || is_heading(line)) && openings.iter().any(|opening| plain.starts_with(opening))
}

/// Whether a line says that the edit below it is not to be made now.
pub(super) fn disowns_next_edit(line: &str) -> bool {
    leads_in(line) && has_phrase(line, &DISOWNING_PHRASES)
}

/// Whether a line says that an edit above it is not to be made.
pub(super) fn retracts_earlier_edit(line: &str) -> bool {
    has_phrase(line, &RETRACTING_PHRASES) || has_second_thoughts(line)
}

/// Whether a line starts with an interjection of doubt, as "Wait, that is the wrong place" does, and does more than
/// announce another edit.
fn has_second_thoughts(line: &str) -> bool {
    let line = line.trim_start_matches(['#', '*', '_', ' ']).to_lowercase();
    let (first_word, rest) = line.split_at(line.find(|next: char| !next.is_alphabetic()).unwrap_or(line.len()));
    // Punctuation tells an interjection from the verb of "Wait for the lock", and from the path `wait.py`.
    let is_interjection = INTERJECTION_ENDINGS.iter().any(|ending| rest.trim_start_matches('*').starts_with(ending));
    let only_adds_an_edit = plain_words(&[rest]).iter().any(|word| is_among(word, ADDITIVE_WORDS));
    is_among(first_word, SECOND_THOUGHT_OPENINGS) && is_interjection && !only_adds_an_edit
}

fn has_phrase(line: &str, phrases: &[&str]) -> bool {
    let words = plain_words(&[line]).join(" ");
    phrases.iter().any(|phrase| words.contains(phrase))
}
