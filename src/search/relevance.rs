//! What the best candidates so far pass on to others.
//!
//! Those candidates become *seeds*, and a softmax of their scores gives each a probability. The sum of what reaches a
//! class, a file or a unit from the seeds is its *relevance*.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::candidate::{SearchCandidate, top_candidates};
use super::role::RoleGroup;
use crate::index::words::TreeUnitId;

/// The log of a relevance is divided by this, which puts these signals on about the scale of the others.
const LOG_SCALE: f32 = 4.0;

/// One of the best candidates so far.
pub(super) struct Seed {
    pub id: TreeUnitId,
    /// The chance that the query needs this unit, assuming that it needs exactly one of the seeds of the same role.
    pub probability: f32,
}

/// The relevance that has reached each thing of some kind.
#[derive(Clone)]
pub(super) struct RelevanceTotals<K>(FxHashMap<K, f32>);

impl<K: Copy + Hash + Ord> RelevanceTotals<K> {
    pub fn new() -> Self {
        Self(FxHashMap::default())
    }

    pub fn add(&mut self, key: K, relevance: f32) {
        *self.0.entry(key).or_default() += relevance;
    }

    /// Divides relevance equally.
    pub fn share(&mut self, keys: &[K], relevance: f32) {
        for &key in keys {
            self.add(key, relevance / keys.len() as f32);
        }
    }

    /// In no particular order.
    pub fn keys(&self) -> impl Iterator<Item = K> {
        self.0.keys().copied()
    }

    /// Those with equal totals are in the order of their keys.
    pub fn best_first(&self) -> Vec<(K, f32)> {
        let mut totals: Vec<(K, f32)> = self.0.iter().map(|(&key, &total)| (key, total)).collect();
        totals.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        totals
    }

    pub fn get(&self, key: K) -> f32 {
        self.0.get(&key).copied().unwrap_or(0.0)
    }
}

/// The best candidates of a role. Their probabilities are the softmax of their scores, and add up to 1.
pub(super) fn seeds(by_file: &[Vec<SearchCandidate>], role: RoleGroup, count: usize) -> Vec<Seed> {
    let best = top_candidates(by_file.iter().flatten().filter(|candidate| candidate.role == role), count);
    let Some(first) = best.first() else { return Vec::new() };

    // Taking off the best score changes no ratio, and keeps `exp` from overflowing.
    let odds: Vec<f32> = best.iter().map(|candidate| (candidate.score - first.score).exp()).collect();
    let total: f32 = odds.iter().sum();
    best.iter().zip(odds).map(|(candidate, odds)| Seed { id: candidate.id, probability: odds / total }).collect()
}

/// Relevance spans orders of magnitude, so it counts by its log. With a sensitivity of 500, a relevance that is well below
/// 1/500 counts for almost nothing, and above that each doubling adds about the same amount.
pub(super) fn log_scaled(relevance: f32, sensitivity: f32) -> f32 {
    // Most candidates get none, and a logarithm is slow.
    if relevance == 0.0 {
        return 0.0;
    }
    (relevance * sensitivity).ln_1p() / LOG_SCALE
}
