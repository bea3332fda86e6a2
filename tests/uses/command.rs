//! What the command prints.

use serde_json::{Value, json};

use crate::support::Tree;

const SHOP: &str = "//- shop/base.py
class Model:
    def save(self): ...
    def update(self): self.save()
//- shop/cart.py
from shop.base import Model
class Cart(Model):
    def save(self): ...
class GiftCart(Cart):
    def save(self): ...
GiftCart().save()
//- shop/views.py
from shop.cart import Cart
def checkout(cart: Cart, item):
    item.save()
    cart.save()  # save it
    getattr(cart, 'save')
    save = 1
//- tests/test_cart.py
from shop.cart import Cart
Cart().save()
//- README.md
Call `save`.
";

#[test]
fn the_text_has_the_counts_and_then_the_surest_lines_with_tests_last() {
    let expected = "\
shop/cart.py::Cart.save: 4 uses (2 certain, 1 by dispatch, 1 possible), 1 implementation with 1 more use
The name is also on 2 other lines, in strings, comments or files of other kinds.
Defined at shop/cart.py:3 Cart.save
Overrides shop/base.py:2 Model.save
Implemented by shop/cart.py:5 GiftCart.save

shop/views.py
  4 in checkout: cart.save()  # save it

shop/base.py (by dispatch)
  3 in Model.update: def update(self): self.save()

shop/views.py (possible)
  3 in checkout: item.save()

tests/test_cart.py
  2: Cart().save()

Uses of shop/cart.py:5 GiftCart.save

shop/cart.py
  6: GiftCart().save()
";
    assert_eq!(Tree::new(SHOP).stdout(&["uses", "Cart.save"]), expected);
}

#[test]
fn the_json_is_the_same_with_an_empty_cache_and_a_full_one() {
    let tree = Tree::new(SHOP);
    let first = tree.stdout(&["uses", "--json", "Cart.save"]);
    let listed: Value = serde_json::from_str(&first).unwrap();
    assert_eq!(listed["target"], "shop/cart.py::Cart.save");
    assert_eq!(listed["overrides"], json!([{"path": "shop/base.py", "line": 2, "name": "Model.save"}]));
    let own_use =
        json!({"path": "shop/cart.py", "line": 6, "in": "", "text": "GiftCart().save()", "certainty": "certain"});
    let implementation = json!({"path": "shop/cart.py", "line": 5, "name": "GiftCart.save", "uses": [own_use]});
    assert_eq!(listed["implementations"], json!([implementation]));
    assert_eq!(listed["uses"][2]["certainty"], "possible");

    tree.stdout(&["pack", "--stdout"]);
    assert_eq!(tree.stdout(&["uses", "--json", "Cart.save"]), first);
}

#[test]
fn no_number_of_callers_or_namesakes_is_too_many() {
    let tree = Tree::new("//- lib.py\nclass Cart:\n    def save(self): ...\n");
    for number in 0..450 {
        let text = format!(
            "from lib import Cart\nclass Other{number}:\n    def save(self, cart: Cart):\n        cart.save()\n"
        );
        tree.write(format!("user{number}.py"), text);
    }
    assert!(tree.stdout(&["uses", "Cart.save"]).starts_with("lib.py::Cart.save: 450 uses (450 certain,"));
}

#[test]
fn an_unknown_target_is_an_error_with_suggestions() {
    let run = Tree::new(SHOP).run(&["uses", "Cart.svae"]);
    assert_eq!(run.status, 2);
    assert!(run.stderr.contains("Cart.save"), "{}", run.stderr);
}

#[test]
fn a_method_call_that_resolves_makes_an_edge_and_a_guess_does_not() {
    let tree = Tree::new(
        "//- cart.py\nclass Cart:\n    def total(self): ...\n//- draft.py\nclass Draft:\n    def discard(self): ...\n\
         //- factory.py\nfrom cart import Cart\ndef make() -> Cart: ...\n\
         //- shop.py\nfrom factory import make\ndef run(item):\n    make().total()\n    item.discard()\n",
    );
    let graph = codebale::Index::of(&tree.root).unwrap().file_graph();
    let of_shop: Vec<&str> = graph.edges.iter().filter(|edge| edge.from == "shop.py").map(|edge| &*edge.to).collect();
    assert_eq!(of_shop, ["cart.py", "factory.py"]);
}
