"""Checks that dropping comments leaves code as it was: Python's `ast.dump` is the same, and rustfmt parses Rust."""

import ast
import json
import subprocess
import sys
import warnings
from pathlib import Path

import common


def syntax(path: str, text: str) -> str | None:
    """What must not change, or nothing if the text does not parse."""
    if path.endswith(".rs"):
        # On standard input, rustfmt does not follow `mod`.
        done = subprocess.run(["rustfmt", "--edition=2021"], input=text.encode(), capture_output=True, check=False)
        return None if done.returncode else "parses"
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.dump(ast.parse(text))
    except (SyntaxError, ValueError):
        return None


def packed(codebale: str, tree: Path, comments: str) -> dict[str, str]:
    flags = ("--stdout", "--format=json", "--no-redact", f"--comments={comments}", *common.CODE, *common.UNLIMITED)
    pack = json.loads(common.output(codebale, "pack", tree, *flags))
    return {part["path"]: part["text"] for chunk in pack.get("chunks", [pack]) for part in chunk["parts"]}


def main() -> None:
    args = common.parser(__doc__).parse_args()
    faults = 0
    for tree in args.trees:
        packs = {comments: packed(args.codebale, tree, comments) for comments in ("fresh", "none")}
        sources = {path: "\n".join(common.lines_of(tree / path)) for path in packs["fresh"]}
        valid = {path: before for path, text in sources.items() if (before := syntax(path, text))}
        for comments, texts in packs.items():
            edited = [path for path in valid if texts[path] != sources[path]]
            broken = [path for path in edited if syntax(path, texts[path]) != valid[path]]
            print(f"{tree}, {comments}: {len(valid)} files, {len(edited)} edited, {len(broken)} broken", *broken)
            faults += len(broken)
    sys.exit(faults > 0)


if __name__ == "__main__":
    main()
