"""Prints a seeded random sample of Rust `use` statements with the files that each depends on, for labelling.

The graph has edges between files, not statements. So each statement is doubled in a copy of the tree, and the edges
that gain weight are its own.
"""

import random
import re
import shutil
import tempfile
from pathlib import Path

import common

USE = re.compile(r"^[ \t]*((?:pub(?:\([^)]*\))? )?use ([\w:{][^;]*);)", re.MULTILINE)
STANDARD = ("std::", "core::", "alloc::")


def statements(tree: Path) -> list[tuple[Path, re.Match[str]]]:
    """Those of the standard library are left out, as too easy."""
    texts = ((path, "\n".join(common.lines_of(path))) for path in sorted(tree.rglob("*.rs")))
    return [(path, use) for path, text in texts for use in USE.finditer(text) if not use[2].startswith(STANDARD)]


def report(codebale: str, tree: Path, size: int, seed: int) -> None:
    before, uses = common.import_edges(codebale, tree), statements(tree)
    for number, (path, use) in enumerate(random.Random(seed).sample(uses, min(size, len(uses))), 1):
        path.write_text(use.string[: use.end()] + use[1] + use.string[use.end() :], encoding="utf-8")
        after = common.import_edges(codebale, tree)
        path.write_text(use.string, encoding="utf-8")
        targets = [edge[1] for edge, weight in after.items() if weight > before.get(edge, 0)]
        print(f"[{number}] {path.relative_to(tree)}: {' '.join(use[1].split())}\n    ->", *targets or ["no other file"])


def main() -> None:
    options = common.parser(__doc__)
    common.add_sampling(options, 50)
    args = options.parse_args()
    for tree in args.trees:
        with tempfile.TemporaryDirectory() as folder:
            copy = shutil.copytree(tree, Path(folder, "tree"), ignore=shutil.ignore_patterns(".git", "target"))
            report(args.codebale, copy, args.size, args.seed)


if __name__ == "__main__":
    main()
