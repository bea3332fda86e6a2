//! Puts each chunk after those that it depends on, as far as cycles allow.
//!
//! Kosaraju's algorithm gives the strongly connected components of the chunks' dependency graph, dependencies first.
//! Inside a component no order is right, and the best one is a minimum feedback arc set, which is NP-hard to find. A
//! greedy heuristic after Eades, Lin and Smyth is used there.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use super::PricedExcerpt;
use super::affinity::Affinity;
use super::cluster::Cluster;
use super::piece::{Piece, PieceId};
use crate::base::id::Id;
use crate::input::role::is_root_readme;

/// An affinity is multiplied by this and rounded up to a whole number, so that sums of weights are exact.
const WEIGHT_SCALE: f32 = 20.0;

/// A node for each chunk, and a weighted edge from each chunk to every other that it depends on.
type ChunkGraph = DiGraph<(), i64>;

/// The order in which a reader wants files that do not depend on one another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ReadingRank {
    Readme,
    Code,
    Other,
}

/// Where dependencies leave a choice, the chunk whose piece has the least of these comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ReadingPriority {
    rank: ReadingRank,
    piece: PieceId,
}

/// Sorts the contents of the chunks.
pub(super) fn dependencies_first(
    mut chunks: Vec<Cluster>,
    affinities: &[Affinity],
    pieces: &[Piece],
    excerpts: &[PricedExcerpt],
) -> Vec<Cluster> {
    // Components that no edge links come out last node first, so the chunk that should lead is made the last node.
    chunks.sort_by_cached_key(|chunk| {
        Reverse(chunk.pieces.iter().map(|&piece| reading_priority(piece, pieces, excerpts)).min())
    });
    let graph = dependency_graph(&chunks, affinities, pieces.len());

    let mut unplaced: Vec<Option<Cluster>> = chunks.into_iter().map(Some).collect();
    let mut ordered = Vec::with_capacity(unplaced.len());
    for component in kosaraju_scc(&graph) {
        for node in order_component(&graph, &component) {
            ordered.push(unplaced[node.index()].take().expect("each chunk is in exactly one component"));
        }
    }
    ordered
}

fn reading_priority(piece: PieceId, pieces: &[Piece], excerpts: &[PricedExcerpt]) -> ReadingPriority {
    let excerpt = &excerpts[pieces[piece.index()].excerpt.index()];
    let rank = if excerpt.outline().language().is_some_and(|language| !language.is_page()) {
        ReadingRank::Code
    } else if is_root_readme(excerpt.path()) {
        ReadingRank::Readme
    } else {
        ReadingRank::Other
    };
    ReadingPriority { rank, piece }
}

/// A node's index is its chunk's position.
fn dependency_graph(chunks: &[Cluster], affinities: &[Affinity], piece_count: usize) -> ChunkGraph {
    let mut graph = ChunkGraph::with_capacity(chunks.len(), 0);
    let mut node_of_piece = vec![NodeIndex::new(0); piece_count];
    for chunk in chunks {
        let node = graph.add_node(());
        for piece in &chunk.pieces {
            node_of_piece[piece.index()] = node;
        }
    }

    let mut weights: BTreeMap<[NodeIndex; 2], i64> = BTreeMap::new();
    for affinity in affinities {
        let from = node_of_piece[affinity.from.index()];
        let to = node_of_piece[affinity.to.index()];
        if from != to {
            *weights.entry([from, to]).or_default() += (affinity.weight * WEIGHT_SCALE).ceil() as i64;
        }
    }
    for ([from, to], weight) in weights {
        graph.add_edge(from, to, weight);
    }
    graph
}

/// Orders the chunks of one component, by placing next the one that depends least on those that are not yet placed.
fn order_component(graph: &ChunkGraph, component: &[NodeIndex]) -> Vec<NodeIndex> {
    let mut queue = PlacementQueue::new(graph, component);
    let mut order = Vec::with_capacity(component.len());
    while let Some(node) = queue.pop() {
        order.push(node);
        for edge in graph.edges_directed(node, Incoming) {
            queue.subtract(edge.source(), WeightedDegree { outgoing: *edge.weight(), incoming: 0 });
        }
        for edge in graph.edges_directed(node, Outgoing) {
            queue.subtract(edge.target(), WeightedDegree { outgoing: 0, incoming: *edge.weight() });
        }
    }
    order
}

/// The weights of a chunk's edges to and from the chunks of its component that are not yet placed.
#[derive(Clone, Copy, Default)]
struct WeightedDegree {
    /// How much it depends on them.
    outgoing: i64,
    /// How much they depend on it.
    incoming: i64,
}

/// The chunk with the least key is placed next.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PlacementKey {
    /// A chunk that waits for no other can be placed at no cost, and so goes first.
    has_unplaced_dependencies: bool,
    /// How much it depends on the others, less how much they depend on it.
    net_dependence: i64,
    /// The later node has the better [`ReadingPriority`].
    node: Reverse<NodeIndex>,
}

impl PlacementKey {
    fn new(node: NodeIndex, degree: WeightedDegree) -> Self {
        Self {
            has_unplaced_dependencies: degree.outgoing > 0,
            net_dependence: degree.outgoing - degree.incoming,
            node: Reverse(node),
        }
    }
}

/// The chunks of a component that are not yet placed, as a priority queue whose keys can be changed.
struct PlacementQueue {
    degrees: BTreeMap<NodeIndex, WeightedDegree>,
    keys: BTreeSet<PlacementKey>,
}

impl PlacementQueue {
    fn new(graph: &ChunkGraph, component: &[NodeIndex]) -> Self {
        let mut degrees: BTreeMap<NodeIndex, WeightedDegree> =
            component.iter().map(|&node| (node, WeightedDegree::default())).collect();
        for edge in component.iter().flat_map(|&node| graph.edges(node)) {
            // An edge that leaves the component leads to a chunk that is already placed.
            let Some(target) = degrees.get_mut(&edge.target()) else { continue };
            target.incoming += edge.weight();
            degrees.entry(edge.source()).or_default().outgoing += edge.weight();
        }
        let keys = degrees.iter().map(|(&node, &degree)| PlacementKey::new(node, degree)).collect();
        Self { degrees, keys }
    }

    fn pop(&mut self) -> Option<NodeIndex> {
        let Reverse(node) = self.keys.pop_first()?.node;
        self.degrees.remove(&node);
        Some(node)
    }

    /// Takes the weight of an edge off a chunk's degree, if the chunk is still in the queue.
    fn subtract(&mut self, node: NodeIndex, edge: WeightedDegree) {
        let Some(degree) = self.degrees.get_mut(&node) else { return };
        self.keys.remove(&PlacementKey::new(node, *degree));
        degree.outgoing -= edge.outgoing;
        degree.incoming -= edge.incoming;
        self.keys.insert(PlacementKey::new(node, *degree));
    }
}
