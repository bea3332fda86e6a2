//! `--diff`.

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
            "\ndef total(lines):",
            "def brand_new",
            "line.postage",
            "with_tax = amount",
            "assert money.total",
        ],
        &["UNRELATED"],
    );
    assert!(pack.find("diff --git") < pack.find("## shop/money.py"));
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
        "\n    with_tax = amount + amount * RATE * 2\n",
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
fn no_secret_reaches_the_patch() {
    let tree = repository();
    let token = |end: &str| ["ghp", "_", "Zx81Qm27Lp93Rt45Vb60Nc18Hd72Kf39", end].concat();
    let key: Vec<String> =
        (0..20).map(|n| format!("MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8c{n:02}")).collect();
    let source = |end| {
        format!(
            "TOKEN = '{}'\nKEY = '''-----BEGIN {kind}-----\n{}\n-----END {kind}-----'''\n",
            token(end),
            key.join("\n"),
            kind = "PRIVATE KEY"
        )
    };
    tree.write("conf.py", source("Aa11"));
    tree.write(".env", "WORD=first-hidden-word\n");
    tree.write("old/.env", "WORD=third-hidden-word\n");
    commit(&tree);
    tree.write("conf.py", source("Bb22").replace("8c10", "8cXY"));
    tree.write(".env", "WORD=second-hidden-word\n");
    fs::remove_file(tree.root.join("old/.env")).unwrap();
    check(
        &tree.stdout(&["pack", "--stdout", "--diff"]),
        &["-TOKEN = '[REDACTED", "a/.env"],
        &["Zx81Qm27", "hidden-word", "MIIEvQ"],
    );
}

#[cfg(unix)]
#[test]
fn git_runs_none_of_the_repositorys_programs() {
    let tree = repository();
    let program = format!("touch {}; cat", tree.outside("ran").display());
    tree.write(".git/info/attributes", "*.py diff=mine filter=mine\n");
    for setting in [
        "diff.external",
        "diff.mine.textconv",
        "diff.mine.command",
        "filter.mine.clean",
        "core.fsmonitor",
        "core.pager",
    ] {
        tree.git(&["config", setting, &program]);
    }
    edit(&tree, "shop/money.py", "0.2", "0.3");
    check(&tree.stdout(&["pack", "--stdout", "--diff"]), &["+RATE = 0.3"], &[]);
    assert_eq!(tree.run(&["pack", "--diff=--output=ran"]).status, 2);
    assert!(!tree.outside("ran").exists() && !tree.root.join("ran").exists());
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
fn history_gives_away_nothing_that_is_ignored_today() {
    let tree = repository();
    tree.write("notes.txt", "hidden-word\n");
    commit(&tree);
    fs::remove_file(tree.root.join("notes.txt")).unwrap();
    tree.write(".gitignore", "notes.txt\n");
    check(&tree.stdout(&["pack", "--stdout", "--diff"]), &["a/notes.txt", "not shown: ignored"], &["hidden-word"]);
    assert!(tree.run(&["pack", "--diff=HEAD:notes.txt HEAD:shop/cart.py"]).stderr.contains("names no commits"));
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
