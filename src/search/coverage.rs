//! Finds a definition for each word of a brief query that the results so far do not hold.
//!
//! A query is *brief* if it is a question or a few words (`Query::is_brief`). A longer one is taken for a bug report,
//! which has many words that need no answer.

use super::query::Query;
use super::rank::RankedUnit;
use crate::base::error::Result;
use crate::index::TreeIndex;
use crate::index::words::{Term, name_term, words};

/// For each word of a brief query that none of `kept` holds, gives the first of `others` that defines it as a name.
/// `kept` are the matches that scored well enough to be shown, and `others` are the rest, best first.
///
/// One word can outweigh the rest, and the query still asks for the others. If the matches that are kept for
/// "session redirect" hold only `session`, this adds the definition of `redirect`.
pub(crate) fn definitions_for_unmatched_words(
    index: &TreeIndex,
    query: &str,
    kept: &[RankedUnit],
    others: &[RankedUnit],
) -> Result<Vec<RankedUnit>> {
    let query = Query::new(query);
    if !query.is_brief() {
        return Ok(Vec::new());
    }
    let mut added = Vec::new();
    for &term in &query.terms {
        let is_matched = kept.iter().chain(&added).any(|found| holds_term(index, found, term));
        if is_matched {
            continue;
        }
        let defining = others.iter().find(|found| holds_term(index, found, term) && defines(index, found, term));
        if let Some(&defining) = defining {
            added.push(defining);
        }
    }
    Ok(added)
}

fn holds_term(index: &TreeIndex, found: &RankedUnit, term: Term) -> bool {
    // Ranking has loaded the terms of every match's file, so this does not fail.
    let Ok(file) = index.file(found.file).terms() else { return false };
    file.postings_of(term).iter().any(|posting| file.unit(posting.unit()).lines == found.lines)
}

/// Whether a definition of this name stands on the match's lines.
fn defines(index: &TreeIndex, found: &RankedUnit, name: Term) -> bool {
    let outline = index.outline(found.file);
    outline.definitions.iter().any(|definition| {
        found.lines.contains(definition.name_line) && name_term(outline.str(definition.name)) == Some(name)
    })
}

/// The words of a brief query that are in no file's text or path.
pub(crate) fn absent_words<'a>(index: &TreeIndex, query: &'a str) -> Result<Vec<&'a str>> {
    let terms = index.terms()?;
    if !Query::new(query).is_brief() {
        return Ok(Vec::new());
    }
    let mut absent = Vec::new();
    for word in words(query) {
        // A stop word has no term, and is not missed.
        let Some(term) = name_term(word) else { continue };
        if terms.occurrences_of(index, term).is_empty() {
            absent.push(word);
        }
    }
    Ok(absent)
}
