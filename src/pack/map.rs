//! An overview of a tree in signatures, within a budget.

use crate::index::{DefinitionId, FileId, Named};
use crate::{Error, Index, Request, Result, render, search, select};

/// The budget of a map unless the request has one.
pub const MAP_BUDGET: usize = 5_000;
/// The files that show no signature are summed up in this share of the budget, or in whatever else is left.
const SUMMARY_PERCENT: usize = 15;
const LEAST_SUMMARY: usize = 100;
/// This many of a query's best matches lead the map, and their files decide what else matters.
const BEST_MATCHES: usize = 12;

impl Index {
    /// The most important files and their signatures, as seen from the request's query and focus if it has them.
    pub fn map(&self, request: &Request) -> Result<String> {
        let given = request.budget.unwrap_or(MAP_BUDGET);
        let (budget, project) = (request.counted(given), self.name());
        let (mut ranked, mut near): (Vec<DefinitionId>, Vec<FileId>) = Default::default();
        for target in &request.task.focus {
            match self.look_up(target)? {
                Named::Files(files) => near.extend(files),
                Named::Definitions(ids) => ranked.extend(ids),
            }
        }
        if let Some(query) = &request.task.query {
            let matches = search::rank(self, query)?;
            ranked.extend(
                matches
                    .iter()
                    .filter_map(|found| Some(DefinitionId { file: found.file, at: found.definition? }))
                    .take(BEST_MATCHES),
            );
        }
        near.extend(ranked.iter().map(|id| id.file));
        ranked.extend(select::most_important(self, &near));
        // No signature takes fewer than three tokens, and one that would take a quarter of the map is not worth it.
        ranked.retain(|&id| self.definition(id).signature_tokens as usize <= budget / 4);
        ranked.truncate(budget / 3);

        let render = |count: usize, room: usize| {
            let text = render::map(self, &project, &ranked[..count], room);
            (self.encoding().count(&text), text)
        };
        let room = (budget * SUMMARY_PERCENT / 100).max(LEAST_SUMMARY.min(budget / 3));
        let counts: Vec<usize> = (1..=ranked.len()).collect();
        let count = counts.partition_point(|&count| render(count, room).0 <= budget);
        let spare = budget.saturating_sub(render(count, 0).0).max(room);
        let mut candidates =
            [(count, spare), (count, room), (0, 0)].into_iter().map(|(count, room)| render(count, room));
        let fitting = candidates.find(|(tokens, _)| *tokens <= budget).map(|(_, text)| text);
        fitting.ok_or_else(|| Error::LimitTooSmall {
            flag: "--budget",
            given,
            smallest: request.uncounted(render(0, 0).0),
        })
    }
}
