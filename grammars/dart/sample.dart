// @dart=3.0
library shelves;

import 'dart:math' as math;
import 'package:library/catalogue.dart' show Catalogue;

export 'titles.dart' hide sortKey;

part 'shelf_index.dart';

typedef Titles = List<String>;

const _orders = [
  'title',
  'author',
];

/// Books in the order that they were added.
///
/// A shelf never grows.
@immutable
class Shelf<T> extends Furniture with Sorted implements Catalogue {
  final int limit;
  final Titles _titles = [];

  Shelf(this.limit) : super(legs: 0);

  factory Shelf.standard() {
    return Shelf(40).._titles.add(_orders.first);
  }

  @override
  int get count => math.min(_titles.length, limit); // Never more.

  Future<void> _sort() async {
    // print(_titles.length);
    _titles.sort(); // ignore: avoid_dynamic_calls
  }

  bool operator <(Shelf other) => count < other.count;
}

mixin Sorted on Furniture {
  void shuffle();
}

enum Binding { paper, cloth }

extension ShelfChecks on Shelf {
  bool get isEmpty {
    return count == 0 && _orders.isNotEmpty;
  }
}

void main() {
  test('starts empty', () {
    expect(Shelf.standard().isEmpty, isTrue);
  });
}
