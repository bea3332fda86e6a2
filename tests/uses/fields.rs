//! Members that are no definitions: fields, variants and attributes.

use super::check;
use crate::support::Tree;

#[test]
fn a_go_field_is_used_by_selectors_and_literals() {
    check(
        "//- go.mod
module shop
//- shop.go
package shop
type Cart struct { Title string }
type Book struct { Title string }
type Gift struct { Cart }
func f(cart *Cart, book Book, gift Gift, Title string) {
    _ = cart.Title // @Cart.Title
    _ = book.Title // @Book.Title
    _ = gift.Title // @Cart.Title
    _ = Cart{Title: \"\"} // @Cart.Title
    _ = []Book{{Title: \"\"}} // @Cart.Title? @Book.Title?
    print(Title)
}
",
    );
}

#[test]
fn a_rust_field_or_variant_is_used_by_patterns_and_shorthands() {
    check(
        "//- src/lib.rs
pub struct Cart { items: u32 }
pub struct Order { items: u32 }
pub enum Size { Small, Large(u32) }
use Size::Small; // @Size.Small?
fn f(cart: &Cart, order: Order, items: u32) {
    cart.items; // @Cart.items
    let Order { items: count } = order; // @Order.items
    Cart { items }; // @Cart.items? @Order.items?
    print(1, items, 2);
    other().items();
    match Size::Large(1) { // @Size.Large
        Small => {} // @Size.Small
        Size::Large(_) => {} // @Size.Large
    }
}
",
    );
}

#[test]
fn an_attribute_is_used_through_heirs_and_unknown_receivers() {
    check(
        "//- shop.py
class Cart:
    def __init__(self):
        self.items = []
class Gift(Cart):
    def wrap(self):
        return self.items # @Cart.items @Gift.items
class Order:
    def __init__(self, items):
        self.items = list(items)
def f(cart: Cart, order: Order, anything):
    cart.items # @Cart.items @Gift.items
    order.items # @Order.items
    anything.items # @Cart.items? @Gift.items? @Order.items?
",
    );
}

#[test]
fn a_property_that_a_constructor_or_a_macro_declares_is_a_target() {
    check("//- a.kt\ndata class Cart(val line: Int)\nfun f(cart: Cart) = cart.line // @Cart.line\n");
    check("//- a.cs\nrecord Item(string Name);\nclass U { string F(Item item) => item.Name; } // @Item.Name\n");
    check("//- a.rb\nclass Cart\n  attr_reader :total\nend\nCart.new.total # @Cart.total\n");
    check("//- a.java\nenum Size { SMALL }\nclass U { Size size = Size.SMALL; } // @Size.SMALL\n");
}

#[test]
fn a_field_is_listed_with_its_own_line_and_read_suggests_its_type() {
    let tree = Tree::new("//- a.go\npackage a\ntype Cart struct {\n\tTitle string\n}\n//- a.yml\nTitle: x\n");
    assert!(tree.stdout(&["uses", "Title"]).contains("Defined at a.go:3 Cart.Title\n"));
    assert!(tree.run(&["read", "Cart.Title"]).stderr.contains("did you mean Cart?"));
}

#[test]
fn a_field_or_a_constant_of_c_is_found_in_the_text() {
    check(
        "//- a.c
enum mode { MODE_FAST, MODE_SLOW };
struct cart { int items; };
int count(struct cart *cart, int items) {
    struct cart other = { .items = 1 }; // @cart.items?
    print(items);
    return cart->items + MODE_FAST; // @cart.items? @MODE_FAST?
}
",
    );
}

#[test]
fn a_prop_is_used_by_attributes_and_by_what_implements_it() {
    check(
        "//- a.tsx
interface Props { onDone: () => void }
const grid = <Grid onDone={run} /> // @Props.onDone?
class Handler implements Props {
  onDone() {} // @Props.onDone?
}
class Other { onDone() {} }
",
    );
}

#[test]
fn a_name_alone_means_its_fields_and_its_definitions() {
    check(
        "//- a.py
class Loader:
    def collect(self): ...
class Editor:
    def __init__(self):
        self.collect, self.other = 1, 2
def run(loader: Loader, editor: Editor):
    loader.collect() # @collect @Loader.collect
    editor.collect # @collect
",
    );
}
