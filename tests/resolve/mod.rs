//! Imports, through `codebale graph` and the chunks' lists of what they use.

mod dart;
mod elixir;
mod globs;
mod includes;
mod javascript_settings;
mod lua;
mod python;
mod rust;

use serde_json::Value;

use crate::support::Tree;

fn json(tree: &Tree, args: &[&str]) -> Value {
    serde_json::from_str(&tree.stdout(args)).unwrap()
}

fn items<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().map_or(&[], Vec::as_slice)
}

fn text<'a>(value: &'a Value, key: &str) -> &'a str {
    value[key].as_str().unwrap()
}

/// The import edges among the files in a folder, as `from -> to`.
fn edges(fixture: &str, folder: &str) -> Vec<String> {
    let graph = json(&Tree::new(fixture), &["graph", folder]);
    let imports = items(&graph, "edges").iter().filter(|edge| edge["kind"] == "import");
    imports.map(|edge| format!("{} -> {}", text(edge, "from"), text(edge, "to"))).collect()
}

#[track_caller]
fn check_edges(fixture: &str, expected: &[&str]) {
    assert_eq!(edges(fixture, "."), expected);
}

/// What the chunk with this file lists, as `path: signature`, when each tool has a chunk of its own.
#[track_caller]
fn check_uses(fixture: &str, path: &str, expected: &[&str]) {
    let pack = json(&Tree::new(fixture), &["pack", "--stdout", "--format", "json", "--max-tools", "1"]);
    let holds_file = |chunk: &&Value| items(chunk, "parts").iter().any(|part| part["path"] == path);
    let mut uses = Vec::new();
    for source in items(&pack, "chunks").iter().filter(holds_file).flat_map(|chunk| items(chunk, "uses")) {
        let signatures = items(source, "signatures").iter().filter_map(Value::as_str);
        uses.extend(signatures.map(|signature| format!("{}: {signature}", text(source, "path"))));
    }
    uses.sort();
    assert_eq!(uses, expected);
}
