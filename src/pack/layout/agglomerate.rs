//! Merges the pieces that belong together, by greedy agglomerative clustering.
//!
//! Each file, and each stretch of a split file, starts as a cluster of its own. The two clusters with the most affinity for their size are merged, again
//! and again, as long as the result fits in a chunk. The affinity of a merged cluster to any other is the sum of those
//! that its halves had.
//!
//! The candidate merges wait in a priority queue that is updated lazily. A merge makes a cluster larger, and so lowers
//! the scores of its other candidates, but such a score is corrected only when it comes to the top of the queue.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::affinity::Affinity;
use super::cluster::Cluster;
use super::load::Capacity;
use crate::base::id::{Id, id_type, with_ids};

/// The cost of a merge is mostly the room that the smaller cluster takes, which the larger could have given to another.
/// The larger one's size counts with only this weight.
const LARGER_CLUSTER_WEIGHT: f32 = 0.1;

id_type!(
    /// A cluster's position among those that the clustering began with.
    ClusterId
);

/// `clusters` hold each of `piece_count` pieces once.
pub(super) fn agglomerate(
    clusters: Vec<Cluster>,
    piece_count: usize,
    affinities: &[Affinity],
    capacity: Capacity,
) -> Vec<Cluster> {
    let mut clustering = Clustering::new(clusters, piece_count, affinities, capacity);
    clustering.merge_by_affinity();
    clustering.clusters.into_iter().flatten().collect()
}

/// Two clusters that could be merged. The greatest candidate has the best score, and then the earliest clusters.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MergeCandidate {
    /// The affinity for each unit of cost, as the bits of an `f32`. Those of a positive number sort as it does.
    score_bits: u32,
    earlier: Reverse<ClusterId>,
    later: Reverse<ClusterId>,
}

/// The state of the clustering. Each list has an item for every [`ClusterId`].
struct Clustering {
    capacity: Capacity,
    /// Nothing for a cluster that has been merged into another.
    clusters: Vec<Option<Cluster>>,
    fullness: Vec<f32>,
    /// A cluster's affinity to each of its neighbours, with both directions added up.
    neighbours: Vec<FxHashMap<ClusterId, f32>>,
}

impl Clustering {
    fn new(clusters: Vec<Cluster>, piece_count: usize, affinities: &[Affinity], capacity: Capacity) -> Self {
        let mut cluster_of_piece = vec![ClusterId::new(0); piece_count];
        for (id, cluster) in with_ids(&clusters) {
            for piece in &cluster.pieces {
                cluster_of_piece[piece.index()] = id;
            }
        }
        let mut neighbours: Vec<FxHashMap<ClusterId, f32>> = vec![FxHashMap::default(); clusters.len()];
        for affinity in affinities {
            let from = cluster_of_piece[affinity.from.index()];
            let to = cluster_of_piece[affinity.to.index()];
            // Clusters only grow, so two that cannot be merged now never can.
            if clusters[from.index()].can_join(&clusters[to.index()], capacity) {
                *neighbours[from.index()].entry(to).or_default() += affinity.weight;
                *neighbours[to.index()].entry(from).or_default() += affinity.weight;
            }
        }
        Self {
            capacity,
            fullness: clusters.iter().map(|cluster| cluster.fullness(capacity)).collect(),
            clusters: clusters.into_iter().map(Some).collect(),
            neighbours,
        }
    }

    fn merge_by_affinity(&mut self) {
        let mut queue = self.initial_candidates();
        while let Some(best) = queue.pop() {
            let Reverse(earlier) = best.earlier;
            let Reverse(later) = best.later;
            let Some(&affinity) = self.neighbours[earlier.index()].get(&later) else { continue };
            if !self.can_merge(earlier, later) {
                continue;
            }
            let current = self.candidate(earlier, later, affinity);
            if current < best {
                queue.push(current);
                continue;
            }
            // The cluster with more neighbours is the one that stays, so that fewer affinities have to move.
            if self.neighbours[earlier.index()].len() >= self.neighbours[later.index()].len() {
                self.merge_and_requeue(earlier, later, &mut queue);
            } else {
                self.merge_and_requeue(later, earlier, &mut queue);
            }
        }
    }

    /// A candidate for each pair of neighbours.
    fn initial_candidates(&self) -> BinaryHeap<MergeCandidate> {
        let mut candidates = Vec::new();
        for (cluster, neighbours) in with_ids::<ClusterId, _>(&self.neighbours) {
            for (&neighbour, &affinity) in neighbours {
                if cluster < neighbour {
                    candidates.push(self.candidate(cluster, neighbour, affinity));
                }
            }
        }
        BinaryHeap::from(candidates)
    }

    fn candidate(&self, one: ClusterId, other: ClusterId, affinity: f32) -> MergeCandidate {
        let score = affinity / merge_cost(self.fullness[one.index()], self.fullness[other.index()]);
        MergeCandidate { score_bits: score.to_bits(), earlier: Reverse(one.min(other)), later: Reverse(one.max(other)) }
    }

    /// Whether both clusters still exist, and fit in one chunk.
    fn can_merge(&self, one: ClusterId, other: ClusterId) -> bool {
        match (&self.clusters[one.index()], &self.clusters[other.index()]) {
            (Some(one), Some(other)) => one.can_join(other, self.capacity),
            _ => false,
        }
    }

    /// Merges two clusters, hands the neighbours of the one that goes to the one that stays, and queues a new candidate
    /// for each of them.
    fn merge_and_requeue(&mut self, kept: ClusterId, removed: ClusterId, queue: &mut BinaryHeap<MergeCandidate>) {
        self.merge(kept, removed);
        self.neighbours[kept.index()].remove(&removed);
        for (neighbour, affinity) in std::mem::take(&mut self.neighbours[removed.index()]) {
            if neighbour == kept {
                continue;
            }
            let total = self.neighbours[kept.index()].entry(neighbour).or_default();
            *total += affinity;
            let total = *total;
            self.neighbours[neighbour.index()].remove(&removed);
            self.neighbours[neighbour.index()].insert(kept, total);
            queue.push(self.candidate(kept, neighbour, total));
        }
    }

    fn merge(&mut self, kept: ClusterId, removed: ClusterId) {
        let removed_cluster = self.clusters[removed.index()].take().expect("only clusters that exist are merged");
        let kept_cluster = self.clusters[kept.index()].as_mut().expect("only clusters that exist are merged");
        kept_cluster.merge(removed_cluster);
        self.fullness[kept.index()] = kept_cluster.fullness(self.capacity);
    }
}

/// How much room is used up by merging two clusters that are this full.
fn merge_cost(one: f32, other: f32) -> f32 {
    one.min(other) + LARGER_CLUSTER_WEIGHT * one.max(other)
}
