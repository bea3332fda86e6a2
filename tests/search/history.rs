//! What git's history adds to a ranking.

use codebale::Index;

use crate::support::Tree;

const TWINS: &str = "//- a.py\ndef draw(): pass\n//- b.py\ndef draw(): pass\n//- c.py\ndef paint_border(): draw()\n";

fn repository() -> Tree {
    let tree = Tree::new(TWINS);
    tree.git(&["init", "--quiet"]);
    commit(&tree, "Start", &[]);
    tree
}

/// Adds a blank line to each file, which changes none of its words.
fn commit(tree: &Tree, message: &str, paths: &[&str]) {
    for path in paths {
        tree.write(path, tree.read(path) + "\n");
    }
    tree.git(&["add", "."]);
    tree.git(&["commit", "--quiet", "--message", message]);
}

fn first_twin(tree: &Tree, query: &str) -> String {
    let output = tree.stdout(&["search", query]);
    output.lines().find(|line| line.ends_with(" draw")).expect(&output)[..4].to_owned()
}

#[test]
fn a_file_whose_commits_read_like_the_query_goes_before_its_twin() {
    let tree = repository();
    assert_eq!(first_twin(&tree, "draw the tooltip"), "a.py");
    commit(&tree, "Keep the tooltip on screen", &["b.py"]);
    commit(&tree, "Tidy", &["a.py"]);
    assert_eq!(first_twin(&tree, "draw the tooltip"), "b.py");
}

#[test]
fn a_file_that_changes_with_the_best_match_goes_before_its_twin() {
    let tree = repository();
    for _ in 0..3 {
        commit(&tree, "One", &["b.py", "c.py"]);
        commit(&tree, "Two", &["a.py"]);
    }
    assert_eq!(first_twin(&tree, "paint the border and draw"), "b.py");
}

#[test]
fn a_repository_without_commits_or_with_a_damaged_history_ranks_as_a_plain_folder() {
    let search = |tree: &Tree| Index::of(&tree.root).unwrap().search("draw the border", 5).unwrap();
    let plain = search(&Tree::new(TWINS));

    let empty = Tree::new(TWINS);
    empty.git(&["init", "--quiet"]);
    assert_eq!(search(&empty), plain);

    let damaged = repository();
    let head = damaged.git(&["rev-parse", "HEAD"]);
    std::fs::remove_file(damaged.root.join(format!(".git/objects/{}/{}", &head[..2], head[2..].trim()))).unwrap();
    assert_eq!(search(&damaged), plain);
}
