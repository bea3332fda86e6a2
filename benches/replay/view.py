"""A changed file as a default pack shows it, before a commit and after it."""

import difflib
import json
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

MARK = re.compile(r"\[REDACTED:[a-z0-9-]+\]")
NUMBERED = re.compile(r"(\d+):(?: (.*))?$", re.DOTALL)
UNLIMITED = ("--max-tokens", "1000000000", "--max-tools", "1000000000")


@dataclass
class Change:
    """What a commit does to one file. A file that is added has no old path, and one that is deleted no new one."""

    old_path: str | None
    new_path: str | None
    old_bytes: bytes
    new_bytes: bytes
    # The lines that the model sees, and those that it means the file to have.
    shown: list[str] = field(default_factory=list)
    wanted: list[str] = field(default_factory=list)
    # For each shown line, its number in the file.
    numbers: list[int] = field(default_factory=list)
    # The lines that the pack drops, and the comments that it takes off the ends of others.
    hidden_lines: list[str] = field(default_factory=list)
    hidden_ends: list[str] = field(default_factory=list)


def lines_of(data: bytes) -> list[str]:
    lines = re.split(r"\r\n|\r|\n", data.decode("utf-8-sig", "replace"))
    return lines if lines[-1] else lines[:-1]


def packed_lines(codebale: str, tree: Path, folder: Path) -> dict[str, dict[int, str]]:
    """Each packed file's lines by their numbers. The limits are lifted, so that a file is one part."""
    command = [codebale, "pack", str(tree), "-o", str(folder), "--format", "json", "--line-numbers", "--no-cache"]
    subprocess.run([*command, *UNLIMITED], capture_output=True, check=False)
    files: dict[str, dict[int, str]] = {}
    for chunk in folder.glob("[0-9]*.json"):
        for part in json.loads(chunk.read_text(encoding="utf-8"))["parts"]:
            rows = (NUMBERED.match(row) for row in part["text"].split("\n"))
            files[part["path"]] = {int(row[1]): row[2] or "" for row in rows if row}
    return files


def show(change: Change, packed: dict[int, str]) -> None:
    """Fills in how the model sees the file, and the commit's changes to what it sees."""
    old, new = lines_of(change.old_bytes), lines_of(change.new_bytes)
    change.numbers = sorted(packed)
    change.shown = [packed[number] for number in change.numbers]
    marks: dict[str, str] = {}
    for number, line in enumerate(old, 1):
        if number not in packed:
            change.hidden_lines.append(line)
        elif MARK.search(packed[number]):
            marks.update(redacted_values(line, packed[number]))
        elif line != packed[number]:
            change.hidden_ends.append(line.removeprefix(packed[number]))

    for kind, old_start, old_end, new_start, new_end in differences(old, new):
        if kind == "equal":
            change.wanted += [packed[number] for number in range(old_start + 1, old_end + 1) if number in packed]
            continue
        for line in new[new_start:new_end]:
            if line in old[old_start:old_end] and line in change.hidden_lines:
                continue
            for value, mark in marks.items():
                line = line.replace(value, mark)
            change.wanted.append(line)


def redacted_values(line: str, shown: str) -> dict[str, str]:
    found = re.fullmatch("(.+?)".join(map(re.escape, MARK.split(shown))), line)
    return dict(zip(found.groups(), MARK.findall(shown), strict=True)) if found else {}


def differences(old: list[str], new: list[str]) -> list[tuple[str, int, int, int, int]]:
    """difflib's opcodes. It is slow on long files, so it is not given the lines that both start or end with."""
    start = 0
    while start < min(len(old), len(new)) and old[start] == new[start]:
        start += 1
    end = 0
    while end < min(len(old), len(new)) - start and old[-1 - end] == new[-1 - end]:
        end += 1
    middle = difflib.SequenceMatcher(None, old[start : len(old) - end], new[start : len(new) - end]).get_opcodes()
    return [
        ("equal", 0, start, 0, start),
        *((kind, a + start, b + start, c + start, d + start) for kind, a, b, c, d in middle),
        ("equal", len(old) - end, len(old), len(new) - end, len(new)),
    ]
