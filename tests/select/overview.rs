//! `map` and `read`.

use super::{SHOP, check};
use crate::support::Tree;

#[test]
fn a_map_leads_with_what_is_used_and_sums_up_the_rest() {
    let tree = Tree::new(SHOP);
    (0..80).for_each(|n| {
        tree.write(
            format!("extras/e{n}.py"),
            format!("from shop.money import total\ndef extra_{n}(argument): total([])\n"),
        )
    });
    let map = tree.stdout(&["map", "--budget", "300"]);
    check(&map, &["```\nshop/", "def total(lines)", " extras/ 2k", "End of map."], &["before_tax", "test_total"]);
    check(&tree.stdout(&["map", "--budget", "150", "--focus", "extra_77"]), &["```\nextras/e77.py"], &[]);
    check(&tree.stdout(&["map", "--budget", "150", "--query", "refund an order"]), &["def refund(order, reason)"], &[]);
}

#[test]
fn read_gives_a_symbol_a_range_or_a_file() {
    let tree = Tree::new(SHOP);
    check(
        &tree.stdout(&["read", "Cart.price"]),
        &["shop/cart.py, lines 11-17", "class Cart:", "line.postage"],
        &["UNRELATED"],
    );
    check(
        &tree.stdout(&["read", "shop/money.py:6-7", "--line-numbers"]),
        &["## shop/money.py", "6:     with_tax"],
        &["before_tax"],
    );
    check(&tree.stdout(&["read", "shop/money.py"]), &[&tree.read("shop/money.py")], &[]);
    assert!(tree.run(&["read", "shop/money.py:900-910"]).stderr.contains("shop/money.py has 17"));
}

#[test]
fn a_file_over_the_budget_gives_its_outline() {
    let tree = Tree::new("");
    tree.write(
        "big.py",
        (0..5).map(|n| format!("def step_{n}(state):\n{}", "    state.advance(1)\n".repeat(99))).collect::<String>(),
    );
    check(&tree.stdout(&["read", "big.py", "--budget", "500"]), &["101-200 def step_1(state)"], &["advance"]);
    check(&tree.stdout(&["read", "big.py:1-400", "--budget", "500"]), &["advance", "-500 left out"], &[]);
}

#[test]
fn a_file_name_wins_over_a_definition_that_is_spelled_like_its_extension() {
    check(
        &Tree::new("//- src/util.c\nint c = 1;\nint d = 2;\nint far(void) { return c + d + 100000 + 200000; }\n")
            .stdout(&["read", "util.c"]),
        &["200000"],
        &[],
    );
}

#[test]
fn the_files_of_a_folder_share_the_budget() {
    let tree = Tree::new("//- p/z.py\nsmall = 1\n");
    let functions: String = (0..200).map(|n| format!("def f{n}():\n    return {n}\n")).collect();
    ["a", "b", "c"].iter().for_each(|name| tree.write(format!("p/{name}.py"), &functions));
    check(
        &tree.stdout(&["read", "p/", "--budget", "1000"]),
        &["Outline of p/a.py", "Outline of p/c.py", "small = 1"],
        &[],
    );
}

#[test]
fn read_takes_a_name_as_it_is_defined() {
    let tree = Tree::new(
        "//- a.sh\nlog::info() { echo 1; }\ngit.sync() { echo 2; }\nbuild:all() { echo 3; }\nstep:1() { echo 4; }
//- log.sh\ninfo() { echo 5; }
//- build\nnotes
//- a.js\nclass A {\n  #secret() { return 6; }\n}
//- a.cpp\nstruct B {\n  int operator()() { return 7; }\n};\nint operator/(B, B) { return 8; }
//- a.md\n# Notes on v1.2\n\nnine\n",
    );
    let cases = [
        ("log::info", "echo 1"),
        ("a.sh::log::info", "echo 1"),
        ("log::info()", "echo 1"),
        ("git.sync", "echo 2"),
        ("build:all", "echo 3"),
        ("step:1", "echo 4"),
        ("log.info", "echo 5"),
        ("#secret", "return 6"),
        ("A.#secret", "return 6"),
        ("B::operator()", "return 7"),
        ("operator/", "return 8"),
        ("Notes on v1.2", "nine"),
    ];
    for (name, code) in cases {
        check(&tree.stdout(&["read", name]), &[code], &[]);
    }
    check(&tree.stdout(&["read", "log::info"]), &[], &["echo 5"]);
}

#[test]
fn a_name_after_a_file_is_not_looked_for_in_the_folder_of_the_same_name() {
    let tree = Tree::new("//- lib/cart.lua\nfunction save() end\n//- lib/cart/item.lua\nfunction save(item) end\n");
    for target in ["lib/cart.lua::save", "cart.lua::save"] {
        check(&tree.stdout(&["read", target]), &["save()"], &["save(item)"]);
    }
}

#[test]
fn read_calls_no_file_empty_that_is_not() {
    let tree = Tree::new("//- empty.py\n//- a.py\nx = 1\n");
    for target in ["a.py:0", "a.py:0-0"] {
        let run = tree.run(&["read", target]);
        assert_eq!((run.status, run.stdout.as_str()), (2, ""));
        check(&run.stderr, &["count from 1"], &[]);
    }
    assert_eq!(tree.stdout(&["read", "empty.py"]), "empty.py is empty.\n");
}

/// A tree with one sound file, and one that gives a warning.
fn with_a_deep_file() -> Tree {
    let tree = Tree::new("//- a.py\ndef sound(): pass\n");
    tree.write("deep.rs", format!("{}{}\n", "mod m {\n".repeat(150), "}".repeat(150)));
    tree
}

#[test]
fn read_warns_only_about_the_files_that_it_shows() {
    let tree = with_a_deep_file();
    assert_eq!(tree.run(&["read", "sound"]).stderr, "");
    check(&tree.run(&["read", "sound", "deep.rs"]).stderr, &["deep.rs is past the limits"], &[]);
}

#[test]
fn a_whole_pack_warns_about_every_file_and_a_task_pack_about_no_other() {
    let tree = with_a_deep_file();
    let whole = tree.run(&["pack", "--stdout"]);
    assert_eq!(whole.warnings(), ["deep.rs is past the limits on parsing, and is packed as plain text"]);
    assert_eq!(tree.run(&["pack", "--stdout", "--focus", "sound"]).warnings(), [""; 0]);
}

#[test]
fn a_task_pack_warns_only_about_the_files_that_it_shows() {
    let tree = with_a_deep_file();
    check(&tree.run(&["pack", "--stdout", "--focus", "sound"]).stderr, &["Packed 1 file"], &["deep.rs"]);
    let stderr = tree.run(&["pack", "--stdout", "--focus", "deep.rs"]).stderr;
    assert_eq!(stderr.matches("deep.rs is past the limits").count(), 1, "{stderr}");
}
