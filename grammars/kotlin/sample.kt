package library

import java.io.File
import kotlin.math.*

typealias Titles = List<String>

private val orders = listOf(
  "title",
  "author",
)

/** Books in the order that they were added. */
@Suppress("unused")
class Shelf(private val limit: Int) : Catalogue {
  private val titles = mutableListOf<String>()

  constructor() : this(40) {
    titles.add(orders.first())
  }

  override fun count(): Int = min(titles.size, limit) // Never more.

  private fun sort() {
    // println(titles.size)
    titles.sort() // ktlint-disable
  }

  companion object {
    fun load(file: File): Shelf {
      return Shelf(file.readLines().size)
    }
  }
}

interface Catalogue {
  fun count(): Int
}

fun Shelf.isEmpty(): Boolean {
  return count() == 0 && orders.isNotEmpty()
}
