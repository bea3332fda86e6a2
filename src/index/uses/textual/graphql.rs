//! The uses of GraphQL's types, fields and fragments in the strings of other languages.

use super::{Occurrence, judge_occurrences, other_files_with, possible_if};
use crate::base::error::Result;
use crate::base::text::whole_words;
use crate::index::TreeIndex;
use crate::index::uses::UseSite;

const FIRST_WORDS: [&str; 7] = ["query", "mutation", "subscription", "fragment", "type", "extend", "input"];

pub(super) fn sites_of(index: &TreeIndex, name: &str) -> Result<Vec<UseSite>> {
    let files = other_files_with(index, name, "graphql")?;
    let find = |text: &str| whole_words(text, name).collect();
    judge_occurrences(index, &files, name.len(), find, |occurrence| possible_if(is_in_document(occurrence)))
}

/// Whether a name is in a string that starts as a GraphQL document does.
fn is_in_document(occurrence: Occurrence<'_>) -> bool {
    let Some(string) = occurrence.outline().string_at(occurrence.start as u32) else { return false };
    let inside = occurrence.text.slice(string).trim_start_matches(['"', '\'', '`', '#', 'r']).trim_start();
    let first_word = inside.split(|character: char| !character.is_alphabetic()).next().unwrap_or_default();
    FIRST_WORDS.contains(&first_word) && inside.contains('{')
}
