//! The dependency graph, by file or by any grouping of files.
//!
//! Its cycles are its strongly connected components, which Kosaraju's algorithm finds.

mod notation;

use std::collections::BTreeMap;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use serde::Serialize;

use super::TreeIndex;
use crate::base::error::Result;
use crate::base::paths::folder_of;

/// How one file depends on another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EdgeKind {
    /// By a resolved import.
    Import,
    /// By a use that needs no import, as within a Go or Java package.
    Name,
}

/// A file, folder or chunk.
#[derive(Debug, Serialize)]
pub struct Node {
    /// Its path, or a chunk's file name.
    pub path: String,
}

/// A dependency.
#[derive(Debug, Serialize)]
pub struct Edge {
    /// The one that depends.
    pub from: String,
    /// What it depends on.
    pub to: String,
    /// How.
    pub kind: EdgeKind,
    /// By how many names.
    pub weight: u32,
}

/// What depends on what.
#[derive(Debug, Serialize)]
pub struct Graph {
    /// The nodes, in order.
    pub files: Vec<Node>,
    /// At most one for each ordered pair of nodes.
    pub edges: Vec<Edge>,
    /// Each set of nodes that all depend on one another, largest first.
    pub cycles: Vec<Vec<String>>,
}

/// A dependency between two positions in a list of names.
pub(crate) struct NumberedEdge {
    pub from: usize,
    pub to: usize,
    pub kind: EdgeKind,
    pub weight: u32,
}

/// All the edges from one node to another, taken as one.
struct MergedEdge {
    /// It is an import if any of the edges is.
    kind: EdgeKind,
    weight: u32,
}

/// A graph whose nodes are distinct names, in order.
type MergedGraph<'a> = DiGraph<&'a str, MergedEdge>;

impl Graph {
    /// Nodes with the same name become one, and the edges between them are dropped.
    pub(crate) fn new(nodes: &[&str], edges: Vec<NumberedEdge>) -> Self {
        let graph = merge_by_name(nodes, edges);
        let files = graph.node_weights().map(|&name| Node { path: name.to_owned() }).collect();
        let mut edges = Vec::with_capacity(graph.edge_count());
        for edge in graph.raw_edges() {
            edges.push(Edge {
                from: graph[edge.source()].to_owned(),
                to: graph[edge.target()].to_owned(),
                kind: edge.weight.kind,
                weight: edge.weight.weight,
            });
        }
        Self { files, edges, cycles: cycles(&graph) }
    }

    /// The graph in Graphviz's language, with its cycles as comments.
    pub fn to_dot(&self) -> String {
        notation::dot(self)
    }

    /// The graph as a Mermaid flowchart, with its cycles as comments.
    pub fn to_mermaid(&self) -> String {
        notation::mermaid(self)
    }
}

fn merge_by_name<'a>(nodes: &[&'a str], edges: Vec<NumberedEdge>) -> MergedGraph<'a> {
    let mut names = nodes.to_vec();
    names.sort_unstable();
    names.dedup();

    let mut graph = MergedGraph::new();
    let mut node_by_name: BTreeMap<&str, NodeIndex> = BTreeMap::new();
    for name in names {
        node_by_name.insert(name, graph.add_node(name));
    }

    let mut merged_by_ends = BTreeMap::new();
    for NumberedEdge { from, to, kind, weight } in edges {
        if nodes[from] == nodes[to] {
            continue;
        }
        let ends = (node_by_name[nodes[from]], node_by_name[nodes[to]]);
        let merged = merged_by_ends.entry(ends).or_insert(MergedEdge { kind, weight: 0 });
        merged.kind = merged.kind.min(kind);
        merged.weight += weight;
    }
    for ((from, to), merged) in merged_by_ends {
        graph.add_edge(from, to, merged);
    }
    graph
}

/// The largest cycle comes first. Cycles of one size, and the names within each, are in order.
fn cycles(graph: &MergedGraph<'_>) -> Vec<Vec<String>> {
    let mut cycles: Vec<Vec<String>> = Vec::new();
    for mut component in kosaraju_scc(graph) {
        if component.len() > 1 {
            component.sort_unstable();
            cycles.push(component.into_iter().map(|node| graph[node].to_owned()).collect());
        }
    }
    cycles.sort_by(|a, b| b.len().cmp(&a.len()).then_with(|| a.cmp(b)));
    cycles
}

pub(super) fn file_graph(index: &TreeIndex) -> Result<Graph> {
    graph_of_groups(index, |path| path)
}

/// The graph of the folders, in which the root is `.`.
pub(super) fn folder_graph(index: &TreeIndex) -> Result<Graph> {
    graph_of_groups(index, folder_node_name)
}

fn folder_node_name(path: &str) -> &str {
    match folder_of(path) {
        "" => ".",
        folder => folder,
    }
}

/// `node_name` gives the name of the node that the file at a path is part of.
fn graph_of_groups(index: &TreeIndex, node_name: fn(&str) -> &str) -> Result<Graph> {
    index.load_all_outlines()?;
    let links = index.links_of_whole_tree()?;
    let files = index.files_without_generated_bulk();
    let mut edges = Vec::new();
    for (from, &file) in files.iter().enumerate() {
        for edge in &links.of(file).edges {
            if let Ok(to) = files.binary_search(&edge.to) {
                edges.push(NumberedEdge { from, to, kind: edge.kind, weight: edge.weight });
            }
        }
    }
    let node_names: Vec<&str> = files.iter().map(|&file| node_name(index.file(file).path())).collect();
    Ok(Graph::new(&node_names, edges))
}
