"""What the language checks share: their options, and running codebale and the `outline` example."""

import argparse
import json
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

BATCH = 200


def parser(description: str | None) -> argparse.ArgumentParser:
    """The options that every check takes."""
    options = argparse.ArgumentParser(description=description)
    options.add_argument("trees", nargs="+", type=Path)
    options.add_argument(
        "--target",
        type=Path,
        default=Path("target/release"),
        help="where `cargo build --bin codebale --example outline` put its programs",
    )
    options.add_argument("--verbose", action="store_true", help="list what differs")
    return options


def output(*command: str | Path, cwd: Path | None = None, check: bool = True) -> str:
    """The standard output of a command."""
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", errors="replace", check=False)
    if check and done.returncode:
        raise SystemExit(f"{command[0]} failed: {done.stderr}")
    return done.stdout


def records(command: Sequence[str | Path], paths: Sequence[Path]) -> Iterator[dict[str, Any]]:
    """The JSON objects that a command prints for these files, one a line."""
    for start in range(0, len(paths), BATCH):
        yield from map(json.loads, filter(None, output(*command, *paths[start : start + BATCH]).split("\n")))


def graph(target: Path, tree: Path) -> Any:
    return json.loads(output(target / "codebale", "graph", tree))


def outlines(target: Path, paths: Sequence[Path]) -> list[dict[str, Any]]:
    """Each file's language, parse errors and definitions."""
    return list(records([target / "examples/outline"], paths))
