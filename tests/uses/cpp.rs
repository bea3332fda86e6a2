use super::{check, relatives};

const MODELS: &str = "//- include/models.hpp
struct Saver { virtual void save() = 0; };
class Cart : public Saver {
 public:
  void save() override;
  void reset(int times = 1);
  static Cart *find(int id);
};
class Draft { public: void save() {} Cart &cart(); };
//- src/models.cpp
#include \"models.hpp\"
void Cart::save() {}
void Cart::reset(int times) {}
";

#[test]
fn receivers_have_their_declared_or_constructed_types() {
    check(&format!(
        "{MODELS}//- src/shop.cpp
#include \"models.hpp\"
typedef std::vector<Cart *> Carts;
using DraftPointer = std::shared_ptr<Draft>;
void run(Cart &cart, const Draft *draft, Saver *saver, Carts carts, DraftPointer shared, QWidget *widget) {{
  cart.save(); // @Cart.save
  draft->save(); // @Draft.save
  (*draft).save(); // @Draft.save
  saver->save(); // @Cart.save~
  shared->cart().save(); // @Cart.save
  Cart::find(1)->save(); // @Cart.save
  widget->save();
  auto made = new Draft();
  made->save(); // @Draft.save
  auto value = Draft();
  value.save(); // @Draft.save
  Draft built(cart);
  built.save(); // @Draft.save
  for (auto *each : carts) each->save(); // @Cart.save
  carts[0]->save(); // @Cart.save
  static_cast<Cart *>(saver)->save(); // @Cart.save
  std::map<int, Draft> drafts;
  drafts.find(1)->second.save(); // @Draft.save
  for (auto &[id, each] : drafts) each.save(); // @Draft.save
  {{ Draft cart; cart.save(); }} // @Draft.save
  auto method = &Cart::save; // @Cart.save
  unknown()->save(); // @Cart.save? @Draft.save?
}}
"
    ));
}

#[test]
fn an_arrow_leads_past_a_smart_pointer() {
    check(&format!(
        "{MODELS}//- src/shop.cpp
#include \"models.hpp\"
template <class T> class Handle {{ public: T *operator->(); void reset(); }};
void run(std::optional<Cart> maybe, Handle<Cart> handle, Foreign<Cart> foreign) {{
  auto cart = std::make_unique<Cart>();
  cart->reset(); // @Cart.reset
  cart.reset();
  maybe->reset(2); // @Cart.reset
  maybe.reset();
  handle->reset(); // @Cart.reset
  handle.reset(); // @Handle.reset
  foreign->reset(); // @Cart.reset? @Handle.reset?
}}
template <class Cart> void each(Cart item) {{ item.reset(); }} // @Cart.reset? @Handle.reset?
"
    ));
}

#[test]
fn methods_out_of_line_see_fields_and_inherited_members() {
    check(&format!(
        "{MODELS}//- src/shop.hpp
class Draft;
class Shop : public Cart {{ void close(); void save() override; Draft *draft_; }};
//- src/shop.cpp
#include \"models.hpp\"
#include \"shop.hpp\"
void Shop::close() {{
  draft_->save(); // @Draft.save
  this->draft_->save(); // @Draft.save
  reset(); // @Cart.reset
  save(); // @Shop.save
  Cart::save(); // @Cart.save
}}
"
    ));
}

#[test]
fn a_body_has_the_uses_of_its_declaration() {
    check(
        "//- cart.hpp
class Cart { public: void add(int count = 1); }; // @cart.cpp::Cart.add
//- cart.cpp
#include \"cart.hpp\"
void Cart::add(int count) {} // @cart.hpp::Cart.add
void fill(Cart cart) { cart.add(); } // @cart.cpp::Cart.add @cart.hpp::Cart.add
",
    );
}

#[test]
fn virtual_methods_have_their_overrides() {
    assert_eq!(relatives(MODELS, "Saver.save").0, ["Cart.save", "Cart.save"]);
    assert_eq!(relatives(MODELS, "Cart::save").1, ["Saver.save"]);
}

