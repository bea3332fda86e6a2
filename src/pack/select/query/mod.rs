//! The candidates of a query in plain words: what a change for it would touch, and the test that it would add to.
//!
//! The ranking gives each unit a chance that the change needs it. `matches` makes a [`Pick`] of each good one, `related`
//! adds what an edit of the best would reach, and `order` sorts all the picks by their chance per token. `joins` then
//! fills the small gaps between them, and `test_file` puts the test in. What the budget leaves out is named by
//! `runners_up`.

mod joins;
mod matches;
mod order;
mod related;
mod runners_up;
mod test_file;

use self::matches::Match;
pub(super) use self::runners_up::RunnersUp;
use super::{Candidate, CandidateList, Extent};
use crate::base::error::{Error, Result};
use crate::base::warning::Warning;
use crate::index::TreeIndex;
use crate::input::source;
use crate::search::{self, Ranking};

/// A query of more bytes than this is not quoted in the pack's note, which every chunk repeats.
const LONGEST_QUOTED_QUERY: usize = 120;
/// A chunk's list of what it uses may take this many tokens for each hundred of code. The share is small, since a
/// query's budget is better spent on more matches.
const QUERY_USES_PERCENT: u32 = 1;
/// The test comes after this many tokens of the code, so that a small budget goes to the code alone.
const TOKENS_BEFORE_TEST: u32 = 2500;
/// The same, if the query asks for tests.
const TOKENS_BEFORE_WANTED_TEST: u32 = 800;

/// A candidate that has yet to be put in order.
#[derive(Clone, Copy)]
struct Pick {
    candidate: Candidate,
    /// How likely a change is to need it, on the scale of [`Ranking::chances`].
    chance: f32,
}

pub(super) fn add_candidates(list: &mut CandidateList, index: &TreeIndex, query: &str) -> Result<()> {
    let ranking = Ranking::new(index, query)?;
    let named = ranking.exact_name_matches()?;
    if ranking.results().next().is_none() && named.is_empty() && list.candidates.is_empty() {
        return Err(Error::NoMatch);
    }
    let absent = search::absent_words(index, query)?;
    if !absent.is_empty() {
        list.warnings.push(Warning::QueryWordsAbsent { words: absent.into_iter().map(str::to_owned).collect() });
    }
    for unit in &named {
        list.candidates.push(matches::to_candidate(index, unit, Extent::WholeOrSignature));
    }

    let matches = matches::worth_showing(index, query, &ranking)?;
    let test_files = ranking.likeliest_test_files(runners_up::MOST_TEST_FILES);
    let mut candidates = code_candidates(index, query, &ranking, &matches)?;
    if let Some(test) = test_file::candidates(index, &ranking, &matches, &test_files)? {
        let tokens_before = if ranking.asks_for_tests() { TOKENS_BEFORE_WANTED_TEST } else { TOKENS_BEFORE_TEST };
        let position = count_within(index, &candidates, tokens_before);
        candidates.splice(position..position, test);
    }
    list.candidates.extend(candidates);

    let runners_up = RunnersUp::new(index, &ranking, &matches, &test_files);
    let is_unsure = runners_up.is_unsure && named.is_empty();
    list.purposes.push(purpose(query.trim(), is_unsure));
    list.runners_up = Some(runners_up);
    list.uses_percent = list.uses_percent.max(QUERY_USES_PERCENT);
    Ok(())
}

/// Best first.
fn code_candidates(index: &TreeIndex, query: &str, ranking: &Ranking<'_>, matches: &[Match]) -> Result<Vec<Candidate>> {
    let mut picks = matches::picks(index, ranking, matches)?;
    // The best match leads whatever its chance per token, if only as a signature.
    let leader = picks.first().map(|best| best.candidate);
    picks.extend(related::picks(index, query, ranking, matches)?);

    let mut candidates = Vec::from_iter(leader);
    candidates.extend(order::by_chance_per_token(index, picks));
    Ok(joins::with_gaps_filled(index, candidates))
}

/// How many of the first candidates it takes to pass a number of tokens.
fn count_within(index: &TreeIndex, candidates: &[Candidate], tokens: u32) -> usize {
    let mut total = 0;
    let is_past = |candidate: &Candidate| {
        total += index.outline(candidate.file).tokens(candidate.lines);
        total > tokens
    };
    candidates.iter().position(is_past).map_or(candidates.len(), |last| last + 1)
}

/// A query may be a pasted log, so it is redacted like any other text that goes into a pack.
fn purpose(query: &str, is_unsure: bool) -> String {
    let doubt = if is_unsure { ", though no match stands out" } else { "" };
    if query.len() > LONGEST_QUOTED_QUERY {
        return format!("the code that best matches a query{doubt}");
    }
    let (redacted, _) = source::redact("", query.to_owned());
    let on_one_line = redacted.split_whitespace().collect::<Vec<&str>>().join(" ");
    format!("the code that best matches {on_one_line:?}{doubt}")
}
