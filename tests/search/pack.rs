//! `pack --query`.

use codebale::Encoding;

use super::SHOP;
use crate::support::{Tree, reference_count};

#[test]
fn a_question_gets_its_answer_whole_and_no_padding() {
    let output = Tree::new(SHOP).stdout(&["pack", "--query", "how is the total of a cart worked out?", "--stdout"]);
    for shown in ["from .tax import rate_for", "class Cart:", "return sum(self.prices) * rate_for(country)"] {
        assert!(output.contains(shown), "{output}");
    }
    assert!(!output.contains("unsubscribe") && !output.contains("Parcels"), "{output}");
}

#[test]
fn words_that_no_file_holds_are_named() {
    let tree = Tree::new(SHOP);
    let partly = tree.run(&["pack", "--query", "zeppelin receipts", "--stdout"]);
    assert!(
        partly.stdout.contains("sendHTTPReceipt") && partly.stderr.contains("query: zeppelin\n"),
        "{}",
        partly.stderr
    );
    let wholly = tree.run(&["pack", "--query", "zeppelin", "--stdout"]);
    assert_eq!((wholly.status, wholly.stdout.as_str()), (2, ""));
    assert!(wholly.stderr.contains("nothing in the tree matches"), "{}", wholly.stderr);
}

#[test]
fn a_best_match_that_is_over_the_budget_is_shown_as_its_signature() {
    let tree = Tree::new(SHOP);
    tree.write("shop/stock.py", format!("def count_stock(shelf):\n{}", "    shelf.weigh(1, 2, 3)\n".repeat(200)));
    let output = tree.stdout(&["pack", "--query", "counting stock", "--budget", "300", "--stdout"]);
    assert!(output.contains("def count_stock(shelf):") && !output.contains("weigh"), "{output}");
    assert!(reference_count(Encoding::O200k, &output) <= 300);
}
