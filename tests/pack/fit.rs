//! `--fit`, and the order in which a whole tree gives way to a budget.

use codebale::Encoding;

use crate::support::{Tree, reference_count, smallest_named_in};

/// A project with something of every role, each with words of its own.
fn project() -> Tree {
    let tree = Tree::new("//- README.md\n# Shop\n\nIt sells things.\n");
    let lines = |line: &str, count: usize| (0..count).map(|n| line.replace('N', &n.to_string())).collect::<String>();
    tree.write("prices.csv", lines("row_of_data,N,N\n", 150));
    tree.write("CHANGELOG.md", lines("- a_change to version N\n", 150));
    tree.write("tests/test_cart.py", lines(&format!("def test_case_N():\n{}", "    in_a_test(1, 2)\n".repeat(20)), 8));
    tree.write(
        "tests/cart.spec.js",
        lines(&format!("it('adds N', () => {{\n{}}})\n", "  in_a_test(1)\n".repeat(20)), 3),
    );
    tree.write("docs/guide.md", lines(&format!("# Heading N\n\n{}\n", "Some prose_of_docs to read.\n".repeat(20)), 8));
    tree.write("shop/core.py", format!("def central(cart):\n{}", "    in_central_body(cart)\n".repeat(20)));
    for number in 0..6 {
        let body = "    in_a_leaf(central(cart))\n".repeat(8);
        let leaves = lines(&format!("def leaf_{number}_N(cart, customer, discount):\n{body}"), 10);
        tree.write(format!("shop/part{number}.py"), format!("from shop.core import central\n{leaves}"));
    }
    tree
}

#[test]
fn each_thing_gives_way_only_after_those_before_it() {
    let tree = project();
    let in_order =
        ["row_of_data", "a_change", "in_a_test", "prose_of_docs", "in_a_leaf", "in_central_body", "def leaf_"];
    let whole = tree.stdout(&["pack", "--stdout", "--fit", "100k"]);
    assert!(!whole.contains("Reduced"));
    let mut last_reduced = Vec::new();
    for budget in (400..reference_count(Encoding::O200k, &whole)).step_by(450) {
        let text = tree.stdout(&["pack", "--stdout", "--fit", &budget.to_string()]);
        let tokens = reference_count(Encoding::O200k, &text);
        assert!(tokens <= budget && tokens + 400 > budget, "{tokens} of {budget}");
        assert!(text.starts_with("# Shop: chunk 1 of 1\n\n> Reduced to fit."), "{text}");

        let is_reduced = |words: &&str| text.matches(words).count() < whole.matches(words).count();
        let last = in_order.iter().rposition(is_reduced).unwrap();
        assert!(in_order[..last].iter().all(|words| !text.contains(words)), "at {budget}: {text}");
        last_reduced.push(last);
    }
    last_reduced.dedup();
    last_reduced.retain(|&last| in_order[last] != "in_central_body");
    assert_eq!(last_reduced, [6, 4, 3, 2, 1, 0]);
}

#[test]
fn tests_keep_their_names_and_docs_their_headings() {
    let tree = project();
    let text = tree.stdout(&["pack", "--stdout", "--fit", "4k"]);
    for words in [
        "tests/test_cart.py: test_case_0; test_case_1;",
        "tests/cart.spec.js: adds 0; adds 1; adds 2\n",
        "docs/guide.md: Heading 0; Heading 1;",
        "> - test files: 2 listed at the end by names\n",
        "It sells things.",
    ] {
        assert!(text.contains(words), "{words} in {text}");
    }
}

#[test]
fn a_plain_budget_gives_way_alike_and_keeps_to_the_limit_on_tools() {
    let tree = project();
    tree.stdout(&["pack", "--budget", "2500", "--max-tools", "20"]);
    assert_eq!(tree.stdout(&["verify"]), "");
    let manifest = tree.manifest("codebale-out");
    assert!(manifest.shortfalls.iter().any(|shortfall| shortfall.what == "whole test files" && shortfall.shown == 0));
    let mut signatures = 0;
    for chunk in &manifest.chunks {
        let text = tree.read(format!("codebale-out/{}", chunk.file));
        let count = text.lines().filter(|line| line.trim_start().starts_with("def ")).count();
        assert!(count <= 20 && !text.contains("in_a_test"), "{text}");
        signatures += count;
    }
    assert_eq!(signatures, 61);
}

#[test]
fn a_fit_that_is_too_small_names_one_that_works() {
    let tree = project();
    let error = tree.run(&["pack", "--stdout", "--fit", "10"]).stderr;
    assert!(error.contains("--fit 10 leaves no room"), "{error}");
    let text = tree.stdout(&["pack", "--stdout", "--fit", &smallest_named_in(&error).to_string()]);
    assert!(text.contains("def central(cart)"), "{text}");
}

#[test]
fn the_limit_on_tools_can_be_none_and_a_large_window_suggests_fit() {
    let tree = project();
    assert!(tree.run(&["pack", "--max-tokens", "200k"]).stderr.contains("--fit"));
    tree.write("codebale.toml", "max-tools = 'none'\nmax-tokens = '50k'\n");
    assert!(tree.run(&["pack"]).stderr.contains("into 1 chunk"));
    // What is typed displaces the settings that it conflicts with.
    assert!(tree.run(&["pack", "--fit", "3k"]).stderr.contains("budget 3,000"));
    assert_eq!(tree.run(&["pack", "--fit", "3k", "--budget", "2k"]).status, 2);
}

#[test]
fn a_tree_without_definitions_keeps_the_first_lines_that_fit() {
    let tree = Tree::new("");
    tree.write("README.md", (0..2000).map(|n| format!("Sentence number {n}.\n")).collect::<String>());
    let text = tree.stdout(&["pack", "--stdout", "--fit", "1000"]);
    assert!(text.contains("Sentence number 100.") && text.contains("-2000 left out"), "{text}");

    tree.write("README.md", "word ".repeat(5000));
    assert!(tree.stdout(&["pack", "--stdout", "--fit", "1000"]).contains("./: README.md"));
}

#[test]
fn routes_and_features_that_are_named_like_tests_outlast_tests_and_bodies() {
    let tree = project();
    tree.write("routes/web.php", "<?php\nRoute::get('/carts', 'CartController@index');\n");
    tree.write("shop/hitTest.ts", "export function hitTest(point: Point) {}\n");
    let text = tree.stdout(&["pack", "--stdout", "--fit", "3k"]);
    assert!(!text.contains("in_a_test") && text.matches("in_a_leaf").count() < 480, "{text}");
    assert!(text.contains("'/carts'") && text.contains("## shop/hitTest.ts"), "{text}");
}

#[test]
fn a_prototype_goes_before_any_function_loses_its_only_signature() {
    let tree = Tree::new("");
    let lines = |line: &str| (0..60).map(|n| line.replace('N', &n.to_string())).collect::<String>();
    tree.write("shop.h", lines("int step_N(struct cart *, const char *, int);\n") + "int from_a_library(int);\n");
    let functions =
        lines("int step_N(struct cart *cart, const char *name, int count)\n{\n\treturn step_0(cart, name, N);\n}\n");
    tree.write("shop.c", format!("#include \"shop.h\"\n{functions}"));
    let text = tree.stdout(&["pack", "--stdout", "--fit", "1800"]);
    assert_eq!(text.matches("const char *name").count(), 60, "{text}");
    assert!(text.matches("const char *,").count() < 60 && text.contains("from_a_library"), "{text}");
}
