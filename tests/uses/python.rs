use super::{check, relatives};

const MODELS: &str = "//- models.py
class Model:
    def save(self): ...
class Cart(Model):
    def save(self): ...
    def __enter__(self): return self
class Draft:
    def save(self): ...
";

#[test]
fn receivers_have_the_types_of_their_annotations_and_values() {
    check(&format!(
        "{MODELS}//- shop.py
import os
import typing as t
from typing import Optional, Iterator
from models import Cart, Draft, Model
Maker = t.Callable[[], 'Cart']
def make(): return Cart()
def call(maker: Maker): maker().save()  # @Cart.save
async def fetch() -> 'Optional[Cart]': ...
async def run(cart: Cart, quoted: 'Cart | None', carts: list[Cart], by_id: t.Dict[int, Cart], model: Model, draft: Draft, other):
    cart.save()  # @Cart.save
    quoted.save()  # @Cart.save
    model.save()  # @Cart.save~
    draft.save()
    other.save()  # @Cart.save?
    make().save()  # @Cart.save
    (await fetch()).save()  # @Cart.save
    carts[0].save()  # @Cart.save
    [each.save() for each in carts]  # @Cart.save
    for key, value in by_id.items():
        value.save()  # @Cart.save
    for number, item in enumerate(sorted(carts)):
        item.save()  # @Cart.save
    with Cart() as opened:
        opened.save()  # @Cart.save
    if isinstance(other, Draft):
        other.save()
    print(f'{{cart.save()}}', 'cart.save()')  # @Cart.save
    callback = cart.save  # @Cart.save
    'text'.save()
    os.path.save()
"
    ));
}

#[test]
fn a_variable_has_the_types_of_the_assignments_that_reach_it() {
    check(&format!(
        "{MODELS}//- shop.py
from models import Cart, Draft
def run(flag):
    item = Cart()
    item.save()  # @Cart.save
    item = Draft()
    item.save()  # @Draft.save
    if flag:
        item = Cart()
    item.save()  # @Cart.save @Draft.save
    nothing = None
    nothing.save()  # @Cart.save? @Draft.save?
"
    ));
}

#[test]
fn fields_properties_and_generics_are_followed() {
    check(&format!(
        "{MODELS}//- shop.py
from typing import Generic, Self, TypeVar
from models import Cart, Draft
T = TypeVar('T')
class Box(Generic[T]):
    def get(self) -> T: ...
    def checked(self) -> Self: ...
class CartBox(Box[Cart]): ...
def first(items: list[T]) -> T: ...
class Shop:
    draft: Draft
    def __init__(self, cart: Cart):
        self.cart = cart
        self.late = None
    def open(self):
        self.late = Cart()
    @property
    def current(self) -> Cart: ...
    def run(self, box: CartBox, drafts: Box[Draft]):
        self.cart.save()  # @Cart.save
        self.late.save()  # @Cart.save
        self.current.save()  # @Cart.save
        self.draft.save()
        box.checked().get().save()  # @Cart.save
        drafts.get().save()
        first([self.cart]).save()  # @Cart.save
"
    ));
}

#[test]
fn scopes_decide_what_a_bare_name_means() {
    check(
        "//- m.py
def total(): ...
//- n.py
from m import total  # @m.total
from m import total as summed  # @m.total
import m
def hidden(total):
    return total + 1
def assigned_later():
    print(total)
    total = 1
def default(total=total): ...  # @m.total
@total  # @m.total
def aliased():
    f(total=1)
    summed()  # @m.total
    return m.total  # @m.total
class A:
    def total(self): ...
    again = total
    def run(self):
        return total()  # @m.total
def lazy():
    from os import total
    total()
",
    );
}

#[test]
fn super_and_self_follow_the_order_of_resolution() {
    let fixture = "//- a.py
class Base:
    def run(self): ...
class Left(Base): ...
class Right(Base):
    def run(self):
        super().run()  # @Base.run
class Both(Left, Right):
    def go(self):
        self.run()  # @Right.run
";
    check(fixture);
    assert_eq!(relatives(fixture, "Base.run"), (vec!["Right.run".to_owned()], vec![]));
    assert_eq!(relatives(fixture, "Right.run"), (vec![], vec!["Base.run".to_owned()]));
}

#[test]
fn a_constructor_and_a_field_are_used_by_calls_of_the_class() {
    check(
        "//- a.py
class Cart:
    size: int
    def __init__(self, size): ...
def make(cart: Cart):
    return Cart(  # @Cart.__init__
        size=1)  # @Cart.size
",
    );
}

#[test]
fn cycles_and_long_chains_end() {
    let chain = ".next()".repeat(3000);
    let doubling = "    a = (a, a)\n".repeat(200);
    check(&format!(
        "//- a.py
class A(B):
    def next(self) -> 'A': ...
    def end(self): ...
class B(A): ...
def again(): return again()
def run(a):
    A(){chain}\\
        .end()  # @A.end
    again().end()  # @A.end?
{doubling}    a[0].end()
"
    ));
}

#[test]
fn a_test_uses_the_fixtures_that_its_parameters_name() {
    check(
        "//- tests/conftest.py
import pytest
@pytest.fixture
def token(): return 1
//- tests/test_a.py
def test_a(token): ... # @conftest.py::token?
//- app.py
def send(token): ...
",
    );
}

#[test]
fn a_setting_of_django_may_be_the_projects_variable() {
    check(
        "//- shop/settings.py
PAGE_SIZE = 10
//- shop/views.py
from django.conf import settings
import resource
size = settings.PAGE_SIZE  # @PAGE_SIZE?
other = resource.PAGE_SIZE  # @PAGE_SIZE!
",
    );
}
