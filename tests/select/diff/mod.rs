//! `--diff`.

mod budget;
mod impact;
mod repositories;
mod secrets;

use std::fs;

use super::{SHOP, check};
use crate::support::Tree;

fn repository() -> Tree {
    let tree = Tree::new(SHOP);
    tree.git(&["init", "-qb", "main"]);
    commit(&tree);
    tree
}

fn commit(tree: &Tree) {
    tree.git(&["add", "-A"]);
    tree.git(&["commit", "-qm", "Work"]);
}

fn edit(tree: &Tree, path: &str, old: &str, new: &str) {
    tree.write(path, tree.read(path).replace(old, new));
}

fn diff(tree: &Tree, flags: &[&str]) -> String {
    tree.stdout(&[&["pack", "--stdout", "--diff"], flags].concat())
}

/// A Python function with this many statements, each of them unlike the others.
fn function(name: &str, statements: usize) -> String {
    let body: String = (0..statements).map(|n| format!("    {name}_{n} = compute({n}, 'value {n}')\n")).collect();
    format!("def {name}():\n{body}    return 1\n")
}

/// The text of `changes.diff` in a pack of one Markdown chunk.
fn patch_in(pack: &str) -> &str {
    let (_, from_patch) = pack.split_once("```diff\n").unwrap();
    &from_patch[..=from_patch.find("\n```\n").unwrap()]
}

#[test]
fn uncommitted_work_comes_with_its_callers_callees_and_tests() {
    let tree = repository();
    assert!(tree.run(&["pack", "--diff"]).stderr.contains("nothing is uncommitted"));
    edit(&tree, "shop/money.py", "line.amount * line.count", "line.amount");
    tree.write("shop/new.py", "def brand_new():\n    pass\n");
    let pack = tree.stdout(&["pack", "--stdout", "--diff"]);
    check(
        &pack,
        &[
            "\n-    before_tax = sum(line.amount * line.count",
            "\n def total(lines):",
            "def brand_new",
            "line.postage",
            "with_tax = amount",
            "assert money.total",
        ],
        &["UNRELATED"],
    );
    assert!(pack.find("diff --git").unwrap() < pack.find("## shop/cart.py").unwrap());
}

#[test]
fn a_range_shows_renames_deletions_and_binaries_as_that_revision_has_them() {
    let tree = repository();
    tree.git(&["checkout", "-qb", "work"]);
    fs::rename(tree.root.join("tests/test_money.py"), tree.root.join("tests/test_sums.py")).unwrap();
    fs::remove_file(tree.root.join("shop/__init__.py")).unwrap();
    tree.write("logo.png", b"\x89PNG\r\n\x1a\n\0\0\0");
    edit(&tree, "shop/money.py", "amount * RATE", "amount * RATE * 2");
    commit(&tree);
    let present = [
        "rename to tests/test_sums.py",
        "-from .cart import Cart",
        "logo.png",
        "\n+    with_tax = amount + amount * RATE * 2\n",
        "before_tax",
    ];
    check(&tree.stdout(&["pack", "--stdout", "--diff=main...HEAD"]), &present, &[]);
    tree.git(&["checkout", "-q", "main"]);
    check(&tree.stdout(&["pack", "--stdout", "--diff=main...work"]), &present, &[]);
}

#[test]
fn the_callers_of_a_removed_function_are_shown() {
    let tree = repository();
    edit(&tree, "shop/money.py", "def total(", "def grand_total(");
    check(&tree.stdout(&["pack", "--stdout", "--diff"]), &["line.postage", "assert money.total"], &[]);
}

#[test]
fn a_folder_and_the_patterns_narrow_the_patch() {
    let tree = repository();
    edit(&tree, "shop/money.py", "0.2", "0.3");
    edit(&tree, "tests/test_money.py", "== 0", "== 1");
    check(&tree.stdout(&["pack", "shop", "--stdout", "--diff"]), &["a/money.py"], &["== 1"]);
    check(&tree.stdout(&["pack", "--exclude", "shop", "--stdout", "--diff"]), &["== 1"], &["0.3"]);
    assert!(Tree::new(SHOP).run(&["pack", "--diff"]).stderr.contains("needs a git repository"));
}

#[test]
fn a_patch_is_decoded_as_its_file_is() {
    let tree = repository();
    tree.write("old.py", b"WORD = 'caf\xe9'\n");
    commit(&tree);
    tree.write("old.py", b"WORD = 'th\xe9'\n");
    check(
        &tree.stdout(&["pack", "--stdout", "--diff", "--source-encoding", "latin1"]),
        &["-WORD = 'café'"],
        &["\u{fffd}"],
    );
    check(&tree.stdout(&["pack", "--stdout", "--diff"]), &["changes.diff (did not decode cleanly"], &[]);
}

