#!/usr/bin/env python3
"""Fetch the pinned benchmark trees with pip, cargo and npm, and print their folder. None of their code is run.

    benches/trees.py [NAME ...]

Each tree holds only a release's source files, so that every tool is timed on the same ones.
"""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

STORE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "codebale-bench"


def wheel(name: str, version: str, scratch: Path) -> Path:
    download = ["download", "--quiet", "--no-deps", "--only-binary", ":all:", f"{name}=={version}"]
    subprocess.run([sys.executable, "-m", "pip", *download], cwd=scratch, check=True)
    zipfile.ZipFile(next(scratch.glob("*.whl"))).extractall(scratch / "files")
    return scratch / "files"


def crate(name: str, version: str, scratch: Path) -> Path:
    package = '[package]\nname = "fetch"\nedition = "2021"\n[lib]\npath = "lib.rs"\n'
    (scratch / "Cargo.toml").write_text(f'{package}[dependencies]\n{name} = "={version}"\n')
    metadata = subprocess.check_output(["cargo", "metadata", "--quiet", "--format-version=1"], cwd=scratch)
    return next(Path(p["manifest_path"]).parent for p in json.loads(metadata)["packages"] if p["name"] == name)


def npm(name: str, version: str, scratch: Path) -> Path:
    subprocess.check_output(["npm", "pack", "--silent", "--ignore-scripts", f"{name}@{version}"], cwd=scratch)
    with tarfile.open(next(scratch.glob("*.tgz"))) as archive:
        archive.extractall(scratch, filter="data")
    return scratch / "package"


TREES: dict[str, tuple[Callable[[str, str, Path], Path], str, str, str]] = {
    "flask": (wheel, "flask", "3.1.0", "**/*.py"),
    "django": (wheel, "django", "5.1.4", "**/*.py"),
    "tokio": (crate, "tokio", "1.52.3", "**/*.rs"),
    "effect": (npm, "effect", "3.10.0", "src/**/*.ts"),
    "libgit2": (crate, "libgit2-sys", "0.17.0", "libgit2/src/**/*.[ch]"),
}


def tree(name: str) -> Path:
    root = STORE / name
    if not root.is_dir():
        fetch, package, version, pattern = TREES[name]
        STORE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=STORE) as scratch:
            release, kept = fetch(package, version, Path(scratch)), Path(scratch, "kept")
            for file in release.glob(pattern):
                copy = kept / file.relative_to(release)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)
            kept.rename(root)
    return root


if __name__ == "__main__":
    for wanted in sys.argv[1:] or TREES:
        print(tree(wanted))
