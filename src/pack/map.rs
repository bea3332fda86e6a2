//! An overview of a tree in signatures, within a budget.
//!
//! The definitions are ranked, and a binary search finds how many of the best have room. The files that then show no
//! signature are summed up in what is left.

use crate::base::error::{Error, Limit, Result};
use crate::base::id::{DefinitionId, FileId};
use crate::index::{LookupResult, Overview, TreeIndex};
use crate::pack::render;
use crate::pack::request::{Interface, MapRequest, Request};
use crate::search;

/// The budget of a map unless the request has one.
pub const MAP_BUDGET: usize = 5_000;
/// This share of the budget is kept for the summary of the files that show no signature.
const SUMMARY_PERCENT: usize = 15;
/// A small budget still keeps this many tokens for the summary, but no more than a third of itself.
const LEAST_SUMMARY_TOKENS: usize = 100;
/// This many of a query's best matches lead the map, and their files decide what else matters.
const BEST_MATCHES: usize = 12;
/// A signature that would take more than this share of the budget is not worth showing.
const LARGEST_SIGNATURE_PERCENT: usize = 25;
/// No signature takes fewer tokens than this, which bounds how many a budget can hold.
const FEWEST_SIGNATURE_TOKENS: usize = 3;
/// This many more definitions are ranked than a budget can hold, since some will be too large to show.
const SPARE_SIGNATURES: usize = 300;

/// The most important files and their signatures, as seen from the request's query and focus if it has them.
pub fn map(index: &TreeIndex, request: &MapRequest) -> Result<String> {
    // A request for a pack knows how to convert between the model's tokens and counted ones.
    let scale = Request { model: request.model.clone(), ..Request::default() };
    let given = request.budget.unwrap_or(MAP_BUDGET);
    let budget = scale.counted(given);

    let most_signatures = budget / FEWEST_SIGNATURE_TOKENS;
    let mut ranked = ranked_definitions(index, request, most_signatures + SPARE_SIGNATURES)?;
    let largest_signature = budget * LARGEST_SIGNATURE_PERCENT / 100;
    ranked.retain(|&id| index.definition(id).signature_tokens as usize <= largest_signature);
    ranked.truncate(most_signatures);

    let fitter = MapFitter {
        index,
        overview: index.overview()?,
        project: &index.name(),
        ranked: &ranked,
        interface: request.interface,
    };
    let map = fitter.fit(budget);
    if map.tokens > budget {
        return Err(Error::LimitTooSmall { limit: Limit::Budget, given, smallest: scale.uncounted(map.tokens) });
    }
    Ok(map.text)
}

/// The definitions that the focus names, then the query's best matches, and then the most important as seen from there.
fn ranked_definitions(index: &TreeIndex, request: &MapRequest, count: usize) -> Result<Vec<DefinitionId>> {
    let mut ranked: Vec<DefinitionId> = Vec::new();
    let mut near: Vec<FileId> = Vec::new();
    for target in &request.focus {
        match index.look_up(target)? {
            LookupResult::Files(files) => near.extend(files),
            LookupResult::Definitions(ids) => ranked.extend(ids),
        }
    }
    if let Some(query) = &request.query {
        ranked.extend(best_matches(index, query)?);
    }
    near.extend(ranked.iter().map(|id| id.file));
    ranked.extend(index.most_important(&near, count)?);
    Ok(ranked)
}

fn best_matches(index: &TreeIndex, query: &str) -> Result<Vec<DefinitionId>> {
    let mut best = Vec::new();
    for found in search::rank(index, query)? {
        if let Some(local) = found.definition {
            best.push(DefinitionId { file: found.file, local });
        }
        if best.len() == BEST_MATCHES {
            break;
        }
    }
    index.load_outlines(best.iter().map(|id| id.file))?;
    Ok(best)
}

/// Renders maps of the same ranking at different sizes.
struct MapFitter<'a> {
    index: &'a TreeIndex,
    overview: &'a Overview,
    project: &'a str,
    ranked: &'a [DefinitionId],
    interface: Interface,
}

struct CountedMap {
    text: String,
    tokens: usize,
}

impl MapFitter<'_> {
    /// The fullest map within the budget, or else the smallest that there is.
    fn fit(&self, budget: usize) -> CountedMap {
        let kept_for_summary = (budget * SUMMARY_PERCENT / 100).max(LEAST_SUMMARY_TOKENS.min(budget / 3));
        // This is a binary search for the most signatures that fit. The counts start at 1, so the number of counts that
        // fit is also the largest of them.
        let counts: Vec<usize> = (1..=self.ranked.len()).collect();
        let signature_count = counts.partition_point(|&count| self.render(count, kept_for_summary).tokens <= budget);

        // The summary may also have whatever the signatures leave unused. That room is only approximate, since the
        // summary's heading changes with it, so the room that the search used is tried next.
        let unused = budget.saturating_sub(self.render(signature_count, 0).tokens);
        for summary_room in [unused.max(kept_for_summary), kept_for_summary] {
            let map = self.render(signature_count, summary_room);
            if map.tokens <= budget {
                return map;
            }
        }
        self.render(0, 0)
    }

    fn render(&self, signature_count: usize, summary_room: usize) -> CountedMap {
        let text = render::map(
            self.index,
            self.overview,
            self.project,
            &self.ranked[..signature_count],
            summary_room,
            self.interface,
        );
        CountedMap { tokens: self.index.encoding().count(&text), text }
    }
}