#[test]
fn each_file_gets_its_own_hunks_whatever_is_listed_beside_it() {
    let tree = repository();
    let names = ["a.py", "b/.env", "c \u{e9}.py", "d.ipynb"];
    names.iter().for_each(|name| tree.write(name, "x = 1\n"));
    tree.write("d.ipynb", r#"{"cells": [{"cell_type": "code", "source": [], "outputs": ["hidden-word"]}]}"#);
    commit(&tree);
    fs::File::options().write(true).open(tree.root.join("a.py")).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    tree.write("b/.env", "WORD=hidden-word\n");
    tree.write(names[2], "x = 2\n");
    fs::remove_file(tree.root.join("d.ipynb")).unwrap();
    check(&tree.stdout(&["pack", "--stdout", "--diff"]), &["+x = 2", "a/d.ipynb"], &["hidden-word", "a/a.py"]);
}

#[test]
fn no_line_is_shown_twice_and_a_changed_definition_is_whole() {
    let tree = repository();
    tree.write("long.py", function("first", 40) + "\n\n" + &function("second", 40));
    commit(&tree);
    edit(&tree, "long.py", "first_20 = compute", "first_20 = second() + compute");
    tree.write("long.py", tree.read("long.py") + "\n\n" + &function("third", 10));
    tree.write("new.py", function("fourth", 10));
    let pack = diff(&tree, &["--focus", "first"]);
    for once in ["def first", "first_0 ", "first_19 ", "second() + compute", "first_39 ", "third_5 ", "fourth_5 "] {
        assert_eq!(pack.matches(once).count(), 1, "{once} in:\n{pack}");
    }
}

#[test]
fn removed_lines_bring_in_the_definition_that_lost_them_and_no_other() {
    let tree = repository();
    tree.write("long.py", [function("first", 20), function("second", 2), function("third", 20)].join("\n\n"));
    commit(&tree);
    tree.write("long.py", [function("first", 20), function("third", 20)].join("\n\n"));
    edit(&tree, "long.py", "    third_19 = compute(19, 'value 19')\n    return 1\n", "");
    check(&diff(&tree, &[]), &["-def second", "third_10 "], &["first_10 "]);
}

#[test]
fn git_applies_the_patch() {
    let tree = repository();
    tree.write("long.py", function("first", 40));
    tree.write("a b.txt", "-- one\n++ two\nno line feed");
    tree.write("emptied.txt", "something\n");
    commit(&tree);
    edit(&tree, "long.py", "(5,", "(55,");
    edit(&tree, "long.py", "(30,", "(33,");
    tree.write("a b.txt", "++ two\n@@ -1 +1 @@\nno line feed\n");
    tree.write("emptied.txt", "");
    tree.write("caf\u{e9}/new.py", "x = 1");
    tree.git(&["mv", "shop/cart.py", "shop/basket.py"]);
    edit(&tree, "shop/basket.py", "Holds", "Keeps");
    tree.git(&["mv", "tests/test_money.py", "tests/test_sums.py"]);
    tree.git(&["rm", "-q", "shop/__init__.py"]);
    fs::write(tree.outside("patch"), patch_in(&diff(&tree, &[]))).unwrap();
    commit(&tree);
    tree.git(&["apply", "--reverse", "--index", "../patch"]);
    assert_eq!(tree.git(&["diff", "HEAD~1"]), "");
}

#[test]
fn every_form_of_revisions_is_read_as_git_reads_it() {
    let tree = repository();
    tree.git(&["checkout", "-qb", "side"]);
    edit(&tree, "shop/money.py", "0.2", "0.3");
    commit(&tree);
    tree.git(&["checkout", "-q", "main"]);
    edit(&tree, "tests/test_money.py", "== 0", "== 1");
    commit(&tree);
    let (on_side, undone_on_main) = ("+RATE = 0.3", "-    assert money.total([]) == 1");
    for revisions in ["main...side", "...side", "side^!"] {
        check(&tree.stdout(&["pack", "--stdout", &format!("--diff={revisions}")]), &[on_side], &[undone_on_main]);
    }
    for revisions in ["main..side", "..side", "main side"] {
        check(&tree.stdout(&["pack", "--stdout", &format!("--diff={revisions}")]), &[on_side, undone_on_main], &[]);
    }
    check(&tree.stdout(&["pack", "--stdout", "--diff=main~1^!"]), &["+RATE = 0.2"], &[]);
}

#[test]
fn utf_16_line_ends_and_notebooks_are_compared_as_a_pack_shows_them() {
    let utf_16 = |text: &str| -> Vec<u8> { text.encode_utf16().flat_map(u16::to_le_bytes).collect() };
    let notebook = |code: &str, output: &str| {
        format!(r#"{{"cells": [{{"cell_type": "code", "source": ["{code}\n"], "outputs": ["{output}"]}}]}}"#)
    };
    let tree = repository();
    tree.write("wide.py", utf_16("\u{feff}wide = 1\r\n"));
    tree.write("ends.py", "same = 1\n");
    tree.write("edited.ipynb", notebook("cell = 1", "old-output"));
    tree.write("rerun.ipynb", notebook("other = 1", "old-output"));
    commit(&tree);
    tree.write("wide.py", utf_16("\u{feff}wide = 2\r\n"));
    tree.write("ends.py", "same = 1\r\n");
    tree.write("edited.ipynb", notebook("cell = 2", "new-output"));
    tree.write("rerun.ipynb", notebook("other = 1", "new-output"));
    let present = ["-wide = 1\n+wide = 2\n", "-cell = 1\n+cell = 2\n", "only its line ends", "only its outputs"];
    check(&diff(&tree, &[]), &present, &["-output", "same = 1"]);
}

#[test]
fn a_rename_across_the_edge_of_the_scope_shows_nothing_from_outside() {
    let tree = repository();
    tree.write("private/coming.py", function("coming", 20) + "# OUTSIDE\n");
    tree.write("leaving.py", function("leaving", 20));
    commit(&tree);
    tree.git(&["mv", "private/coming.py", "came.py"]);
    edit(&tree, "came.py", "# OUTSIDE\n", "");
    tree.git(&["mv", "leaving.py", "private/left.py"]);
    let pack = diff(&tree, &["--exclude", "private"]);
    check(&pack, &["+def coming", "a/leaving.py"], &["OUTSIDE", "private", "def leaving"]);
}

#[test]
fn an_untracked_folder_that_is_skipped_is_named_once() {
    let tree = repository();
    tree.write("node_modules/a/index.js", "a();\n");
    tree.write("node_modules/b/index.js", "b();\n");
    check(&diff(&tree, &[]), &["b/node_modules/\n", "not shown: dependencies"], &["index.js"]);
}
