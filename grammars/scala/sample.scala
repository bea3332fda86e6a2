//> using scala 3
package library
package shelves

import java.io.File
import scala.math.{min, max as larger, *}

type Titles = List[String]

private val orders = List(
  "title",
  "author",
)

/** Books in the order that they were added.
  *
  * A shelf never grows.
  */
@deprecated("Use a rack")
class Shelf(val limit: Int, depth: Int) extends Furniture with Catalogue {
  private var titles: Titles = Nil

  def this() = this(40, orders.length * 10)

  override def count: Int = min(titles.size, limit) // Never more.

  private def sort(): Unit = {
    // println(titles.size)
    titles = titles.sorted // scalafix:ok
  }
}

object Shelf:
  def load(file: File): Shelf =
    import scala.io.Source
    Shelf(Source.fromFile(file).size, 1)

  /** The usual one. */
  private[library] def standard: Shelf =
    val limit = 40
    Shelf(limit, larger(1, 2))
  end standard

  given Ordering[Shelf] = Ordering.by(_.count)
end Shelf

trait Catalogue:
  def count: Int

enum Binding:
  case Paper, Cloth
  case Leather(colour: String)

extension (shelf: Shelf)
  def isEmpty: Boolean = shelf.count == 0 && orders.nonEmpty
