//! The edges of Java, Kotlin, Scala, C#, PHP, Ruby and Swift.

use super::check_edges;

#[test]
fn java_follows_imports_its_own_package_and_full_names() {
    check_edges(
        "
//- Main.java
package app;
import java.util.List;
import shop.Cart.Item;
import shop.tax.*;
import static shop.Money.round;
class Main { List<Item> items; Rate rate; Peer peer; shop.Full full; Entry entry; class Entry {} }
//- Entry.java
package app; class Entry {}
//- List.java
package app; class List {}
//- Peer.java
package app; class Peer {}
//- shop/Cart.java
package shop; public class Cart { public class Item {} }
//- shop/Full.java
package shop; public class Full { Peer stranger; }
//- shop/Money.java
package shop; public class Money { public static int round() { return 0; } }
//- shop/Rate.java
package shop.tax; public class Rate {}
//- shop/Unused.java
package shop.tax; public class Unused {}
",
        "Main.java ~> Peer.java
        Main.java -> shop/Cart.java
        Main.java ~> shop/Full.java
        Main.java -> shop/Money.java
        Main.java -> shop/Rate.java",
    );
}

#[test]
fn of_two_copies_of_a_class_the_nearer_is_meant() {
    check_edges(
        "
//- a/Cart.java
package shop; class Cart {}
//- b/Cart.java
package shop; class Cart {}
//- b/Main.java
package shop; class Main { Cart cart; }
//- c/Main.java
package shop; class Other { Cart cart; }
",
        "b/Main.java ~> b/Cart.java",
    );
}

#[test]
fn kotlin_shares_packages_with_java_and_imports_functions() {
    check_edges(
        "
//- Main.kt
package app
import shop.Cart as Basket
import shop.shout
fun main(total: Int) {
  Basket().name.shout().asTitle()
  helper(total)
}
//- Cart.java
package shop; public class Cart {}
//- Helpers.kt
package app
fun helper(n: Int) {}
//- Text.kt
package shop
fun String.shout() = this
//- Title.kt
package app
fun String.asTitle() = this
//- Total.kt
package app
val total = 1
",
        "Main.kt -> Cart.java
        Main.kt ~> Helpers.kt
        Main.kt -> Text.kt
        Main.kt ~> Title.kt",
    );
}

#[test]
fn csharp_sees_the_namespaces_that_it_uses_or_is_inside() {
    check_edges(
        "
//- Main.cs
using Shop.Tax;
using Till = Shop.Sales.Register;
namespace Shop.App;
class Main { public Rate Rate { get; } Cart cart; Log log; Stranger stranger; void F() { cart.AddTwice(); } }
//- Cart.cs
namespace Shop { public class Cart {} }
//- Extensions.cs
namespace Shop { static class Extensions { public static void AddTwice(this object cart) {} } }
//- Log.cs
namespace Tools; class Log {}
//- Rate.cs
namespace Shop { namespace Tax { class Rate {} } }
//- Register.cs
namespace Shop.Sales; class Register {} class Stranger {}
//- Usings.cs
global using Tools;
",
        "Main.cs ~> Cart.cs
        Main.cs ~> Extensions.cs
        Main.cs ~> Log.cs
        Main.cs -> Rate.cs
        Main.cs -> Register.cs",
    );
}

#[test]
fn php_follows_use_require_and_its_own_namespace() {
    check_edges(
        r"
//- app/Main.php
<?php
namespace App;
use Shop\{Cart, Tax\Rate as Percent};
require_once __DIR__ . '/../boot.php';
function main(Peer $peer) { new \Shop\Full; new \Exception; new Stranger; escape($peer); }
//- app/Exception.php
<?php namespace App; class Exception {}
//- app/Peer.php
<?php namespace App; class Peer {}
//- boot.php
<?php class Stranger {}
//- escape.php
<?php function escape($text) {}
//- shop/Cart.php
<?php namespace Shop; class Cart {}
//- shop/Full.php
<?php namespace Shop; class Full {}
//- shop/Rate.php
<?php namespace Shop\Tax { class Rate {} }
",
        "app/Main.php ~> app/Peer.php
        app/Main.php -> boot.php
        app/Main.php ~> escape.php
        app/Main.php -> shop/Cart.php
        app/Main.php ~> shop/Full.php
        app/Main.php -> shop/Rate.php",
    );
}

#[test]
fn ruby_follows_requires_and_constants() {
    check_edges(
        "
//- lib/shop.rb
require 'json'
require 'shop/cart'
require_relative 'shop/tax'
module Shop
  autoload :Till, 'shop/till'
end
//- lib/shop/cart.rb
require 'json'
module Shop
  class Cart
    def total = Tax::Rate.new(name)
  end
end
//- lib/shop/json.rb
module Shop
  def name = 1
end
//- lib/shop/rate.rb
class Shop::Tax::Rate; end
//- lib/shop/tax.rb
//- lib/shop/till.rb
",
        "lib/shop.rb -> lib/shop/cart.rb
        lib/shop.rb -> lib/shop/tax.rb
        lib/shop.rb -> lib/shop/till.rb
        lib/shop/cart.rb ~> lib/shop/rate.rb
        lib/shop/rate.rb ~> lib/shop.rb",
    );
}

#[test]
fn swift_sees_its_own_target_and_those_that_it_imports() {
    check_edges(
        r#"
//- Package.swift
let package = Package(targets: [
    .executableTarget(name: "App", dependencies: [.target(name: "Core")]),
    .target(name: "Core", path: "Library"),
    .target(name: "Other"),
])
//- Library/Cart.swift
public struct Cart {}
//- Sources/App/Peer.swift
class Peer {}
//- Sources/App/Secret.swift
private class Stranger {}
//- Sources/App/main.swift
import Core
let all = (Cart(), Peer(), Stranger())
//- Sources/Other/Stranger.swift
public class Stranger {}
"#,
        "Sources/App/main.swift -> Library/Cart.swift
        Sources/App/main.swift ~> Sources/App/Peer.swift",
    );
}

#[test]
fn a_name_that_many_files_define_links_to_none() {
    for (extension, definition, call) in [
        ("kt", "fun setUp() {}", "val x = setUp()"),
        ("php", "<?php function set_up() {}", "<?php set_up();"),
        ("rb", "class Helper; end", "Helper.new"),
        ("sh", "set_up() { :; }", "set_up"),
        ("swift", "func setUp() {}", "setUp()"),
    ] {
        let file = |name: &str, text: &str| format!("//- {name}.{extension}\n{text}\n");
        let once = file("a", definition) + &file("main", call);
        check_edges(&once, &format!("main.{extension} ~> a.{extension}"));
        check_edges(&(once + &file("b", definition)), "");
    }
}

#[test]
fn scala_chains_its_packages_and_imports_from_any_name_in_scope() {
    check_edges(
        "//- Base.java
package shop;
public class Base {}
//- Cart.scala
package shop.models
class Cart
//- Order.scala
package shop {
  package orders {
    class Order
  }
}
//- Store.scala
package shop
package store
import models.Cart, _root_.shop.orders
import orders._
class Store(cart: Cart, order: Order) extends Base
//- Stranger.scala
package shop.other
class Stranger extends Base
",
        "Store.scala ~> Base.java
         Store.scala -> Cart.scala
         Store.scala -> Order.scala",
    );
}
