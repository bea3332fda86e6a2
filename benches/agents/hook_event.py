"""What the measurements of the read hook share."""

import argparse
import json
import subprocess
from pathlib import Path


def arguments(description: str | None) -> tuple[Path, Path]:
    """The codebale binary and the tree, from the command line."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tree", type=Path, help="such as the folder that `benches/trees.py django` prints")
    parser.add_argument("--binary", type=Path, default=Path(__file__).resolve().parents[2] / "target/release/codebale")
    given = parser.parse_args()
    return given.binary.resolve(), given.tree.resolve()


def ask_hook(binary: Path, tree: Path, file: Path, limit: int | None = None) -> str:
    """The reason why the hook denies a read, or an empty string if it lets the read by."""
    read = {"file_path": str(file), "limit": limit}
    event = json.dumps({"cwd": str(tree), "hook_event_name": "PreToolUse", "tool_name": "Read", "tool_input": read})
    answer = subprocess.check_output([binary, "hook"], input=event.encode())
    return str(json.loads(answer)["hookSpecificOutput"]["permissionDecisionReason"]) if answer else ""


def line_counts(tree: Path) -> dict[Path, int]:
    return {file: file.read_bytes().count(b"\n") for file in sorted(tree.rglob("*.py"))}
