"""What the token checks share: their options, and the chunks of a pack."""

import argparse
import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Chunk:
    name: str
    text: str
    tokens: int
    """What the manifest states."""


def parser(description: str | None) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("trees", nargs="+", type=Path)
    options.add_argument("--codebale", default="codebale", help="the program to run")
    return options


def chunks_of(codebale: str, tree: Path, *options: str) -> list[Chunk]:
    """Packs a tree with these options. The pack must pass `verify`."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "pack")
        subprocess.run([codebale, "pack", tree, "--quiet", "--output", folder, *options], check=True)
        subprocess.run([codebale, "verify", folder], check=True, stdout=subprocess.DEVNULL)
        chunks = []
        for entry in json.loads((folder / "manifest.json").read_bytes())["chunks"]:
            text = (folder / entry["file"]).read_bytes().decode()
            chunks.append(Chunk(f"{tree.name}/{entry['file']}", text, entry["tokens"]))
        return chunks
