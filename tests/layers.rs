//! The layers of `src/`. Each imports only from those before it, and by their own paths.

use std::fs;
use std::path::{Path, PathBuf};

/// The layers, from the lowest to the highest.
const LAYERS: [&str; 12] =
    ["base", "git", "input", "syntax", "index", "search", "pack", "store", "edit", "check", "api", "cli"];

/// Crates that only one folder may name, so that the rest of the code does not depend on their interfaces.
const CONFINED_CRATES: [(&str, &str); 4] =
    [("tree_sitter", "syntax"), ("clap", "cli"), ("anyhow", "cli"), ("rmcp", "cli")];

fn source_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn rust_files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(rust_files_in(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files
}

/// What is wrong with the imports of a file, given by its path under `src/`.
fn faults_of(path: &Path, text: &str) -> Vec<String> {
    let layer = path.iter().next().unwrap().to_str().unwrap();
    let allowed = &LAYERS[..=LAYERS.iter().position(|name| *name == layer).unwrap()];
    let modules_below_root = path.iter().count() - usize::from(path.ends_with("mod.rs"));
    let way_to_root = "super::".repeat(modules_below_root);

    let mut faults = Vec::new();
    for line in text.lines() {
        let code = line.split("//").next().unwrap();
        for after_root in paths_after(code, "crate::") {
            if !allowed.contains(&first_name(after_root)) {
                faults.push(format!("{}: {layer} may not use crate::{}", path.display(), first_name(after_root)));
            }
        }
        // Inside a module of unit tests, `super` is the file itself.
        if code.contains(&way_to_root) && !code.contains("use super::*") {
            faults.push(format!("{}: another layer is reached through super", path.display()));
        }
        for (name, owner) in CONFINED_CRATES {
            if layer != owner && !paths_after(code, &format!("{name}::")).is_empty() {
                faults.push(format!("{}: only {owner} may use {name}", path.display()));
            }
        }
    }
    faults
}

/// What follows each place where a path starts with this prefix. A path in a string, as in `"crate::a"`, is none.
fn paths_after<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let mut paths = Vec::new();
    for (position, _) in code.match_indices(prefix) {
        if !code[..position].ends_with(|last: char| last.is_alphanumeric() || last == '_' || last == '"') {
            paths.push(&code[position + prefix.len()..]);
        }
    }
    paths
}

fn first_name(path: &str) -> &str {
    path.split(|next: char| !next.is_alphanumeric() && next != '_').next().unwrap()
}

#[test]
fn every_folder_of_the_source_is_a_layer() {
    let mut found: Vec<String> = Vec::new();
    for entry in fs::read_dir(source_folder()).unwrap() {
        found.push(entry.unwrap().file_name().into_string().unwrap());
    }
    found.sort();
    let mut expected = [&LAYERS[..], &["lib.rs", "main.rs"]].concat();
    expected.sort();
    assert_eq!(found, expected);
}

#[test]
fn no_layer_imports_from_a_later_one() {
    let mut faults = Vec::new();
    for layer in LAYERS {
        for file in rust_files_in(&source_folder().join(layer)) {
            let path = file.strip_prefix(source_folder()).unwrap();
            faults.extend(faults_of(path, &fs::read_to_string(&file).unwrap()));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_way_around_the_layers_is_noticed() {
    let path = Path::new("index/file.rs");
    assert!(faults_of(path, "use crate::syntax::Outline;\nuse super::cache;\n").is_empty());
    for line in [
        "use crate::search::Hit;",
        "let hit = crate::search::best();",
        "use crate::Request;",
        "use crate::{base, pack};",
        "use super::super::pack::Request;",
        "use tree_sitter::Node;",
    ] {
        assert_eq!(faults_of(path, line).len(), 1, "{line}");
    }
}
