//! Paths, lists of paths, `--include` and `--exclude`.

use codebale::{Index, Scope, SkipReason};

use super::{is_found_alone, list_in, paths, refusal, scope, skips, tree_of, warnings};
use crate::support::{Run, Tree};

fn filtered(tree: &Tree, include: &[&str], exclude: &[&str]) -> Index {
    let owned = |patterns: &[&str]| patterns.iter().map(|&pattern| pattern.to_owned()).collect();
    list_in(Scope { include: owned(include), exclude: owned(exclude), ..scope(tree, &["."]) })
}

#[test]
fn several_paths_share_their_common_ancestor_and_list_nothing_twice() {
    let tree = tree_of(&["top/a/one.py", "top/a/two.py", "top/b/three.py", "top/b/four.py", "top/c/five.py"]);
    let listing = list_in(scope(&tree, &["top/b/three.py", "top/a", "top/a/one.py", "top/a/"]));
    assert_eq!(listing.root(), tree.root.join("top"));
    assert_eq!(paths(&listing), ["a/one.py", "a/two.py", "b/three.py"]);
}

#[test]
fn a_named_file_stays_named_when_its_folder_is_named_too() {
    let tree = Tree::new("//- a/one.py\n# @generated\n//- a/two.py\n# @generated\n//- b/three.py\n# @generated\n");
    let listing = list_in(scope(&tree, &["b/three.py", "a", "a/one.py", "a/"]));
    assert_eq!(Vec::from_iter(super::decode_all(&listing).into_keys()), ["a/one.py", "b/three.py"]);
}

#[test]
fn naming_a_path_overrides_the_rules_for_it_alone() {
    let tree = tree_of(&["a.log", "b.log", "Cargo.lock", "node_modules/x/i.js", "node_modules/y/i.js"]);
    tree.write(".gitignore", "*.log\n");
    let listing = list_in(scope(&tree, &["a.log", "Cargo.lock", "node_modules/x"]));
    assert_eq!(paths(&listing), ["Cargo.lock", "a.log", "node_modules/x/i.js"]);
    assert_eq!(paths(&list_in(scope(&tree, &["a.log"]))), ["a.log"]);
}

#[test]
fn naming_a_file_in_an_ignored_folder_does_not_let_in_its_neighbours() {
    let tree = tree_of(&["a.py", "made/wanted.py", "made/other.py", "node_modules/wanted.js", "node_modules/other.js"]);
    tree.write(".gitignore", "made/\n");
    let listing = list_in(scope(&tree, &[".", "made/wanted.py", "node_modules/wanted.js"]));
    assert_eq!(paths(&listing), [".gitignore", "a.py", "made/wanted.py", "node_modules/wanted.js"]);
    assert_eq!(skips(&listing), ["made ignored", "node_modules dependencies"]);
}

#[test]
fn listed_paths_obey_the_rules_and_may_be_missing() {
    let tree = tree_of(&["a.py", "b.py", "c.log", ".env", "sub/d.py"]);
    tree.write(".gitignore", "*.log\n");
    let names = ["a.py", "c.log", ".env", "sub", "gone.py", "old/gone.py", "sub/gone.py"];
    let listed = scope(&tree, &names);
    let listing = list_in(Scope { listed: true, ..listed });
    assert_eq!(paths(&listing), ["a.py", "sub/d.py"]);
    let expected =
        [".env secret-file", "c.log ignored", "gone.py missing", "old/gone.py missing", "sub/gone.py missing"];
    assert_eq!(skips(&listing), expected);
    let run = Run::from(tree.command(&["pack", "--stdout", "--stdin"]).write_stdin(names.join("\n")).output().unwrap());
    assert_eq!(run.warnings().len(), 3, "{}", run.stderr);
}

#[test]
fn a_scope_that_makes_no_sense_is_an_error() {
    let tree = tree_of(&["a.py"]);
    assert!(refusal(scope(&tree, &["gone.py"])).contains("gone.py"));
    assert!(tree.run(&["pack", "*.py"]).stderr.contains("--include"));
    assert!(refusal(Scope { listed: true, ..Scope::default() }).contains("empty"));
    assert!(refusal(Scope { keep: vec![SkipReason::Binary], ..scope(&tree, &["."]) }).contains("binary"));
    assert!(tree.run(&["pack", "--keep", "binary"]).stderr.contains("lock-file"));
}

#[test]
fn include_and_exclude_take_gitignore_syntax() {
    let tree = tree_of(&["a.py", "b.md", "docs/deep/c.md", "src/d.rs", "src/tests/e.rs", "src/f.md"]);
    let listing = filtered(&tree, &["*.py", "src/", "!*.md"], &["tests"]);
    assert_eq!(paths(&listing), ["a.py", "src/d.rs"]);
    assert_eq!(
        skips(&listing),
        ["b.md not-included", "docs not-included", "src/f.md not-included", "src/tests excluded"]
    );
    let flags = ["--include=*.py", "--include=src/", "--include=!*.md", "--exclude=tests"];
    assert_eq!(warnings(&tree, &flags), [""; 0]);
    assert_eq!(paths(&filtered(&tree, &[], &["*.md", "!b.md", "./src"])), ["a.py", "b.md"]);
}

#[test]
fn a_pattern_that_matches_nothing_gives_a_warning() {
    let warnings = warnings(&tree_of(&["a.py"]), &["--include=*.py", "--include=*.rs", "--exclude=gone"]);
    assert!(warnings[0].starts_with("--exclude gone matches nothing"));
    assert!(warnings[1].starts_with("--include *.rs matches nothing"));
    assert_eq!(warnings.len(), 2);
}

#[test]
fn a_path_that_exists_is_never_a_glob() {
    let tree = tree_of(&["app/[id].py", "app/i.py", "!bang.py"]);
    assert_eq!(paths(&filtered(&tree, &["app/[id].py", "!bang.py"], &[])), ["!bang.py", "app/[id].py"]);
    assert_eq!(paths(&filtered(&tree, &[], &["app/[id].py"])), ["!bang.py", "app/i.py"]);
    assert_eq!(paths(&list_in(scope(&tree, &["app/[id].py"]))), ["[id].py"]);
}

#[test]
fn only_an_include_without_wildcards_overrides_a_built_in_skip() {
    let tree = tree_of(&["Cargo.lock", "a/.env", "a/b.py"]);
    assert_eq!(paths(&filtered(&tree, &["Cargo.lock", "a", "*.env"], &[])), ["Cargo.lock", "a/b.py"]);
}

#[test]
fn looking_up_one_file_refuses_what_a_walk_would_not_give() {
    let tree = tree_of(&["a.py", ".env", "node_modules/i.js", ".git/config", "../beside.py"]);
    assert!(is_found_alone(&tree, "a.py"));
    for path in [".env", "node_modules/i.js", "node_modules", ".git/config", "../beside.py", "gone.py"] {
        assert!(!is_found_alone(&tree, path), "{path}");
    }
}
