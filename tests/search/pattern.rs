//! `search --regex`.

use super::SHOP;
use crate::support::Tree;

#[test]
fn the_definition_comes_before_its_uses_with_the_lines_that_match() {
    let expected = "\
shop/tax.py:4-7 rate_for
    def rate_for(country)
    4: def rate_for(country):
shop/cart.py:1-1
    1: from .tax import rate_for
shop/cart.py:9-10 Cart.total
    def total(self, country)
    10: return sum(self.prices) * rate_for(country)
";
    assert_eq!(Tree::new(SHOP).stdout(&["search", "--regex", r"rate_\w+"]), expected);
}

#[test]
fn case_matters_unless_the_pattern_says_otherwise() {
    let tree = Tree::new(SHOP);
    assert_eq!(tree.stdout(&["search", "--regex", "^parcels"]), "");
    assert!(tree.stdout(&["search", "--regex", "(?i)^parcels"]).starts_with("docs/returns.md:1-3 Returns\n"));
}

#[test]
fn long_lines_are_clipped_and_many_are_counted() {
    let tree = Tree::new("");
    tree.write("notes.txt", format!("{0}needle{0}\n{1}", "é ".repeat(200), "a \u{202e}needle\n".repeat(7)));
    let output = tree.stdout(&["search", "--regex", "needle"]);
    assert!(output.len() < 500 && output.ends_with("… and 3 more\n") && !output.contains('\u{202e}'), "{output}");
}

#[test]
fn a_bad_pattern_is_an_error() {
    let run = Tree::new(SHOP).run(&["search", "--regex", "rate("]);
    assert_eq!(run.status, 2);
    assert!(run.stderr.contains("unclosed group"), "{}", run.stderr);
}

#[test]
fn long_attributes_do_not_cut_a_signature_short() {
    let tree = Tree::new("");
    let attributes = "    #[Column(name: 'a rather long name', nullable: true)]\n".repeat(8);
    tree.write("a.php", format!("<?php\nclass Invoice {{\n{attributes}    private ?int $id = null;\n}}\n"));
    let output = tree.stdout(&["search", "Invoice.id"]);
    assert_eq!(output.lines().nth(1), Some("    private ?int $id = null"), "{output}");
}
