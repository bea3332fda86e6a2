use super::{check, relatives};

const MODELS: &str = "//- Cargo.toml
[package]
name = \"shop\"
edition = \"2021\"
//- src/lib.rs
mod models;
mod shop;
mod storage;
//- src/models.rs
pub struct Cart { pub len: usize }
pub struct Draft;
pub trait Store { fn save(&self); fn twice(&self) {} }
impl Cart {
    pub fn new() -> Self { Self { len: 0 } }
    pub fn len(&self) -> usize { self.len }
}
impl Draft { pub fn save(&self) {} }
//- src/storage.rs
use crate::models::{Cart, Store};
impl Store for Cart { fn save(&self) {} }
";

#[test]
fn receivers_are_followed_through_wrappers_patterns_and_closures() {
    check(&format!(
        "{MODELS}//- src/shop.rs
use std::collections::HashMap;
use std::sync::{{Arc, Mutex}};
use crate::models::*;
enum Item {{ Full(Cart), Named {{ draft: Draft }} }}
struct Wrapper(Cart);
fn load() -> Result<Option<Box<Cart>>, String> {{ todo!() }}
fn run(shared: Arc<Mutex<Cart>>, by_id: &HashMap<u8, Vec<Cart>>, list: &[Cart], item: Item, wrapper: Wrapper) -> Result<(), String> {{
    Cart::new().len(); // @Cart.len
    Cart::new().len;
    shared.lock().unwrap().len(); // @Cart.len
    by_id.len();
    by_id[&1].len();
    by_id[&1][0].len(); // @Cart.len
    wrapper.0.len(); // @Cart.len
    if let Some(shared) = load()? {{
        shared.len(); // @Cart.len
    }} else {{
        shared.lock().unwrap().save(); // @Cart.save
    }}
    for (_, carts) in by_id {{
        carts.iter().filter(|cart| cart.len() > 0); // @Cart.len
        carts.iter().map(Cart::len); // @Cart.len
    }}
    match item {{
        Item::Full(cart) => cart.save(), // @Cart.save
        Item::Named {{ draft }} => draft.save(), // @Draft.save
    }}
    assert_eq!(wrapper.0.len(), 0); // @Cart.len
    assert_eq!(list[0].len(), 0); // @Cart.len
    assert_eq!(Cart::new().len(), 0); // @Cart.len
    assert_eq!(load()?.unwrap().len(), 0); // @Cart.len?
    std::env::args().len();
    unknown!().len(); // @Cart.len?
    Ok(())
}}
"
    ));
}

#[test]
fn traits_give_methods_from_any_file() {
    let fixture = format!(
        "{MODELS}//- src/shop.rs
use crate::models::{{Cart, Draft, Store}};
trait Shout {{ fn shout(&self) -> Draft; }}
impl Shout for str {{ fn shout(&self) -> Draft {{ Draft }} }}
fn run<S, T>(cart: &Cart, bounded: S, later: T, object: &dyn Store) where S: Store, T: Send + Store {{
    cart.save(); // @Cart.save
    cart.twice(); // @Store.twice
    bounded.save(); // @Cart.save~
    later.save(); // @Cart.save~
    object.save(); // @Cart.save~
    \"a\".shout().save(); // @Draft.save
}}
"
    );
    check(&fixture);
    assert_eq!(relatives(&fixture, "Store.save").0, ["Cart.save"]);
    assert_eq!(relatives(&fixture, "Draft.save").1, [""; 0]);
}

#[test]
fn a_variable_hides_a_function_and_not_a_module_or_a_macro() {
    check(
        "//- Cargo.toml
[package]
name = \"shop\"
//- src/lib.rs
mod text { pub fn format() {} }
fn format() {}
fn run(text: &str) {
    text::format(); // @text.format
    format!(\"{text}\");
    let format = format(); // @lib.rs::format
    format
}
enum Size { Large }
fn with_glob() { use Size::*; self::format() } // @lib.rs::format
mod tests {
    fn run() { super::format() } // @lib.rs::format
}
",
    );
}

#[test]
fn a_types_own_method_goes_before_that_of_a_trait() {
    check(
        "//- Cargo.toml
[package]
name = \"shop\"
//- src/lib.rs
mod cart;
use cart::Cart;
use outside::Coupon;
trait Priced {
    fn total(&self) -> u32;
}
impl Priced for Cart {
    fn total(&self) -> u32 {
        self.total() // @cart.rs::Cart.total @lib.rs::Cart.total!
    }
}
impl Priced for Coupon {
    fn total(&self) -> u32 {
        self.total() // @Coupon.total?
    }
}
//- src/cart.rs
pub struct Cart;
impl Cart {
    pub fn total(&self) -> u32 { 0 }
}
",
    );
}

#[test]
fn a_method_that_a_macro_defines_may_implement_any_of_its_name() {
    check(
        "//- lib.rs
trait Priced {
    fn total(&self) -> u32;
}
macro_rules! free {
    () => {
        // As if it were `fn total`.
        fn total(&self) -> u32 { 0 } // @Priced.total?
    };
}
",
    );
}

#[test]
fn a_macro_names_its_crate_and_may_stand_inside_another() {
    check(
        "//- src/lib.rs
pub fn helper() {}
documented! {
    macro_rules! select { () => { $crate::helper() } } // @helper
}
fn run() { select!(); } // @crate::select
",
    );
}

#[test]
fn a_librarys_wrapper_may_lead_to_what_it_wraps() {
    check(
        "//- src/lib.rs
use std::sync::Arc;
pub struct Hub { pub level: u8 }
impl Hub { pub fn ping(&self) {} pub fn len(&self) -> usize { 0 } }
pub type Notify<'a> = &'a rocket::State<Arc<Hub>>;
fn by_alias(hub: Notify<'_>) { hub.ping(); } // @Hub.ping?
fn by_name(hub: actix_web::web::Data<Hub>) { hub.ping(); } // @Hub.ping?
fn of_field(hub: axum::State<Hub>) -> u8 { hub.level } // @Hub.level?
fn of_another(name: axum::State<String>) { name.ping(); }
fn of_a_list(hubs: Vec<Hub>) { hubs.len(); } // @Hub.len!
",
    );
}

#[test]
fn each_item_of_an_import_has_its_own_line() {
    check(
        "//- Cargo.toml
[package]
name = \"site\"
//- src/admin.rs
pub fn routes() {}
//- src/web.rs
pub fn routes() {}
//- src/lib.rs
mod admin;
mod web;
pub use crate::{
    admin::routes as admin_routes, // @src/admin.rs::routes
    web::{routes as web_routes}, // @src/web.rs::routes
};
",
    );
}
