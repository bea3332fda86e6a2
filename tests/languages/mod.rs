//! What each language gives.

mod awkward;
mod components;
mod damage;
mod go;
mod includes;
mod javascript;
mod keys;
mod lua;
mod namespaces;
mod parts;
mod samples;
mod schemas;
mod sql;

use codebale::{EdgeKind, Index, Pack, Request};

use crate::support::Tree;

/// `expected` has a line for each edge, in order: `from -> to` for an import, and `from ~> to` for a name.
#[track_caller]
fn check_edges(fixture: &str, expected: &str) {
    let graph = Index::of(&Tree::new(fixture).root).unwrap().file_graph();
    let arrow = |kind| if kind == EdgeKind::Import { "->" } else { "~>" };
    let found: Vec<_> =
        graph.edges.iter().map(|edge| format!("{} {} {}", edge.from, arrow(edge.kind), edge.to)).collect();
    assert_eq!(found, expected.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>());
}

/// The code of each part of a Markdown pack.
fn code_blocks(pack: &Pack<'_>) -> Vec<String> {
    let text = pack.text().unwrap();
    text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap().1.to_owned()).collect()
}

/// A file as a pack of it alone shows it.
fn packed(path: &str, text: &str, request: &Request) -> Vec<String> {
    let tree = Tree::new("");
    tree.write(path, text);
    code_blocks(&Index::of(&tree.root).unwrap().pack(request).unwrap())
}
