#!/usr/bin/env python3
"""Measure what edits cost: how many chunk files one changes, and how many tokens a conversation's turns take.

benches/stability.py [--edits N] [TREE]
"""

import argparse
import ast
import json
import random
import re
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from speed import RELEASE
from trees import tree


def pack(codebale: str, root: Path, *flags: str) -> dict[str, bytes]:
    out = root.parent / "pack"
    subprocess.run([codebale, "pack", root, "-q", "-o", out, *flags], check=True)
    return {file.name: file.read_bytes() for file in out.glob("[0-9]*")}


def tokens(root: Path) -> int:
    return sum(chunk["tokens"] for chunk in json.loads((root.parent / "pack/manifest.json").read_text())["chunks"])


def edit_a_body(root: Path, chance: random.Random) -> None:
    """Adds a statement to a random function, or lengthens one."""
    while True:
        file = chance.choice(sorted(root.rglob("*.py")))
        lines = file.read_text().split("\n")
        functions = [node for node in ast.walk(ast.parse(file.read_text())) if isinstance(node, ast.FunctionDef)]
        simple = [s for f in functions for s in f.body if isinstance(s, ast.Assign | ast.Return)]
        if simple := [s for s in simple if not lines[s.lineno - 1][: s.col_offset].strip()]:
            statement = chance.choice(simple)
            indent, line = " " * statement.col_offset, lines[statement.lineno - 1]
            added = f"{indent}checked = {chance.randrange(1000)}"
            lines[statement.lineno - 1] = added + chance.choice([f"\n{line}", f"; {line.lstrip()}"])
            file.write_text("\n".join(lines))
            return


def edits(codebale: str, root: Path, count: int) -> None:
    chance, before, shares = random.Random(1), pack(codebale, root), []
    for _ in range(count):
        edit_a_body(root, chance)
        after = pack(codebale, root)
        shares.append(sum(before.get(name) != text for name, text in after.items()) / len(after))
        before = after
    over = sum(share > 0.02 for share in shares)
    print(f"{count} edits, {len(before)} chunks: median {statistics.median(shares):.1%} changed, {over} over 2%")


def refactor(codebale: str, root: Path) -> None:
    """Five turns on Flask: all of it, a rename, a new parameter, a new function, and a removal."""
    steps = [
        ("", ""),
        (r"\bget_debug_flag\b", "debug_is_on"),
        (r"\bget_load_dotenv\(default: bool = True", "get_load_dotenv(name: str = '', default: bool = True"),
        (r"\ndef get_root_path\(", "\ndef is_quiet() -> bool:\n    return not debug_is_on()\n\n\ndef get_root_path("),
        (r"\ndef is_quiet\(\).*\n.*\n", ""),
    ]
    for turn, (old, new) in enumerate(steps, 1):
        for file in root.rglob("*.py") if old else ():
            file.write_text(re.sub(old, new, file.read_text()))
        pack(codebale, root)
        everything = tokens(root)
        chunks = pack(codebale, root, "--conversation", str(root.parent / "talk.json")).values()
        share, lacking = tokens(root) / everything, undeclared(root, b"".join(chunks).decode())
        print(f"turn {turn}: {share:.1%} of {everything} tokens; used without a signature: {lacking or 'nothing'}")


def undeclared(root: Path, sent: str) -> set[str]:
    """By CPython's parser: the tree's functions and classes that a function sent whole uses, and that were not sent."""
    modules = [(text, ast.parse(text)) for text in (file.read_text() for file in root.rglob("*.py"))]
    kinds = ast.FunctionDef | ast.ClassDef
    defined = {node.name for _, module in modules for node in module.body if isinstance(node, kinds)}
    used = set()
    for text, module in modules:
        for function in (node for node in ast.walk(module) if isinstance(node, ast.FunctionDef)):
            if (ast.get_source_segment(text, function) or "") in sent:
                local = {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
                used |= {node.id for node in ast.walk(function) if isinstance(node, ast.Name)} - local
    return {name for name in used & defined if not re.search(rf"\b(def|class) {name}\b", sent)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tree", nargs="?", default="django")
    parser.add_argument("--codebale", default=str(RELEASE / "codebale"))
    parser.add_argument("--edits", type=int, default=50)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        edits(args.codebale, Path(shutil.copytree(tree(args.tree), Path(one, "tree"))), args.edits)
        refactor(args.codebale, Path(shutil.copytree(tree("flask"), Path(other, "tree"))))


if __name__ == "__main__":
    main()
