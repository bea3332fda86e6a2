//! Orders the units of a tree by the odds that a query needs them.
//!
//! There are four stages. The first chooses files, and each of the others sets more signals and scores the candidates
//! again:
//!
//! 1. `shortlist` ranks the files by the word index. Only the best of them are parsed.
//! 2. `lexical` finds the candidates in those files by the query's words.
//! 3. `propagation` favours what the best of them use, import or share a class with, and may add the files of those.
//! 4. `phrases` reads the text of the best few hundred, and favours those that repeat the query's wording.

use rayon::prelude::*;

use super::candidate::{SearchCandidate, top_candidates};
use super::citations::Citations;
use super::lexical::CandidateFinder;
use super::phrases::shared_phrases;
use super::propagation::Relevance;
use super::query::Query;
use super::rarity::QueryMatches;
use super::searched::SearchedFiles;
use super::shortlist;
use super::signals::{Signal, Signals};
use crate::base::error::Result;
use crate::base::id::{FileId, LocalId};
use crate::base::span::LineSpan;
use crate::index::TreeIndex;
use crate::index::words::SearchUnit;

const MAX_RESULTS: usize = 2000;
/// How many of the best candidates are read for phrases.
const MAX_READ_FOR_PHRASES: usize = 400;
/// A unit whose [`Signal::Used`] is above this is a result of a brief query even if it holds none of its words.
/// The signal gets this high when the relevance that `propagation` passes to the unit is about 0.03.
const STRONGLY_USED: f32 = 0.7;

// These shape `score_window`, which grows with the log of the number of terms in the query. It is 2.5 for one or two
// terms, about 6.4 for ten, and about 13 for a hundred.
const WINDOW_SLOPE: f32 = 3.1;
const WINDOW_OFFSET: f32 = 1.0;
const MIN_WINDOW: f32 = 2.5;

/// A function, or a passage of a class or a file, that matches a query.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RankedUnit {
    pub file: FileId,
    /// The definition that these lines are, or are a passage of.
    pub definition: Option<LocalId>,
    /// Whether that definition's name stands on these lines.
    pub holds_name: bool,
    pub lines: LineSpan,
    pub tokens: u32,
    /// Up to a constant, the log of the odds that the query needs it.
    pub score: f32,
}

/// A result of the ranking, with the signals that make up its score.
pub(super) struct ExplainedUnit {
    pub found: RankedUnit,
    pub signals: Signals,
}

/// What matches the query, best first. The outlines of the results' files may not have been loaded.
pub(crate) fn rank(index: &TreeIndex, query: &str) -> Result<Vec<RankedUnit>> {
    Ok(rank_with_signals(index, query)?.into_iter().map(|explained| explained.found).collect())
}

/// Runs the four stages.
pub(super) fn rank_with_signals(index: &TreeIndex, query: &str) -> Result<Vec<ExplainedUnit>> {
    let query = Query::new(query);
    let matches = QueryMatches::new(index, &query)?;
    let citations = Citations::new(index, &query)?;
    let mut searched = SearchedFiles::default();
    let mut finder = CandidateFinder::new(index, &matches, &citations);

    let shortlist = shortlist::best_files(index, &matches, &citations);
    searched.add(index, &shortlist)?;
    let mut by_file = finder.find(&searched, &shortlist);

    let relevance = Relevance::spread(index, &searched, &by_file)?;
    let neighbours = relevance.neighbouring_files(index, &searched);
    searched.add(index, &neighbours)?;
    by_file.extend(finder.find(&searched, &neighbours));
    relevance.add_signals(index, &searched, &mut by_file);

    let eligible =
        by_file.iter().flatten().filter(|candidate| !query.is_brief() || has_own_evidence(&candidate.signals));
    let mut candidates = top_candidates(eligible, MAX_RESULTS);
    if !query.bigrams.is_empty() {
        candidates.par_iter_mut().take(MAX_READ_FOR_PHRASES).try_for_each(|candidate| -> Result<()> {
            let lines = searched.unit(candidate.id).lines;
            candidate.signals[Signal::Phrases] = shared_phrases(index, &matches, candidate.id.file, lines)?;
            candidate.rescore();
            Ok(())
        })?;
    }
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok(candidates.iter().map(|candidate| explained(&searched, candidate)).collect())
}

fn explained(searched: &SearchedFiles<'_>, candidate: &SearchCandidate) -> ExplainedUnit {
    let &SearchUnit { definition, holds_name, lines, tokens, .. } = searched.unit(candidate.id);
    let found = RankedUnit { file: candidate.id.file, definition, holds_name, lines, tokens, score: candidate.score };
    ExplainedUnit { found, signals: candidate.signals }
}

/// Whether a unit has more to do with the query than being in a file that matches it. Whoever types a few words
/// expects each result to show why it is one.
fn has_own_evidence(signals: &Signals) -> bool {
    let holds_a_word = signals[Signal::Words] > 0.0;
    let is_cited = signals[Signal::Cited] > 0.0 || signals[Signal::CitedFile] > 0.0;
    let is_strongly_used = signals[Signal::Used] > STRONGLY_USED;
    // A file may be named for a word that its text never uses. `Path` is at least 1 for the best matching path, and
    // `File` is 0 if the text has none of the stressed terms. Such a file would otherwise have no result at all.
    let matches_by_path_alone = signals[Signal::Path] >= 1.0 && signals[Signal::File] == 0.0;
    holds_a_word || is_cited || is_strongly_used || matches_by_path_alone
}

/// If the query is nothing but a name, such as `run` or `Flask.run`, this gives its definitions. Each has the best
/// score in `ranked`.
pub(crate) fn exact_name_matches(index: &TreeIndex, query: &str, ranked: &[RankedUnit]) -> Result<Vec<RankedUnit>> {
    let name = query.trim().trim_matches('`');
    if name.contains(char::is_whitespace) {
        return Ok(Vec::new());
    }
    let score = ranked.first().map_or(0.0, |best| best.score);
    let mut found = Vec::new();
    for id in index.likeliest_definitions_named(name)? {
        let lines = index.definition(id).lines;
        let tokens = index.outline(id.file).tokens(lines);
        found.push(RankedUnit { file: id.file, definition: Some(id.local), holds_name: true, lines, tokens, score });
    }
    Ok(found)
}

/// How far below the best score a match is still worth showing. The more a query says, the more it may need.
pub(crate) fn score_window(query: &str) -> f32 {
    let term_count = Query::new(query).terms.len() as f32;
    (WINDOW_SLOPE * (term_count + 1.0).ln() - WINDOW_OFFSET).max(MIN_WINDOW)
}
