//! Packs of part of a tree, maps and reads.

mod budget;
mod conversation;
mod diff;
mod focus;
mod listing;
mod map;
mod overview;

const SHOP: &str = r#"
//- shop/__init__.py
from .cart import Cart
//- shop/cart.py
import json
from .money import total


class Cart:
    """Holds lines.

    And more about that.
    """

    def price(self):
        """What it costs.

        With tax.
        """
        amount = total(self.lines)
        return amount + sum(line.postage for line in self.lines)

    def dump(self):
        return json.dumps({"lines": self.lines, "kind": "UNRELATED body that is long enough"})
//- shop/money.py
RATE = 0.2


def taxed(amount):
    """Adds the tax."""
    with_tax = amount + amount * RATE
    return round(with_tax, 2) if with_tax > 0 else 0


def total(lines):
    """Adds the lines up."""
    before_tax = sum(line.amount * line.count for line in lines)
    return taxed(before_tax)


def refund(order, reason):
    return order.account.credit(order.amount, "UNRELATED body that is long enough", reason)
//- tests/test_money.py
from shop import money


def test_total():
    assert money.total([]) == 0
"#;

#[track_caller]
fn check(text: &str, present: &[&str], absent: &[&str]) {
    let wrong: Vec<_> = present
        .iter()
        .filter(|part| !text.contains(**part))
        .chain(absent.iter().filter(|part| text.contains(**part)))
        .collect();
    assert!(wrong.is_empty(), "{wrong:?} in:\n{text}");
}
