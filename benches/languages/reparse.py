"""Checks that leaving out comments or bodies gives no file a parse error that it did not have."""

import json
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import harness

WHOLE = ("--stdout", "--format", "json", "--max-tokens", "1000000000", "--max-tools", "1000000000")
MODES = (("--comments", "none"), ("--detail", "signatures"))


def shown(target: Path, tree: Path, mode: tuple[str, str]) -> dict[str, str]:
    """The text of each file, as a pack shows it."""
    pack = json.loads(harness.output(target / "codebale", "pack", tree, *WHOLE, *mode))
    parts = [part for chunk in pack.get("chunks", [pack]) for part in chunk["parts"]]
    return {part["path"]: part["text"] for part in parts if "text" in part}


def rejected(parse: Callable[[list[Path]], Sequence[object]], texts: dict[str, str]) -> set[str]:
    """The paths of the texts for which another parser gives None."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}{Path(path).suffix}") for number, path in enumerate(texts)]
        for path, text in zip(paths, texts.values(), strict=True):
            path.write_text(text, encoding="utf-8")
        return {path for path, result in zip(texts, parse(paths), strict=True) if result is None}


def errors(target: Path, tree: Path, mode: tuple[str, str]) -> dict[str, int]:
    """The parse errors in each file of code, as a pack shows it."""
    texts = shown(target, tree, mode)
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, path) for path in texts]
        for path, text in zip(paths, texts.values(), strict=True):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        outlines = zip(texts, harness.outlines(target, paths), strict=True)
        return {path: outline["errors"] for path, outline in outlines if outline["errors"] is not None}


def main() -> None:
    args = harness.parser(__doc__).parse_args()
    faults = 0
    for tree in args.trees:
        before = errors(args.target, tree, ("--comments", "all"))
        clean = {path for path, count in before.items() if not count}
        print(f"{tree}: {len(clean)} of {len(before)} files parse", end="")
        for mode in MODES:
            worse = {path for path, count in errors(args.target, tree, mode).items() if count > before.get(path, count)}
            print(f"; {' '.join(mode)} breaks {len(worse & clean)} and adds to {len(worse - clean)}", end="")
            if args.verbose and worse:
                print("", *sorted(worse & clean), "|", *sorted(worse - clean), end="")
            faults += len(worse & clean)
        print()
    sys.exit(faults > 0)


if __name__ == "__main__":
    main()
