"""Makes tasks from a repository's history, and prints them as JSON Lines.

A commit's message is the query, and the lines that it changed are the answer. The tree is the parent commit's. Commits
that change one to five existing source files are taken, newest first, with some passed over so that few are alike.
"""

import argparse
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from check_out import git, mirror_of

MOST_FILES = 5
MOST_HUNKS = 20
FEWEST_WORDS = 4
SOURCE = re.compile(r"\.(c|cc|cpp|cs|go|h|hpp|java|js|jsx|kt|php|py|rb|rs|svelte|swift|ts|tsx|vue|html|erb|twig|sql)$")
TEST = re.compile(r"(^|/|\.)([Tt]ests?|spec|__\w+__|e2e|testdata)/|[._](test|spec)\.|Tests?\.|(^|/)(test_|tests\.)")
ASIDE = re.compile(r"(^|/)(benches|dist|docs?|examples?|langs?|locales?|translations|vendor)/|\.min\.")
CHORE = re.compile(
    r"^(chore|docs?|style|lint|ci|build|release|tests?|revert|merge|bump|prepare)\b|typo|clippy|fmt|translat|version",
    re.IGNORECASE,
)
TRAILER = re.compile(r"^[A-Za-z-]+-(by|id):.*$", re.MULTILINE | re.IGNORECASE)
HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? ", re.MULTILINE)


def commits(mirror: Path, most: int) -> Iterator[tuple[str, str, str, list[str]]]:
    """Each commit with its parent, its message and the files that it modified."""
    flags = ["--no-merges", "--no-renames", "--diff-filter=M", "--name-only", "--format=%x01%H %P%x02%B%x02"]
    for record in git(mirror, "log", f"--max-count={most}", *flags).decode("utf-8", "replace").split("\x01")[1:]:
        ids, message, paths = record.split("\x02")[:3]
        commit, _, parent = ids.partition(" ")
        if parent:
            yield commit, parent, TRAILER.sub("", message).strip(), paths.strip().split("\n")


def hunks(mirror: Path, parent: str, commit: str, path: str) -> list[dict[str, Any]]:
    """The lines that were changed or deleted, or the line before an insertion."""
    patch = git(mirror, "diff", "--no-ext-diff", "-U0", parent, commit, "--", path).decode("utf-8", "replace")
    spans = [(max(int(start), 1), int(count or 1)) for start, count in HUNK.findall(patch)]
    return [{"path": path, "lines": [start, start + max(count - 1, 0)]} for start, count in spans]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repo", help="such as caddyserver/caddy")
    parser.add_argument("--mirrors", type=Path, required=True, help="holds a bare clone as OWNER+NAME")
    parser.add_argument("--count", type=int, default=25)
    parser.add_argument("--every", type=int, default=3, help="take one of this many commits that would do")
    parser.add_argument("--subject", action="store_true", help="the query is only the message's first line")
    args = parser.parse_args()

    mirror, seen, taken = mirror_of(args.mirrors, args.repo), 0, 0
    for commit, parent, message, paths in commits(mirror, 20 * args.count * args.every):
        subject = message.partition("\n")[0]
        sources = [path for path in paths if SOURCE.search(path) and not TEST.search(path) and not ASIDE.search(path)]
        if CHORE.search(subject) or len(subject.split()) < FEWEST_WORDS or not 1 <= len(sources) <= MOST_FILES:
            continue
        seen += 1
        gold = (
            [hunk for path in sources for hunk in hunks(mirror, parent, commit, path)] if seen % args.every == 0 else []
        )
        if not 1 <= len(gold) <= MOST_HUNKS:
            continue
        task = {
            "id": f"{args.repo.replace('/', '__')}-{commit[:10]}",
            "repo": args.repo,
            "commit": parent,
            "query": subject if args.subject else message,
            "gold": gold,
            "tests": [path for path in paths if TEST.search(path) and SOURCE.search(path)],
        }
        print(json.dumps(task))
        taken += 1
        if taken == args.count:
            break


if __name__ == "__main__":
    main()
