//! `codebale uses`, and the inference of types behind it.
//!
//! A comment in a fixture says that its line uses a target: `@Cart.save` for certain, `@Cart.save~` by dispatch, and
//! `@Cart.save?` possibly. `@Cart.save!` says that the line is not listed, which is so of every line without a mark too.

mod bash;
mod c;
mod command;
mod completeness;
mod components;
mod cpp;
mod csharp;
mod dart;
mod elixir;
mod fields;
mod go;
mod java;
mod kotlin;
mod lua;
mod mixins;
mod php;
mod python;
mod ruby;
mod rust;
mod scala;
mod schemas;
mod swift;
mod templates;
mod typescript;

use std::collections::{BTreeMap, BTreeSet};

use codebale::{Certainty, Index};

use crate::support::Tree;

/// Checks that the uses of each target in a fixture's marks are just the marked lines. An import needs no mark.
#[track_caller]
fn check(fixture: &str) {
    let tree = Tree::new(fixture);
    let index = Index::of(&tree.root).unwrap();
    let mut expected: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for path in index.paths() {
        for (number, line) in (1..).zip(tree.read(path).lines()) {
            for mark in marks_on(line) {
                let target = mark.trim_end_matches(['~', '?', '!']);
                let lines = expected.entry(target.to_owned()).or_default();
                match &mark[target.len()..] {
                    "!" => {}
                    suffix => _ = lines.insert(format!("{path}:{number}{suffix}")),
                }
            }
        }
    }
    assert!(!expected.is_empty(), "the fixture has no marks");

    let mut faults = Vec::new();
    for (target, expected) in expected {
        let mut listed = BTreeSet::new();
        for found in index.uses(&target).unwrap().uses {
            let suffix = match found.certainty {
                Certainty::Certain => "",
                Certainty::Dispatch => "~",
                Certainty::Possible => "?",
            };
            if !is_import(&found.text) || marks_on(&found.text).next().is_some() {
                listed.insert(format!("{}:{}{suffix}", found.path, found.line));
            }
        }
        faults.extend(expected.difference(&listed).map(|line| format!("{target} lacks {line}")));
        faults.extend(listed.difference(&expected).map(|line| format!("{target} has {line}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn marks_on(line: &str) -> impl Iterator<Item = &str> {
    if let Some((_, marks)) = line.split_once("<!-- @") {
        return marks_in(marks.split_once("-->").map_or(marks, |(marks, _)| marks));
    }
    let comment =
        ["// @", "# @", "-- @"].iter().find_map(|mark| line.split_once(mark)).map_or("", |(_, comment)| comment);
    marks_in(comment)
}

fn marks_in(comment: &str) -> impl Iterator<Item = &str> {
    comment.split_whitespace().map(|mark| mark.trim_start_matches('@'))
}

fn is_import(line: &str) -> bool {
    ["import ", "from ", "use ", "using "].iter().any(|keyword| line.starts_with(keyword))
}

/// The names of what implements a target, and of what it overrides.
fn relatives(fixture: &str, target: &str) -> (Vec<String>, Vec<String>) {
    let tree = Tree::new(fixture);
    let uses = Index::of(&tree.root).unwrap().uses(target).unwrap();
    let implementations = uses.implementations.into_iter().map(|found| found.location.name).collect();
    (implementations, uses.overrides.into_iter().map(|found| found.name).collect())
}
