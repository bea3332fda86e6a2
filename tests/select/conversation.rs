//! `--conversation`.

use super::{SHOP, check};
use crate::support::Tree;

fn turn(tree: &Tree, flags: &[&str]) -> String {
    tree.stdout(&[&["pack", "--stdout", "--conversation", "talk.json"], flags].concat())
}

#[test]
fn a_later_turn_sends_what_changed_names_what_went_and_repeats_signatures() {
    let tree = Tree::new(SHOP);
    check(&turn(&tree, &[]), &["with_tax", "UNRELATED"], &[]);
    let money = tree.read("shop/money.py").replace("line.amount * line.count", "line.amount");
    tree.write(
        "shop/money.py",
        money.split("def refund").next().unwrap().to_owned() + "def fresh():\n    return 'all new'\n",
    );
    let present = [
        "before_tax = sum(line.amount for",
        "all new",
        "refund in \"shop/money.py\"",
        "def taxed(amount):\n    \"\"\"Adds the tax.\"\"\"\n    ...",
        "def price(self):",
    ];
    check(&turn(&tree, &[]), &present, &["with_tax", "UNRELATED", "postage"]);
    check(&turn(&tree, &[]), &[], &["before_tax", "refund"]);
    check(&tree.read("talk.json"), &["\"version\":1", "Cart.price"], &["line.amount", "def "]);
}

#[test]
fn docs_last_three_turns_and_a_body_is_sent_again_after_twenty() {
    let tree = Tree::new(SHOP);
    let turns: Vec<String> = (0..23).map(|_| turn(&tree, &["--focus", "taxed"])).collect();
    let numbers = |part: &str| {
        (1..).zip(&turns).filter(|(_, text)| text.contains(part)).map(|(number, _)| number).collect::<Vec<_>>()
    };
    assert_eq!(numbers("with_tax = amount"), [1, 22]);
    assert_eq!(numbers("Adds the tax."), [1, 2, 3, 4, 22, 23]);
    assert_eq!(numbers("def taxed(amount):").len(), 23);
}

#[test]
fn what_a_budget_left_out_is_not_taken_as_sent() {
    let tree = Tree::new(SHOP);
    check(&turn(&tree, &["--focus", "refund"]), &["credit"], &["with_tax"]);
    check(&turn(&tree, &[]), &["with_tax", "postage"], &["credit"]);
}

#[test]
fn the_file_changes_only_once_the_output_is_written() {
    let tree = Tree::new(SHOP);
    turn(&tree, &[]);
    let before = tree.read("talk.json");
    tree.write("taken/index.md", "mine");
    assert_eq!(tree.run(&["pack", "-o", "taken", "--conversation", "talk.json"]).status, 2);
    assert_eq!(tree.read("talk.json"), before);
}

#[test]
fn another_file_or_a_newer_version_is_refused_and_left_alone() {
    for (text, message) in [
        ("{\"name\": \"mine\"}", "not a conversation file"),
        ("{\"generator\": \"codebale\", \"version\": 99}", "newer codebale"),
    ] {
        let tree = Tree::new(SHOP);
        tree.write("talk.json", text);
        assert!(tree.run(&["pack", "--conversation", "talk.json"]).stderr.contains(message));
        assert_eq!(tree.read("talk.json"), text);
    }
}
