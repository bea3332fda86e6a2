//! Input that is too large, too deep or changing.

use codebale::{Index, Request};

use super::random::options;
use crate::support::Tree;

#[test]
fn a_file_past_the_nesting_limit_is_packed_as_text() {
    let tree = Tree::new("");
    tree.write("deep.rs", format!("{}{}\n", "mod m {\n".repeat(150), "}".repeat(150)));
    let run = tree.run(&["pack", "--stdout"]);
    assert!(run.stderr.contains("deep.rs is past the limits on parsing"), "{}", run.stderr);
    assert_eq!(run.stdout.matches("mod m {").count(), 150);
}

#[test]
fn deep_brackets_and_long_runs_lose_nothing() {
    for (text, mark) in [
        (format!("x = {}{}\n", "[".repeat(20_000), "]".repeat(20_000)), "["),
        ("`".repeat(50_000), "`"),
        ("¤".repeat(50_000), "¤"),
    ] {
        let tree = Tree::new("");
        tree.write("a.py", &text);
        let index = Index::of(&tree.root).unwrap();
        let pack = index.pack(&Request::default()).unwrap();
        let code: String =
            pack.chunks().flat_map(|chunk| super::random::parts(&chunk.unwrap(), codebale::Format::Markdown)).collect();
        assert_eq!(code.matches(mark).count(), text.matches(mark).count());
    }
}

#[test]
fn a_run_of_blank_lines_is_split_like_any_other_text() {
    let tree = Tree::new("");
    tree.write("a.txt", format!("first{}last\n", "\n".repeat(30_000)));
    let pack = tree.stdout(&["pack", "--stdout", "--max-tokens", "500"]);
    assert!(pack.contains("first") && pack.contains("last") && pack.matches('\n').count() > 30_000);
}

#[test]
fn a_file_that_changes_after_it_was_indexed_is_never_packed_with_the_old_outline() {
    let tree = Tree::new("//- a.py\ndef old(): pass\n//- b.py\ndef gone(): pass\n");
    let cached = || Index::new(codebale::Options { cache: Some(tree.outside("cache")), ..options(&tree) }).unwrap();
    // The text of a file that was written a moment ago would be kept in memory.
    std::thread::sleep(std::time::Duration::from_millis(60));
    cached();
    let mut index = cached();
    tree.write("a.py", "def new(): pass\n");
    std::fs::remove_file(tree.root.join("b.py")).unwrap();
    let error = index.pack(&Request::default()).err().expect("the old outline was packed").to_string();
    assert!(error.contains("changed while it was being packed"), "{error}");
    assert!(index.refresh().unwrap());
    let text = index.pack(&Request::default()).unwrap().text().unwrap();
    assert!(text.contains("def new") && !text.contains("def gone"), "{text}");
}

#[test]
fn an_empty_tree_says_which_rule_took_it_all() {
    let run = Tree::new("//- .gitignore\n*\n//- a.py\nx = 1\n").run(&["pack"]);
    assert!(run.status == 2 && run.stderr.contains(".gitignore:1"), "{}", run.stderr);
}

#[test]
fn counts_are_read_as_people_type_them() {
    let tree = Tree::new("//- a.py\nx = 1\n");
    for count in ["16000", "16k", "16K", "16,000", "16_000", "0.016m"] {
        tree.stdout(&["pack", "--max-tokens", count]);
        assert_eq!(tree.manifest("codebale-out").limits.tokens, 16_000, "{count}");
    }
    for count in ["0", "-1", "1,5k", "1,50k", "1,500k", "1.5", "nank", "", "many"] {
        let run = tree.run(&["pack", &format!("--max-tokens={count}")]);
        assert!(run.status == 2 && run.stderr.contains("expected a count"), "{count}: {}", run.stderr);
    }
}

#[test]
fn lines_that_escapes_make_dear_are_still_packed() {
    let tree = Tree::new("");
    tree.write("log.txt", format!("{}{}\n", "a plain line\n".repeat(300), "\x1b[0m".repeat(40)));
    assert_eq!(
        tree.stdout(&["pack", "--stdout", "--format", "xml", "--max-tokens", "260"]).matches("code=\"27\"").count(),
        40
    );
}

fn six_small_files() -> Tree {
    let tree = Tree::new("");
    for number in 1..=6 {
        tree.write(format!("m{number}.py"), format!("def f{number}(x):\n    return x + {number} + 1000000\n"));
    }
    tree
}

#[test]
fn the_smallest_token_limit_that_an_error_names_works_with_every_kind_of_pack() {
    let tree = six_small_files();
    let kinds: [&[&str]; 6] = [
        &["--keep-ratio", "0.6"],
        &["--budget", "150"],
        &["--query", "f1"],
        &["--focus", "f2", "--model", "opus"],
        &["--conversation", "../turns.json", "--focus", "f3"],
        &["--detail", "signatures", "--format", "json", "--prompt", "Why?"],
    ];
    for options in kinds {
        let pack = |tokens: &str| tree.run(&[&["pack", "--stdout", "--max-tokens", tokens], options].concat());
        let error = pack("10").stderr;
        assert!(error.contains("--max-tokens 10 leaves no room"), "{error}");
        let smallest: usize = error.split_whitespace().last().unwrap().parse().unwrap();
        assert_eq!(pack(&(smallest - 1).to_string()).status, 2, "{options:?}");
        assert_eq!(pack(&smallest.to_string()).status, 0, "{options:?}");
    }
}

#[test]
fn where_both_limits_are_too_small_the_error_names_a_pair_that_works() {
    let tree = six_small_files();
    let error = tree.run(&["pack", "--stdout", "--max-tokens", "10", "--budget", "10"]).stderr;
    let (_, advice) = error.split_once("the smallest that work are ").unwrap();
    let limits: Vec<&str> = advice.split_whitespace().filter(|word| *word != "and").collect();
    assert!(tree.stdout(&[&["pack", "--stdout"], &limits[..]].concat()).contains("def f"));
}

#[test]
fn the_smallest_budget_for_read_counts_all_that_it_prints() {
    let tree = six_small_files();
    tree.write("empty.py", "");
    let error = tree.run(&["read", "empty.py", "f1", "--budget", "20"]).stderr;
    assert!(error.contains("--budget 20 leaves no room"), "{error}");
    let smallest = error.split_whitespace().last().unwrap();
    assert!(tree.stdout(&["read", "empty.py", "f1", "--budget", smallest]).contains("def f1"));
}

#[test]
fn a_ratio_never_makes_a_pack_larger() {
    let tree = Tree::new("//- a.py\ndef f(x):\n    return x + 1000\n");
    let run = tree.run(&["pack", "--stdout", "--keep-ratio", "0.5"]);
    assert_eq!(run.stdout, tree.stdout(&["pack", "--stdout"]));
    assert!(run.stderr.contains("the smallest ratio is 1\n"), "{}", run.stderr);
}
