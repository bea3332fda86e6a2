//! The candidates of a query in plain words: the definitions that it names, and then its best matches.
//!
//! A match's score is the log of the odds that the task needs it. Taking the log of its cost off the score gives its
//! odds per token, which is the order in which the greedy method for the knapsack problem takes its items.

use super::{Candidate, CandidateList, Extent};
use crate::base::error::{Error, Result};
use crate::base::warning::Warning;
use crate::index::TreeIndex;
use crate::input::source;
use crate::pack::estimates;
use crate::search;
use crate::search::RankedUnit;

/// A match of up to this many tokens is never left out for its size, even if the best match is smaller.
const USUAL_TOKENS: f32 = 250.0;
/// A query of more bytes than this is not quoted in the pack's note, which every chunk repeats.
const LONGEST_QUOTED_QUERY: usize = 120;
/// A chunk's list of what it uses may take this many tokens for each hundred of code. The share is small, since a
/// query's budget is better spent on more matches.
const QUERY_USES_PERCENT: u32 = 2;

pub(super) fn add_candidates(list: &mut CandidateList, index: &TreeIndex, query: &str) -> Result<()> {
    let ranked = search::rank(index, query)?;
    let named = search::exact_name_matches(index, query, &ranked)?;
    if ranked.is_empty() && named.is_empty() && list.candidates.is_empty() {
        return Err(Error::NoMatch);
    }
    let absent = search::absent_words(index, query)?;
    if !absent.is_empty() {
        list.warnings.push(Warning::QueryWordsAbsent { words: absent.into_iter().map(str::to_owned).collect() });
    }

    for found in &named {
        list.candidates.push(to_candidate(index, found, Extent::WholeOrSignature));
    }
    let mut matches = worth_showing(index, query, ranked)?;
    index.load_outlines(matches.iter().map(|found| found.file))?;
    if let Some((best, others)) = matches.split_first_mut() {
        // The best match leads whatever its size, if only as a signature.
        list.candidates.push(to_candidate(index, best, Extent::WholeOrSignature));
        others.sort_by(|a, b| log_odds_per_token(b).total_cmp(&log_odds_per_token(a)));
        list.candidates.extend(others.iter().map(|found| to_candidate(index, found, Extent::Whole)));
    }
    list.purposes.push(purpose(query.trim()));
    list.uses_percent = list.uses_percent.max(QUERY_USES_PERCENT);
    Ok(())
}

/// A match that is only a passage of a long definition does not stand for that definition.
fn to_candidate(index: &TreeIndex, found: &RankedUnit, extent: Extent) -> Candidate {
    let outline = index.outline(found.file);
    let definition = found.definition.filter(|&id| outline.definition(id).lines == found.lines);
    Candidate { file: found.file, lines: found.lines, definition, extent }
}

/// The matches whose scores are close enough to the best one's to be worth their tokens. Definitions for the words of
/// the query that those matches lack are added, even if they score lower.
fn worth_showing(index: &TreeIndex, query: &str, ranked: Vec<RankedUnit>) -> Result<Vec<RankedUnit>> {
    let Some(best) = ranked.first() else { return Ok(ranked) };
    let lowest_score = best.score - search::score_window(query);
    let usual_cost = log_cost(best).max(USUAL_TOKENS.ln());
    let mut kept = Vec::new();
    let mut others = Vec::new();
    for found in ranked {
        // A match that is larger than the usual cost must make up for it: at twice the tokens, it needs twice the odds.
        let excess_cost = (log_cost(&found) - usual_cost).max(0.0);
        if found.score - excess_cost >= lowest_score {
            kept.push(found);
        } else {
            others.push(found);
        }
    }
    let needed = search::definitions_for_unmatched_words(index, query, &kept, &others)?;
    kept.extend(needed);
    Ok(kept)
}

/// The log of the tokens that showing a match takes, which is on the same scale as its score.
fn log_cost(found: &RankedUnit) -> f32 {
    let tokens = found.tokens + estimates::FURTHER_PIECE;
    (tokens as f32).ln()
}

fn log_odds_per_token(found: &RankedUnit) -> f32 {
    found.score - log_cost(found)
}

/// A query may be a pasted log, so it is redacted like any other text that goes into a pack.
fn purpose(query: &str) -> String {
    if query.len() > LONGEST_QUOTED_QUERY {
        return "the code that best matches a query".to_owned();
    }
    let (redacted, _) = source::redact("", query.to_owned());
    format!("the code that best matches {redacted:?}")
}
