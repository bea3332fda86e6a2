"""Compares codebale's import edges with grimp's. A tree holds its packages at its top or in `src`."""

import sys
from pathlib import Path

import common
import grimp

GOAL = 0.98


def reference(tree: Path) -> tuple[set[str], set[tuple[str, str]]]:
    """The files that grimp takes for modules, and its edges between them."""
    top = tree / "src" if (tree / "src").is_dir() else tree
    packages = sorted(path.parent.name for path in top.glob("*/__init__.py"))
    sys.path.insert(0, str(top.resolve()))
    graph = grimp.build_graph(*packages, cache_dir=None)
    sys.path.pop(0)

    files = {}
    for module in graph.modules:
        stem = top.joinpath(*module.split("."))
        for path in (stem.with_suffix(".py"), stem / "__init__.py"):
            if path.is_file():
                files[module] = path.relative_to(tree).as_posix()
    pairs = ((source, target) for source in files for target in graph.find_modules_directly_imported_by(source))
    return set(files.values()), {(files[a], files[b]) for a, b in pairs if a != b and b in files}


def main() -> None:
    options = common.parser(__doc__)
    options.add_argument("--verbose", action="store_true", help="list the edges that differ")
    args = options.parse_args()

    lowest = 1.0
    for tree in args.trees:
        files, expected = reference(tree)
        found = {edge for edge in common.import_edges(args.codebale, tree) if files.issuperset(edge)}
        precision, recall = (len(found & expected) / max(1, len(edges)) for edges in (found, expected))
        print(f"{tree}: {len(expected)} edges, precision {precision:.2%}, recall {recall:.2%}")
        if args.verbose:
            for source, target in sorted(found ^ expected):
                print("  extra" if (source, target) in found else "  missing", source, "->", target)
        lowest = min(lowest, precision, recall)
    sys.exit(lowest < GOAL)


if __name__ == "__main__":
    main()
