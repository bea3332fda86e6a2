package library;

import java.util.ArrayList;
import java.util.List;

/**
 * Books in the order that they were added.
 *
 * @param <T> the kind of book
 */
@Deprecated
public class Shelf<T> implements Catalogue {
  private static final int[] SIZES = {
    20, 40,
  };
  private final List<T> books = new ArrayList<>();

  public Shelf(T first) {
    this.books.add(first);
  }

  @Override
  public int count() {
    // System.out.println(books);
    return books.size(); // NOPMD
  }

  private void sort() {
    books.sort(new Order() {
      public int compare(T a, T b) {
        return 0; // All are equal.
      }
    });
  }

  enum State {
    OPEN,
    CLOSED
  }

  record Loan(String title, int days) {}
}

interface Catalogue {
  int count();
}
