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
    check(
        &map,
        &["```\nshop/money.py", "def total(lines)", "- extras/: ", "End of map."],
        &["before_tax", "test_total"],
    );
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