#[test]
fn namespaces_tell_namesakes_apart() {
    check(
        "//- disk.hpp
namespace disk { inline void load() {} struct File { void close() {} }; }
//- net.hpp
namespace net { inline void load() {} struct File { void close() {} }; }
//- main.cpp
#include \"disk.hpp\"
#include \"net.hpp\"
namespace net {
void fetch(File file) {
  load(); // @net.load
  file.close(); // @net.File.close
}
}
void run(disk::File file) {
  disk::load(); // @disk.load
  net::load(); // @net.load
  file.close(); // @disk.File.close
}
",
    );
}

#[test]
fn a_header_with_macros_and_the_extension_of_c_has_its_types() {
    check(
        "//- chat.h
class Buffer { public: void clear() {} };
class CoreExport Channel final
    : public Outside {
 public:
  void drop() DEPRECATED_FOR(\"leave()\") { leave(); } // @Channel.leave
  void leave() { buffer_.clear(); } // @Buffer.clear
  Buffer buffer_;
};
//- chat.cpp
#include \"chat.h\"
void part(Channel *channel) {
  emit channel->leave(); // @Channel.leave
  channel->buffer_.clear(); // @Buffer.clear
}
",
    );
}

/// Each specialization is one of its own ancestors' alternatives, so a search that followed them all would never end.
#[test]
fn specializations_that_inherit_from_their_template_do_not_multiply() {
    let mut fixture = String::from("//- writer.h\ntemplate <typename T> struct Writer;\n");
    for number in 0..40 {
        fixture += &format!("struct Item{number} {{}};\n");
        fixture +=
            &format!("template <> struct Writer<Item{number}> : Writer<int> {{ void write() {{ finish(); }} }};\n");
    }
    fixture += "struct Page { void flush() {} };\n";
    fixture += "void save(Writer<Item1> writer) { writer.flush(); } // @Page.flush?\n";
    check(&fixture);
}

#[test]
fn a_constructor_outside_its_class_does_not_hide_the_class() {
    check(
        "//- info.h
namespace t { class Info { public: Info(); void go(); }; }
//- info.cc
#include \"info.h\"
namespace t {
Info::Info() {}
void run(Info* info) { info->go(); } // @Info::go
}
",
    );
}

#[test]
fn a_body_belongs_to_the_class_of_the_scope_that_it_names() {
    check(
        "//- profile.h
namespace Private { class Profile { public: int name() const; }; }
class Profile { public: int name() const; int size() const; };
//- hidden.cpp
#include \"profile.h\"
int Private::Profile::name() const { return 1; } // @Private.Profile.name
int hidden(Private::Profile *profile) { return profile->name(); } // @Private.Profile.name
//- open.cpp
#include \"profile.h\"
int Profile::name() const { return 2; }
int open(Profile *profile) { return profile->name(); }
",
    );
}

#[test]
fn an_inner_class_that_is_defined_outside_is_used_by_its_methods() {
    check(
        "//- dialog.cpp
class Dialog : public QDialog { class Adaptor; }; // @Adaptor
class Dialog::Adaptor { public: int size() const; };
int Dialog::Adaptor::size() const { return 1; } // @Adaptor?
",
    );
}

#[test]
fn a_variable_is_one_with_the_definition_that_gives_it_storage() {
    check(
        "//- a.h
extern int total; // @a.cpp::total
class Cart { public: static const int Key; }; // @a.cpp::Cart.Key
class Order { public: static const int Key; };
//- a.cpp
#include \"a.h\"
int total = 1; // @a.h::total
const int Cart::Key = 2; // @a.h::Cart.Key? @Order.Key!
//- b.cpp
#include \"a.h\"
int sum() { return total; } // @a.h::total @a.cpp::total
int key() { return Cart::Key; } // @a.h::Cart.Key @a.cpp::Cart.Key
//- other/main.cpp
int total = 5;
",
    );
}

#[test]
fn a_base_that_is_initialized_with_braces_may_be_used() {
    check(
        "//- a.cpp
class Base { public: int size; };
struct Heir : Base { Heir(); }; // @Base
Heir::Heir() : Base {1} {} // @Base?
",
    );
}
