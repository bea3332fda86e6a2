"""Checks out the tree of each task that names a commit, with a history that ends there.

Files with the same content are hard links to one copy, so hundreds of trees take little room. Nothing may edit them.
"""

import argparse
import json
import os
import re
import subprocess
from pathlib import Path

FILE_ENTRY = re.compile(rb"100\d+ blob (\w+) +\d+\t([^\0]+)\0")


def git(folder: Path, *args: str, stdin: bytes = b"") -> bytes:
    return subprocess.run(["git", "--git-dir", folder, *args], input=stdin, capture_output=True, check=True).stdout


def mirror_of(mirrors: Path, repo: str) -> Path:
    folder = mirrors.resolve() / repo.replace("/", "+")
    return folder / "repo" if (folder / "repo").is_dir() else folder


def store_blobs(mirror: Path, blobs: set[str], store: Path) -> None:
    missing = [blob for blob in blobs if not (store / blob).exists()]
    batch = git(mirror, "cat-file", "--batch=%(objectsize)", stdin="".join(f"{blob}\n" for blob in missing).encode())
    position = 0
    for blob in missing:
        start = batch.index(b"\n", position) + 1
        end = start + int(batch[position:start])
        (store / blob).write_bytes(batch[start:end])
        position = end + 1


def check_out(mirror: Path, commit: str, root: Path, store: Path) -> None:
    entries = FILE_ENTRY.findall(git(mirror, "ls-tree", "-rlz", commit))
    files = {root / os.fsdecode(path): blob.decode() for blob, path in entries}
    store_blobs(mirror, set(files.values()), store)
    for folder in {path.parent for path in files}:
        folder.mkdir(parents=True, exist_ok=True)
    for path, blob in files.items():
        path.hardlink_to(store / blob)
    # The tree borrows the mirror's objects and none of its refs, so no later commit can be reached.
    subprocess.run(["git", "init", "--quiet", "--template=", root], check=True)
    (root / ".git/objects/info/alternates").write_text(f"{mirror / 'objects'}\n")
    git(root / ".git", "update-ref", "HEAD", commit)
    git(root / ".git", "read-tree", commit)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tasks", type=Path, action="append", required=True, help="a JSON Lines file; repeatable")
    parser.add_argument("--mirrors", type=Path, required=True, help="holds a bare clone of each repo as OWNER+NAME")
    parser.add_argument("--trees", type=Path, required=True, help="where the trees go, each under its task's id")
    args = parser.parse_args()

    for file in args.tasks:
        for task in map(json.loads, file.read_text("utf-8").strip().split("\n")):
            # File systems limit the links to one file, so each repository has its own copies.
            store = args.trees / "blobs" / task["repo"]
            store.mkdir(parents=True, exist_ok=True)
            if not (args.trees / task["id"]).exists():
                check_out(mirror_of(args.mirrors, task["repo"]), task["commit"], args.trees / task["id"], store)


if __name__ == "__main__":
    main()
