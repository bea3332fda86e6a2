use super::{check, relatives};

const MODELS: &str = "//- pubspec.yaml
name: shop
//- lib/models.dart
abstract class Saver {
  void save();
}
class Cart implements Saver {
  final int total;
  Cart({required this.total}); // @Cart.total
  factory Cart.empty() => Cart(total: 0); // @Cart.total
  void save() {}
}
class Draft {
  Cart get cart => Cart.empty(); // @Cart.empty
  void save() {}
}
";

#[test]
fn receivers_have_their_declared_types() {
    check(&format!(
        r#"{MODELS}//- lib/store.dart
import 'package:flutter/widgets.dart';
import 'package:shop/models.dart';
class Store<T extends Draft> {{
  final Cart? given;
  late final draft = Draft();
  Future<Cart> load() async => Cart.empty(); // @Cart.empty
  Future<void> run(T bounded, Saver saver, Widget foreign, Object any, {{required List<Cart> carts}}) async {{
    given?.save(); // @Cart.save
    this.given!.save(); // @Cart.save
    draft.save(); // @Draft.save
    draft.cart.save(); // @Cart.save
    bounded.save(); // @Draft.save
    saver.save(); // @Cart.save~
    (await load()).save(); // @Cart.save
    foreign.save();
    Navigator.save();
    Form(total: 1).save();
    unknown().save(); // @Cart.save? @Draft.save?
    for (final each in carts) each.save(); // @Cart.save
    carts.where((cart) => true).forEach((cart) => cart.save()); // @Cart.save
    carts[0].save(); // @Cart.save
    if (any is Draft) any.save(); // @Draft.save
    Draft()
      ..cart.save() // @Cart.save
      ..save(); // @Draft.save
    print('${{given.total}} items'); // @Cart.total
    final given = Draft();
    given.save(); // @Draft.save
  }}
}}
"#
    ));
}

#[test]
fn a_library_passes_on_what_it_exports_and_not_what_it_imports() {
    check(
        "//- old.dart
void price() {}
void tax() {}
//- new.dart
void price() {}
void tax() {}
//- user.dart
import 'old.dart';
//- barrel.dart
export 'new.dart';
//- main.dart
import 'user.dart';
import 'old.dart' hide price; // @new.dart::price
import 'barrel.dart' show price; // @new.dart::price
import 'new.dart' as fresh;
void main() {
  price(); // @new.dart::price @old.dart::price!
  tax(); // @old.dart::tax
  fresh.tax(); // @new.dart::tax
}
//- other.dart
import 'user.dart';
import 'barrel.dart';
void other() => tax(); // @new.dart::tax
",
    );
}

#[test]
fn parts_share_private_names_and_the_imports_of_their_library() {
    check(
        "//- log.dart
void log() {}
void _check() {}
//- shop.dart
library shop;
import 'log.dart';
part 'cart.dart';
part 'order.dart';
void open() => _check(); // @cart.dart::_check
//- cart.dart
part of 'shop.dart';
void _check() => log(); // @log.dart::log @log.dart::_check!
//- order.dart
part of shop;
void order() {
  _check(); // @cart.dart::_check
  log(); // @log.dart::log
}
",
    );
}

#[test]
fn a_conditional_import_may_mean_each_of_its_libraries() {
    check(
        "//- stub.dart
void connect() {}
//- native.dart
void connect() {}
//- unrelated.dart
void connect() {}
//- client.dart
import 'stub.dart' if (dart.library.io) 'native.dart';
void start() => connect(); // @stub.dart::connect @native.dart::connect? @unrelated.dart::connect!
",
    );
}

#[test]
fn extensions_and_mixins_add_members() {
    let fixture = "//- a.dart
mixin Logged {
  void log() {}
}
class Cart with Logged {}
class Loud extends Cart {
  void log() => super.log(); // @Logged.log
}
extension Shouting on String {
  String get shout => this;
}
extension on Cart {
  void tidy() => log(); // @Logged.log
}
void use(Cart cart) {
  cart.tidy(); // @tidy
  'a'.shout; // @shout
}
";
    check(fixture);
    assert_eq!(relatives(fixture, "Logged.log").0, ["Loud.log"]);
}
