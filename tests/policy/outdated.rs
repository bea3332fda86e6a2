//! `pack --stale-after`.

use crate::support::Tree;

fn commit(tree: &Tree) {
    tree.git(&["add", "-A"]);
    tree.git(&["commit", "-m", "change"]);
}

/// Five commits. Each changes the lines that hold `{n}`, and adds a line above them all.
fn history(path: &str, code: &str) -> Tree {
    let tree = Tree::new("");
    tree.git(&["init"]);
    for n in 0..5 {
        tree.write(path, "import os\n".repeat(n) + "\n" + &code.replace("{n}", &n.to_string()));
        commit(&tree);
    }
    tree
}

fn comments_left(tree: &Tree, args: &[&str]) -> Vec<String> {
    let pack = tree.stdout(&[&["pack", "--stdout", "--stale-after"], args].concat());
    pack.lines()
        .skip(1)
        .filter(|line| !line.starts_with("##"))
        .filter_map(|line| Some(line.split_once("# ")?.1.to_owned()))
        .collect()
}

const CODE: &str = "# Heads it
def f():
    a = 1

    return {n}

def g():
    # Steady part
    b = 1

    # Moving part
    c = {n}
    # Rewritten in step {n}
    d = {n}
    e = {n}  # Beside it
    h = {n}  # noqa: E501
";
const FRESH: [&str; 3] = ["Steady part", "Rewritten in step 4", "noqa: E501"];

#[test]
fn every_change_to_one_line_counts() {
    let tree = history("a.py", CODE);
    assert_eq!(comments_left(&tree, &["4"]), FRESH);
    assert_eq!(comments_left(&tree, &["5"]).len(), 6);
    tree.stdout(&["pack", "--stale-after", "4"]);
    assert_eq!(tree.read("codebale-out/manifest.json").matches("\"outdated\"").count(), 3);
}

#[test]
fn uncommitted_edits_move_lines_and_refresh_comments() {
    let tree = history("a.py", CODE);
    tree.write(
        "a.py",
        "x = 1\n".repeat(7) + &tree.read("a.py").replace("Heads it", "Heads it anew").replace("b = 1", "b = 2"),
    );
    assert_eq!(comments_left(&tree, &["1"]), [&["Heads it anew"], &FRESH[..]].concat());
}

#[test]
fn history_is_followed_through_a_rename_and_from_a_subfolder() {
    let tree = history("src/é a.py", CODE);
    tree.git(&["mv", "src/é a.py", "src/b.py"]);
    commit(&tree);
    assert_eq!(comments_left(&tree, &["4", "src"]), FRESH);
}

#[test]
fn it_needs_a_repository_but_no_commit() {
    let tree = Tree::new("//- a.py\n# Kept here\nx = 1\n");
    let run = tree.run(&["pack", "--stale-after", "2"]);
    assert_eq!(run.status, 2);
    assert!(run.stderr.contains("--stale-after needs a git repository"), "{}", run.stderr);
    tree.git(&["init"]);
    tree.git(&["add", "."]);
    assert_eq!(comments_left(&tree, &["1"]), ["Kept here"]);
}
