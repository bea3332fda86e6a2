//! Finds definitions by words or by pattern.
//!
//! A `query` is matched against the index's search units. Each unit that could be a result is a `candidate` with some
//! `signals`, whose weighted sum is its score, and `rank` runs the stages that set them. A search by regular
//! expression (`pattern`) uses none of this. docs/search.md describes the ranking for users.
//!
//! These words are used throughout:
//!
//! - A *brief* query is a question or a few words. A longer one is taken for a bug *report* (`Query::is_brief`).
//! - A query's *title* is its first line. The query *stresses* a term by having it in its title, or by writing it as
//!   code in a sentence, as in "it hangs when I call `save`".
//! - A unit's *owner* is the class or type that it is part of.
//! - A *posting* is the word index's record of how often one unit holds one term.

pub mod bm25;
mod candidate;
mod citations;
mod coverage;
pub mod hit;
mod lexical;
pub mod pattern;
mod phrases;
mod prior;
mod propagation;
mod query;
mod query_lines;
mod rank;
mod rarity;
mod request;
mod role;
mod signals;

use rustc_hash::FxHashSet;

pub(crate) use self::coverage::{absent_words, definitions_for_unmatched_words};
pub use self::hit::{Hit, Match, Reason};
pub(crate) use self::rank::{RankedUnit, exact_name_matches, rank, score_window};
pub use self::request::{SearchMode, SearchRequest};
use crate::base::error::Result;
use crate::base::id::{DefinitionId, FileId};
use crate::base::span::LineSpan;
use crate::index::TreeIndex;

/// What a hit shows. Several passages of one definition make a single hit.
#[derive(PartialEq, Eq, Hash)]
enum HitSubject {
    Definition(DefinitionId),
    Passage { file: FileId, lines: LineSpan },
}

impl HitSubject {
    fn of(found: &RankedUnit) -> Self {
        match found.definition {
            Some(local) => Self::Definition(DefinitionId { file: found.file, local }),
            None => Self::Passage { file: found.file, lines: found.lines },
        }
    }
}

/// Every search of a tree starts here. The best hit comes first.
pub fn search(index: &TreeIndex, request: SearchRequest<'_>) -> Result<Vec<Hit>> {
    match request.mode {
        SearchMode::Words => search_words(index, request.query, request.limit),
        SearchMode::Explained => explain(index, request.query, request.limit),
        SearchMode::Pattern => pattern::search_pattern(index, request.query, request.limit),
    }
}

/// The definitions that the query names exactly, and then those that rank best.
fn search_words(index: &TreeIndex, query: &str, limit: usize) -> Result<Vec<Hit>> {
    let ranked = rank(index, query)?;
    let exact_matches = exact_name_matches(index, query, &ranked);

    let mut hits = Vec::new();
    let mut seen = FxHashSet::default();
    for found in exact_matches.iter().chain(&ranked) {
        if hits.len() == limit {
            break;
        }
        if seen.insert(HitSubject::of(found)) {
            hits.push(Hit::new(index, found.file, found.definition, lines_to_show(index, found), found.score)?);
        }
    }
    Ok(hits)
}

/// The passage that holds a class's name stands for the whole class.
fn lines_to_show(index: &TreeIndex, found: &RankedUnit) -> LineSpan {
    let Some(id) = found.definition else { return found.lines };
    let definition = index.outline(found.file).definition(id);
    if found.lines.contains(definition.name_line) { definition.lines } else { found.lines }
}

/// The best functions and passages by score alone, each with the reasons for its score.
fn explain(index: &TreeIndex, query: &str, limit: usize) -> Result<Vec<Hit>> {
    let word_index = index.word_index()?;
    let mut hits = Vec::new();
    for candidate in rank::best_candidates(index, word_index, query)?.iter().take(limit) {
        let found = RankedUnit::of(candidate, word_index);
        let mut hit = Hit::new(index, found.file, found.definition, found.lines, found.score)?;
        hit.reasons = candidate.signals.reasons();
        hits.push(hit);
    }
    Ok(hits)
}
