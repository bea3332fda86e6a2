//! A unit that could be a result of a query, and the choice of the best ones.

use std::cmp::Ordering;

use super::role::RoleGroup;
use super::signals::{Signals, Weights};
use crate::index::words::TreeUnitId;

#[derive(Clone, Copy)]
pub(super) struct SearchCandidate {
    pub id: TreeUnitId,
    /// Its file's group, or [`RoleGroup::Test`] if it is in a module of tests.
    pub role: RoleGroup,
    pub signals: Signals,
    /// The score of the signals when [`SearchCandidate::rescore`] was last called.
    pub score: f32,
    /// A better candidate that is nearly the same.
    pub copy_of: Option<TreeUnitId>,
}

impl SearchCandidate {
    pub fn rescore(&mut self, weights: &Weights) {
        self.score = self.signals.score(weights);
        debug_assert!(self.score.is_finite(), "a signal is not finite: {:?}", self.signals);
    }
}

/// A candidate with a copy of its score, so that sorting seldom has to follow the reference.
struct SortEntry<'a> {
    score: f32,
    candidate: &'a SearchCandidate,
}

/// The `count` best candidates, best first. Those with equal scores are in the order of the tree.
pub(super) fn top_candidates<'a>(
    candidates: impl Iterator<Item = &'a SearchCandidate>,
    count: usize,
) -> Vec<SearchCandidate> {
    let mut entries: Vec<SortEntry<'_>> =
        candidates.map(|candidate| SortEntry { score: candidate.score, candidate }).collect();
    // Selection takes linear time, and leaves only a few to be sorted.
    if entries.len() > count {
        entries.select_nth_unstable_by(count, best_first);
        entries.truncate(count);
    }
    entries.sort_unstable_by(best_first);
    entries.into_iter().map(|entry| *entry.candidate).collect()
}

fn best_first(a: &SortEntry<'_>, b: &SortEntry<'_>) -> Ordering {
    b.score.total_cmp(&a.score).then_with(|| a.candidate.id.cmp(&b.candidate.id))
}
