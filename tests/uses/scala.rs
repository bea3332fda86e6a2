use super::{check, relatives};

const MODELS: &str = "//- Models.scala
package shop
package models
trait Saver {
  def save(): Unit
}
case class Cart(total: Int) extends Saver {
  def save(): Unit = ()
}
object Cart {
  def empty: Cart = Cart(total = 0) // @Cart.total
}
class Draft(val cart: Cart):
  def save(): Unit = ()
";

#[test]
fn receivers_have_their_declared_types() {
    check(&format!(
        r#"{MODELS}//- Store.scala
package shop
import org.library._
import models.{{Cart, Draft => Sketch, Saver}}
class Store[T <: Sketch](kept: Cart) {{
  lazy val lazily = new Sketch(kept)
  def load = Cart.empty
  def run(bounded: T, saver: Saver, foreign: Foreign, any: Any, carts: List[Cart]): Unit = {{
    kept.save() // @Cart.save
    lazily.save() // @Draft.save
    lazily.cart.save() // @Cart.save
    bounded.save() // @Draft.save
    saver.save() // @Cart.save~
    load.save() // @Cart.save
    Cart(1).save() // @Cart.save
    foreign.save()
    Library.save()
    unknown().save() // @Cart.save? @Draft.save?
    for (each <- carts) each.save() // @Cart.save
    carts.filter(_.total > 0).foreach(cart => cart.save()) // @Cart.save @Cart.total
    carts.foreach {{ _.save() }} // @Cart.save
    carts.collect {{ case cart if ready => cart.save() }} // @Cart.save
    carts(0).save() // @Cart.save
    any match {{ case draft: Sketch => draft.save() }} // @Draft.save
    println(s"${{kept.copy(total = 1)}}") // @Cart.total
  }}
}}
"#
    ));
}

#[test]
fn objects_and_packages_are_imported_wherever_they_are_in_scope() {
    check(
        "//- package.scala
package shop
package object prices {
  def tax(a: Int): Int = a
}
//- Tools.scala
package shop
object Old { def round(a: Int): Int = a }
object Fresh {
  import Old._
  def ceil(a: Int): Int = round(a) // @Old.round
}
object Exact { def round(a: Int): Int = a }
//- Use.scala
package shop
class Use extends org.library.Base {
  import Fresh._, Exact._
  import prices.tax // @tax
  def run = round(1) // @Exact.round
  def more = tax(ceil(1)) // @tax @Fresh.ceil
}
class Hiding {
  import Old.{round => _, _}
  import Exact._
  def run = round(1) // @Exact.round
}
",
    );
}

#[test]
fn a_field_with_the_name_of_a_package_hides_it_only_inside_its_class() {
    check(&format!(
        "{MODELS}//- Shelf.scala
package shop
import models.Cart
case class Shelf(models: Cart) {{
  def keep = models.save() // @Cart.save @Draft.save!
}}
object Outer {{
  object models {{ def save(): Unit = () }}
  import models._
  def keep = save() // @Outer.models.save
}}
"
    ));
}

#[test]
fn the_type_arguments_of_a_method_without_parameters_are_not_those_of_its_result() {
    check(
        "//- a.scala
class Slot[A] { def fill(value: A): Unit = () }
class Task[A] { def each(action: A => Unit): Unit = () }
object Task {
  def slot[A]: Task[Slot[A]] = ???
  def run = Task.slot[Int].each(slot => slot.fill(1)) // @Slot.fill
}
",
    );
}

#[test]
fn extensions_self_types_and_infix_calls_find_their_methods() {
    check(
        "//- a.scala
trait Users { def find(id: Int): Int = id }
trait Orders { def plus(id: Int): Int = id }
trait Pages {
  self: Users & Orders =>
  def show = find(1) // @Users.find
  def sum(orders: Orders) = orders plus 1 // @Orders.plus
}
object Syntax {
  implicit class Loud(text: String) { def shout: String = text }
  extension (text: String) def whisper: String = text
  def both(text: String) = text.shout + text.whisper // @shout @whisper
}
object Token { def apply(text: String): Users = ??? }
val user = Token(\"a\").find(1) // @Token.apply @Users.find
",
    );
}

#[test]
fn scala_and_java_share_packages() {
    let fixture = "//- Sized.java
package p;
public interface Sized { void grow(int by); }
//- Tree.scala
package p
class Tree extends Sized { def grow(by: Int): Unit = () }
object Make { def make = new Sized { def grow(by: Int): Unit = () } }
";
    assert_eq!(relatives(fixture, "Sized.grow").0, ["Tree.grow", "Make.make.grow"]);
}

#[test]
fn a_value_may_be_used_as_a_pattern() {
    check(
        "//- Links.scala
object Links {
  private val Address = \"(.+)/(.+)\".r
  def user(text: String) = text match {
    case Address(name, _) => name // @Links.Address?
  }
}
",
    );
}
