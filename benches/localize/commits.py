"""Makes tasks from a repository's history, and prints them as JSON Lines.

A commit's message is the query, and the functions that it changed are the answer. The tree is the parent commit's,
unpacked without history. The newest commits that change one to three existing functions outside tests are taken.
"""

import argparse
import io
import json
import re
import subprocess
import tarfile
import tempfile
from pathlib import Path
from typing import Any

from tasks import search

MOST_FUNCTIONS = 3
FEWEST_WORDS = 5
TEST = re.compile(r"(^|/)(tests?|__\w+__|benches|examples|scripts)/|[._](test|spec|bench|test-d)\.")
CHORE = re.compile(
    r"^(chore|docs?|style|lint|ci|build|release|tests?|revert)\b|typo|clippy|rustfmt|gofmt", re.IGNORECASE
)
TRAILER = re.compile(r"^[A-Za-z-]+-by:.*$", re.MULTILINE | re.IGNORECASE)
HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? ", re.MULTILINE)
PREAMBLE = ("//", "/*", "*", "#", "@")


def git(repository: Path, *args: str) -> bytes:
    return subprocess.run(["git", "-C", repository, *args], capture_output=True, check=True).stdout


def changed_functions(codebale: str, repository: Path, commit: str, path: str) -> list[dict[str, Any]]:
    source = git(repository, "show", f"{commit}^:{path}")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, Path(path).name)
        file.write_bytes(source)
        definitions = search(codebale, "^", file, "--regex", "--limit=100000", "--no-cache")
    patch = git(repository, "diff", "--no-ext-diff", "-U0", f"{commit}^", commit, "--", path).decode("utf-8", "replace")
    hunks = [(int(start), int(count or 1)) for start, count in HUNK.findall(patch)]
    lines = source.decode("utf-8", "replace").split("\n")

    changed: list[dict[str, Any]] = []
    for function in sorted(definitions, key=lambda definition: definition["lines"]):
        first, last = function["lines"]
        is_nested = bool(changed) and last <= changed[-1]["lines"][1]
        if function["kind"] != "function" or is_nested or re.match(r"tests?\.", function["name"]):
            continue
        while lines[first - 1].lstrip().startswith(PREAMBLE):
            first += 1
        # A hunk that removes nothing adds lines after `start`.
        if any(start <= last and start + count > first if count else first <= start < last for start, count in hunks):
            changed.append({"path": path, "name": function["name"], "lines": [first, last]})
    return changed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--name", required=True)
    parser.add_argument("--extension", required=True, help="such as rs")
    parser.add_argument("--trees", type=Path, required=True, help="where to unpack the parent commits")
    parser.add_argument("--count", type=int, default=60)
    parser.add_argument("--codebale", default="codebale")
    args = parser.parse_args()

    left = args.count
    for commit in git(args.repository, "rev-list", "--min-parents=1", "--max-parents=1", "HEAD").decode().split():
        query = TRAILER.sub("", git(args.repository, "log", "-1", "--format=%B", commit).decode("utf-8", "replace"))
        if CHORE.search(query.partition("\n")[0]) or len(query.split()) < FEWEST_WORDS:
            continue
        listed = git(args.repository, "diff", "--name-only", "--diff-filter=M", "-z", f"{commit}^", commit).decode()
        paths = [path for path in listed.split("\0") if path.endswith(f".{args.extension}") and not TEST.search(path)]
        if len(paths) > MOST_FUNCTIONS:
            continue
        gold = [found for path in paths for found in changed_functions(args.codebale, args.repository, commit, path)]
        if not 1 <= len(gold) <= MOST_FUNCTIONS:
            continue
        name = f"{args.name}-{commit[:10]}"
        with tarfile.open(fileobj=io.BytesIO(git(args.repository, "archive", f"{commit}^"))) as archive:
            archive.extractall(args.trees / name, [member for member in archive if member.isfile()], filter="data")
        print(json.dumps({"id": name, "release": f"{args.name}=={commit[:10]}", "gold": gold, "query": query.strip()}))
        if not (left := left - 1):
            break


if __name__ == "__main__":
    main()
