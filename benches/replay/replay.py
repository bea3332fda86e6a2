"""Replays real commits as a model's replies, in every format, and counts how `codebale apply` lands them.

The newest commits of each repository are taken that are no merge, and that change at most 10 files and 400 lines. Of
those, the files that a pack skips are left out, and so is a commit that changes nothing which a pack shows. The tree
has a commit's files and two neighbours of each, so that a repeated licence is dropped.

A reply is `exact` if it gives the commit's bytes, and `hidden` if it gives them but for what the pack hid, all of which
survives: dropped comments, line ends and the final newline. Anything else that is not `refused` is `wrong`.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from os import environ
from pathlib import Path, PurePosixPath

from replies import FORMATS, Commit, Definition
from view import Change, lines_of, packed_lines, show

MOST_FILES = 10
MOST_LINES = 400
NEIGHBOURS = 2
REGULAR_MODES = {"000000", "100644", "100755"}
OUTCOMES = ("exact", "hidden", "refused", "wrong")


def git(repository: Path, *args: str) -> bytes:
    return subprocess.run(["git", "-C", repository, *args], capture_output=True, check=True).stdout


def changes_of(repository: Path, commit: str) -> list[Change]:
    """Nothing if the commit is too large, or has more than text in regular files."""
    counts = [
        row.split("\t")[:2]
        for row in git(repository, "diff-tree", "-r", "-M", "--numstat", f"{commit}^", commit).decode().splitlines()
    ]
    if len(counts) > MOST_FILES or ["-", "-"] in counts or sum(int(a) + int(b) for a, b in counts) > MOST_LINES:
        return []
    fields = iter(git(repository, "diff-tree", "-r", "-M", "-z", f"{commit}^", commit).decode().split("\0")[:-1])
    changes = []
    for header in fields:
        old_mode, new_mode, old_blob, new_blob, status = header[1:].split()
        if not {old_mode, new_mode} <= REGULAR_MODES:
            return []
        old_path = next(fields)
        new_path = next(fields) if status.startswith("R") else old_path
        old = b"" if status == "A" else git(repository, "cat-file", "blob", old_blob)
        new = b"" if status == "D" else git(repository, "cat-file", "blob", new_blob)
        changes.append(Change(None if status == "A" else old_path, None if status == "D" else new_path, old, new))
    return changes


def plant(folder: Path, files: dict[str, bytes]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)


def neighbours(repository: Path, commit: str, path: str) -> dict[str, bytes]:
    """The smallest files of the same kind in the same folder."""
    listed = git(repository, "ls-tree", "-lz", f"{commit}^", f"{PurePosixPath(path).parent}/").decode().split("\0")[:-1]
    found = []
    for entry in listed:
        about, name = entry.split("\t")
        mode, _, blob, size = about.split()
        if mode in REGULAR_MODES and name != path and PurePosixPath(name).suffix == PurePosixPath(path).suffix != "":
            found.append((int(size), name, blob))
    return {name: git(repository, "cat-file", "blob", blob) for _, name, blob in sorted(found)[:NEIGHBOURS]}


def definitions_in(codebale: str, tree: Path) -> dict[str, list[Definition]]:
    command = [codebale, "search", "^", str(tree), "--regex", "--json", "--limit=100000", "--no-cache"]
    found: dict[str, list[Definition]] = {}
    for hit in json.loads(subprocess.run(command, capture_output=True, check=False).stdout or b"[]"):
        if hit["name"] and hit["kind"] != "section":
            found.setdefault(hit["path"], []).append(Definition(hit["name"], hit["kind"] == "function", *hit["lines"]))
    return found


def commits_of(codebale: str, repository: Path, scratch: Path) -> Iterator[tuple[str, Commit]]:
    tree = scratch / "tree"
    for name in git(repository, "rev-list", "--min-parents=1", "--max-parents=1", "HEAD").decode().split():
        changes = changes_of(repository, name)
        if not changes:
            continue
        before = {change.old_path: change.old_bytes for change in changes if change.old_path}
        beside = {other: data for path in before for other, data in neighbours(repository, name, path).items()}
        plant(tree, beside | before)
        shutil.rmtree(scratch / "pack", ignore_errors=True)
        packed = packed_lines(codebale, tree, scratch / "pack")
        changes = [change for change in changes if change.old_path is None or change.old_path in packed]
        for change in changes:
            show(change, packed.get(change.old_path or "", {}))
        changes = [change for change in changes if change.shown != change.wanted or change.old_path != change.new_path]
        if not changes:
            continue
        plant(tree, {change.old_path: change.old_bytes for change in changes if change.old_path})
        old_definitions = definitions_in(codebale, tree)
        plant(tree, {change.new_path: change.new_bytes for change in changes if change.new_path})
        subject = git(repository, "log", "-1", "--format=%s", name).decode("utf-8", "replace").strip()
        yield name, Commit(subject, changes, old_definitions, definitions_in(codebale, tree))


def differs_only_in_what_was_hidden(change: Change, result: bytes) -> bool:
    def visible(data: bytes) -> list[str]:
        lines = [line for line in lines_of(data) if line not in change.hidden_lines or not line.strip()]
        for end in change.hidden_ends:
            lines = [line.removesuffix(end) for line in lines if line.strip() != end.strip()]
        return lines

    # A dropped block comment may have blank lines, which then cannot be told from the others.
    has_hidden_blanks = any(not line.strip() for line in change.hidden_lines)
    got, wanted = (
        [line for line in visible(data) if line.strip() or not has_hidden_blanks] for data in (result, change.new_bytes)
    )
    return got == wanted and not Counter(change.hidden_lines) - Counter(lines_of(result)) and keeps_form(change, result)


def keeps_form(change: Change, result: bytes) -> bool:
    """Whether the file is saved as it was before the commit, or after it. A new file is saved in the plainest way."""

    def form(data: bytes) -> tuple[bool, bool, bool]:
        return data.startswith(b"\xef\xbb\xbf"), b"\r\n" in data, data.endswith(b"\n")

    return form(result) in (form(change.old_bytes or b"\n"), form(change.new_bytes))


def replay(codebale: str, commit: Commit, reply: str, scratch: Path) -> tuple[str, str]:
    """The outcome, and what codebale printed."""
    tree = scratch / "tree"
    before = {change.old_path: change.old_bytes for change in commit.changes if change.old_path}
    plant(tree, before)
    variables = environ | {"CODEBALE_STATE_DIR": str(scratch / "state")}
    shutil.rmtree(scratch / "state", ignore_errors=True)
    command = [codebale, "apply", "-C", str(tree), "--no-cache"]
    run = subprocess.run(command, input=reply.encode(), capture_output=True, env=variables, check=False)
    printed = (run.stdout + run.stderr).decode()
    result = {file.relative_to(tree).as_posix(): file.read_bytes() for file in tree.rglob("*") if file.is_file()}
    if run.returncode:
        return "refused" if run.returncode == 1 and result == before else "wrong", printed
    after = {change.new_path: change for change in commit.changes if change.new_path}
    if result.keys() != after.keys():
        return "wrong", printed
    differing = [path for path, change in after.items() if result[path] != change.new_bytes]
    if not differing:
        return "exact", printed
    is_hidden = all(differs_only_in_what_was_hidden(after[path], result[path]) for path in differing)
    return "hidden" if is_hidden else "wrong", printed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=50, help="commits of each repository")
    parser.add_argument("--codebale", default="codebale")
    parser.add_argument("--keep", type=Path, help="a folder for the replies that are not exact, with codebale's output")
    args = parser.parse_args()

    counts: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for repository in args.repositories:
            commits = commits_of(args.codebale, repository, Path(folder))
            for _, (name, commit) in zip(range(args.count), commits, strict=False):
                for number, (notation, write) in enumerate(FORMATS.items()):
                    reply = "\n".join([f"This is the change: {commit.subject}", "", *write(commit), ""])
                    outcome, printed = replay(args.codebale, commit, reply, Path(folder))
                    counts[notation, outcome] += 1
                    if outcome != "exact" and args.keep:
                        args.keep.mkdir(parents=True, exist_ok=True)
                        kept = args.keep / f"{outcome}-{name[:10]}-{number}"
                        kept.with_suffix(".reply").write_text(reply, encoding="utf-8")
                        kept.with_suffix(".out").write_text(f"{repository}\n{printed}", encoding="utf-8")

    print("| Format | " + " | ".join(OUTCOMES) + " |")
    for notation in FORMATS:
        print(f"| {notation} | " + " | ".join(str(counts[notation, outcome]) for outcome in OUTCOMES) + " |")


if __name__ == "__main__":
    main()
