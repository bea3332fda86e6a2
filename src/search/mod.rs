//! Finds definitions by words or by pattern.
//!
//! A `query` is matched against the search units of the files that the word index puts on a `shortlist`.
//! Each unit that could be a result is a `candidate` with some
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
mod copies;
mod coverage;
mod filler;
mod history;
pub mod hit;
mod labels;
mod lexical;
pub mod pattern;
mod phrases;
mod points;
mod prior;
mod propagation;
mod query;
mod query_lines;
mod rank;
mod rarity;
mod relevance;
mod request;
mod role;
mod searched;
mod shortlist;
mod signals;
mod surroundings;
mod test_files;

use rustc_hash::FxHashSet;

pub(crate) use self::coverage::{absent_words, definitions_for_unmatched_words};
use self::hit::Finding;
pub use self::hit::{Hit, Match, Reason};
pub(crate) use self::rank::{RankedUnit, Ranking};
pub use self::request::{SearchMode, SearchRequest};
pub(crate) use self::role::is_code;
pub(crate) use self::test_files::TestFile;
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
///
/// Each mode only puts what it finds in order. The request's limit is applied here, as any filter should be, and hits
/// are made only of what is left, since each needs its file's outline. A filter that needs outlines should stop loading
/// them once it has enough.
pub fn search(index: &TreeIndex, request: SearchRequest<'_>) -> Result<Vec<Hit>> {
    index.if_unchanged(best_hits(index, request))
}

fn best_hits(index: &TreeIndex, request: SearchRequest<'_>) -> Result<Vec<Hit>> {
    let mut findings = match request.mode {
        SearchMode::Words => find_by_words(index, request.query)?,
        SearchMode::Explained => find_with_reasons(index, request.query)?,
        SearchMode::Pattern => pattern::find_by_pattern(index, request.query)?,
    };
    findings.truncate(request.limit);
    index.load_outlines(findings.iter().map(|finding| finding.file))?;
    findings.into_iter().map(|finding| Hit::new(index, finding)).collect()
}

/// The definitions that the query names exactly, and then those that rank best.
fn find_by_words(index: &TreeIndex, query: &str) -> Result<Vec<Finding>> {
    let ranking = Ranking::new(index, query)?;
    let exact_matches = ranking.exact_name_matches()?;

    let mut findings = Vec::new();
    let mut seen = FxHashSet::default();
    for found in exact_matches.iter().chain(ranking.results()).filter(|found| seen.insert(HitSubject::of(found))) {
        // The passage that holds a class's name stands for the whole class.
        findings.push(Finding { is_whole_definition: found.holds_name, ..Finding::of_unit(found) });
    }
    Ok(findings)
}

/// Every unit that a pack could take, by score alone, each with the reasons for its score.
fn find_with_reasons(index: &TreeIndex, query: &str) -> Result<Vec<Finding>> {
    let ranking = Ranking::new(index, query)?;
    let mut findings = Vec::new();
    for (unit, signals) in ranking.units.iter().zip(&ranking.signals) {
        findings.push(Finding { reasons: signals.reasons(ranking.weights()), ..Finding::of_unit(unit) });
    }
    Ok(findings)
}
