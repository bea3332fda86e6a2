//! Which comments a pack drops, and what is left.

mod modes;

use std::collections::BTreeMap;

use proptest::prelude::*;
use serde_json::Value;

use crate::support::{Tree, seeded};

/// A fixture has a margin of two columns, where a letter says why the line's comment is dropped.
#[track_caller]
fn check(fixture: &str) {
    let is_heading = |line: &str| line.starts_with("//- ");
    let sources = fixture.lines().map(|line| if is_heading(line) { line } else { line.get(2..).unwrap_or_default() });
    let letters = letters(&Tree::new(&sources.flat_map(|line| [line, "\n"]).collect::<String>()));
    let (mut path, mut number, mut wrong) = ("", 0, Vec::new());
    for line in fixture.lines() {
        (path, number) = line.strip_prefix("//- ").map_or((path, number + 1), |path| (path, 0));
        let found = letters.get(&(path.to_owned(), number)).copied().unwrap_or(' ');
        if !is_heading(line) && found != line.chars().next().unwrap_or(' ') {
            wrong.push(format!("{path}:{number} is '{found}': {line}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// For each dropped line, the letter of its reason.
fn letters(tree: &Tree) -> BTreeMap<(String, u64), char> {
    tree.stdout(&["pack"]);
    let manifest: Value = serde_json::from_str(&tree.read("codebale-out/manifest.json")).unwrap();
    let mut letters = BTreeMap::new();
    for drop in manifest["dropped"].as_array().unwrap() {
        let letter = match drop["reason"].as_str().unwrap() {
            "commented-out-code" => 'c',
            "resolved-todo" => 'r',
            "boilerplate" => 'l',
            "banner" => 'b',
            "duplicate-type" => 't',
            other => panic!("unexpected reason {other}"),
        };
        let lines = drop["lines"][0].as_u64().unwrap()..=drop["lines"][1].as_u64().unwrap();
        letters.extend(lines.map(|line| ((drop["path"].as_str().unwrap().to_owned(), line), letter)));
    }
    letters
}

#[test]
fn disabled_code_is_dropped() {
    check(include_str!("disabled.txt"));
}

#[test]
fn formulas_examples_labels_and_drawings_stay() {
    check(include_str!("near_misses.txt"));
}

#[test]
fn expected_output_stays() {
    check(include_str!("expected_output.txt"));
}

#[test]
fn doc_tags_and_examples_stay() {
    check(include_str!("documentation.txt"));
}

#[test]
fn template_directives_stay() {
    check(include_str!("templates.txt"));
}

#[test]
fn stated_invariants_stay() {
    check(include_str!("invariants.txt"));
}

#[test]
fn call_shaped_labels_stay() {
    check(include_str!("labels.txt"));
}

#[test]
fn settings_and_code_with_an_explanation_stay() {
    check(include_str!("settings.txt"));
}

#[test]
fn finished_tasks_banners_and_repeated_types_are_dropped() {
    check(include_str!("marks.txt"));
}

#[test]
fn only_repeated_licences_are_dropped() {
    check(include_str!("licences.txt"));
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn any_comment_leaves_the_code_beside_it(
        lines in prop::collection::vec(r#"(x|é|已完成|DONE|TODO|if |type:|Modified by |\.\.\.|[-=(){}\[\]'"\\:;,.#$+ 1]){0,12}"#, 300),
    ) {
        let tree = Tree::new("");
        for (path, marker, code) in [("a.py", "#", "keep()"), ("a.rs", "//", "fn keep() {}"), ("a.lua", "--", "keep()"), ("a.ex", "#", "keep()")] {
            let run = |lines: &[String]| lines.iter().map(|line| format!("{marker} {line}\n")).collect::<String>();
            tree.write(path, lines.chunks(3).map(|lines| format!("{}{code}\n", run(lines))).collect::<String>());
        }
        let pack = tree.stdout(&["pack", "--stdout"]);
        prop_assert_eq!(pack.lines().filter(|line| matches!(*line, "keep()" | "fn keep() {}")).count(), 400);
    }
}
