// swift-tools-version:5.9
import Foundation

public typealias Titles = [String]

public protocol Catalogue {
    func count() -> Int
}

/// Books in the order that they were added.
/// A full shelf takes no more.
@MainActor
public final class Shelf {
    private var titles: Titles = [
        "Index",
    ]

    var isEmpty: Bool {
        titles.isEmpty
    }

    public init(first: String) {
        // print(titles.count)
        titles.append(first) // swiftlint:disable:this all
    }

    private func sort() {
        titles.sort() // By title.
    }
}

extension Shelf: Catalogue {
    public func count() -> Int {
        return min(titles.count, 40)
    }
}

private extension Shelf {
    func clear() {
        titles.removeAll(keepingCapacity: true)
    }
}

enum State {
    case open, closed
}
