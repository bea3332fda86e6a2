//! Search, and packs for a query.

mod change;
mod history;
mod pack;
mod pattern;
mod ranking;
mod tools;

use codebale::Index;
use serde::Deserialize;

use crate::support::Tree;

const SHOP: &str = r#"//- shop/cart.py
from .tax import rate_for


class Cart:
    """What a customer means to buy."""

    currency = "EUR"

    def total(self, country):
        return sum(self.prices) * rate_for(country)

    def clear(self):
        self.prices = []
//- shop/tax.py
RATES = {"de": 1.19}


def rate_for(country):
    if country not in RATES:
        raise LookupError("no rate is known for this country")
    return RATES[country]
//- shop/mail.py
def sendHTTPReceipt(address):
    """发送电子收据给客户"""
    return address


def unsubscribe(address):
    """Отписать клиента от рассылки."""
    del address
//- tests/test_cart.py
from shop.cart import Cart


def test_total():
    assert Cart().total("de") == Cart().total("de")
//- docs/returns.md
# Returns

Parcels are refunded within a fortnight.
"#;

fn names(tree: &Tree, query: &str) -> Vec<String> {
    Index::of(&tree.root).unwrap().search(query, 5).unwrap().into_iter().map(|hit| hit.name).collect()
}

/// A result of `search --explain --json`. JSON has no number that is not finite, so such a number fails to be read.
#[derive(Debug, Deserialize)]
struct Explained {
    score: f32,
    #[serde(default)]
    reasons: Vec<Reason>,
}

#[derive(Debug, Deserialize)]
struct Reason {
    value: f32,
    weight: f32,
}

#[track_caller]
fn explain(tree: &Tree, query: &str, limit: usize) -> Vec<Explained> {
    let json =
        tree.stdout(&["search", "--no-cache", "--explain", "--json", "--limit", &limit.to_string(), "--", query]);
    serde_json::from_str(&json).expect(&json)
}
