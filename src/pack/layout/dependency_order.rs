//! Puts each of some items after those that it depends on, as far as cycles allow.
//!
//! Kosaraju's algorithm gives the strongly connected components of their dependency graph, dependencies first. Inside a
//! component no order is right, and the best one is a minimum feedback arc set, which is NP-hard to find. A greedy
//! heuristic after Eades, Lin and Smyth is used there.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

/// A node for each item, and a weighted edge from each item to every other that it depends on.
type WeightedGraph = DiGraph<(), i64>;

/// Which items depend on which. An item is known by its position.
pub(super) struct DependencyGraph {
    item_count: usize,
    /// By the user and then the item that it uses.
    weights: BTreeMap<[usize; 2], i64>,
}

impl DependencyGraph {
    pub fn new(item_count: usize) -> Self {
        Self { item_count, weights: BTreeMap::new() }
    }

    /// Adds one to the weight of an edge.
    pub fn add_dependency(&mut self, user: usize, used: usize) {
        *self.weights.entry([user, used]).or_default() += 1;
    }
}

/// The positions of all the items. Where dependencies leave a choice, the earlier item comes first.
pub(super) fn dependencies_first(dependencies: &DependencyGraph) -> Vec<usize> {
    // Components that no edge links come out last node first, so the first item is made the last node.
    let mirrored = |position: usize| dependencies.item_count - 1 - position;
    let mut graph = WeightedGraph::with_capacity(dependencies.item_count, dependencies.weights.len());
    for _ in 0..dependencies.item_count {
        graph.add_node(());
    }
    for (&[user, used], &weight) in &dependencies.weights {
        graph.add_edge(NodeIndex::new(mirrored(user)), NodeIndex::new(mirrored(used)), weight);
    }

    let mut order = Vec::with_capacity(dependencies.item_count);
    for component in kosaraju_scc(&graph) {
        order.extend(order_component(&graph, &component).into_iter().map(|node| mirrored(node.index())));
    }
    order
}

/// Orders the items of one component, by placing next the one that depends least on those that are not yet placed.
fn order_component(graph: &WeightedGraph, component: &[NodeIndex]) -> Vec<NodeIndex> {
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

/// The weights of an item's edges to and from the items of its component that are not yet placed.
#[derive(Clone, Copy, Default)]
struct WeightedDegree {
    /// How much it depends on them.
    outgoing: i64,
    /// How much they depend on it.
    incoming: i64,
}

/// The item with the least key is placed next.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PlacementKey {
    /// An item that waits for no other can be placed at no cost, and so goes first.
    has_unplaced_dependencies: bool,
    /// How much it depends on the others, less how much they depend on it.
    net_dependence: i64,
    /// The later node is the earlier item.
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

/// The items of a component that are not yet placed, as a priority queue whose keys can be changed.
struct PlacementQueue {
    degrees: BTreeMap<NodeIndex, WeightedDegree>,
    keys: BTreeSet<PlacementKey>,
}

impl PlacementQueue {
    fn new(graph: &WeightedGraph, component: &[NodeIndex]) -> Self {
        let mut degrees: BTreeMap<NodeIndex, WeightedDegree> =
            component.iter().map(|&node| (node, WeightedDegree::default())).collect();
        for edge in component.iter().flat_map(|&node| graph.edges(node)) {
            // An edge that leaves the component leads to an item that is already placed.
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

    /// Takes the weight of an edge off an item's degree, if the item is still in the queue.
    fn subtract(&mut self, node: NodeIndex, edge: WeightedDegree) {
        let Some(degree) = self.degrees.get_mut(&node) else { return };
        self.keys.remove(&PlacementKey::new(node, *degree));
        degree.outgoing -= edge.outgoing;
        degree.incoming -= edge.incoming;
        self.keys.insert(PlacementKey::new(node, *degree));
    }
}
