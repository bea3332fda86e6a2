"""Writes a commit as a model would, in each format, from nothing but what the pack shows."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from view import Change, differences

CONTEXT = 3


@dataclass(frozen=True)
class Definition:
    name: str
    is_function: bool
    # Counted from 1, with both ends included.
    first: int
    last: int


@dataclass
class Commit:
    subject: str
    changes: list[Change]
    # By path, before the commit and after it.
    old_definitions: dict[str, list[Definition]]
    new_definitions: dict[str, list[Definition]]


@dataclass
class Hunk:
    """Half-open ranges of the shown lines and of the wanted ones."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


def hunks(change: Change, context: int) -> list[Hunk]:
    """The changes with their context, which grows until the shown file has it only once."""
    shown = [line.rstrip() for line in change.shown]
    changed = [Hunk(*ranges) for kind, *ranges in differences(change.shown, change.wanted) if kind != "equal"]
    reach = [context] * len(changed)
    while True:
        groups: list[list[int]] = []
        for position, hunk in enumerate(changed):
            if groups and hunk.old_start - reach[position] <= changed[position - 1].old_end + reach[position - 1]:
                groups[-1].append(position)
            else:
                groups.append([position])
        found = []
        for group in groups:
            first, last = changed[group[0]], changed[group[-1]]
            above = min(reach[group[0]], first.old_start)
            below = min(reach[group[-1]], len(shown) - last.old_end)
            hunk = Hunk(first.old_start - above, last.old_end + below, first.new_start - above, last.new_end + below)
            if hunk.old_end - hunk.old_start < len(shown) and not is_unique(shown, hunk):
                reach[group[0]] += 1
                reach[group[-1]] += 1
                break
            found.append(hunk)
        else:
            return found


def is_unique(shown: list[str], hunk: Hunk) -> bool:
    """Blank lines at the ends do not count, since a diff may lose them."""
    lines = "\n".join(shown[hunk.old_start : hunk.old_end]).strip("\n")
    text = "\n" + "\n".join(shown) + "\n"
    return bool(lines) and text.find(f"\n{lines}\n") == text.rfind(f"\n{lines}\n")


def fenced(lines: list[str], language: str = "") -> list[str]:
    fence = "`" * max([3, *(len(run) + 1 for line in lines for run in re.findall("```+", line))])
    return [fence + language, *lines, fence, ""]


def signed_lines(change: Change, hunk: Hunk) -> list[str]:
    old, new = change.shown[hunk.old_start : hunk.old_end], change.wanted[hunk.new_start : hunk.new_end]
    lines = []
    for kind, old_start, old_end, new_start, new_end in differences(old, new):
        lines += [(" " if kind == "equal" else "-") + line for line in old[old_start:old_end]]
        lines += ["+" + line for line in new[new_start:new_end] if kind != "equal"]
    return lines


def file_command(change: Change) -> list[str]:
    if change.new_path is None:
        return [f"*** Delete File: {change.old_path}", ""]
    if change.old_path not in (None, change.new_path):
        return [f"*** Rename File: {change.old_path} -> {change.new_path}", ""]
    return []


def search_replace(commit: Commit) -> list[str]:
    lines = []
    for change in commit.changes:
        lines += file_command(change)
        if change.new_path is None:
            continue
        for hunk in hunks(change, 1) if change.old_path else [Hunk(0, 0, 0, len(change.wanted))]:
            old, new = change.shown[hunk.old_start : hunk.old_end], change.wanted[hunk.new_start : hunk.new_end]
            block = ["<<<<<<< SEARCH", *old, "=======", *new, ">>>>>>> REPLACE"]
            lines += [change.new_path, *fenced(block)]
    return lines


def unified_diff(commit: Commit) -> list[str]:
    """Its numbers are wrong or missing, and its blank context has no leading space."""
    lines = []
    for change in commit.changes:
        lines.append(f"--- a/{change.old_path}" if change.old_path else "--- /dev/null")
        lines.append(f"+++ b/{change.new_path}" if change.new_path else "+++ /dev/null")
        for hunk in hunks(change, CONTEXT):
            lines.append(
                f"@@ -{hunk.old_start + 9},3 +{hunk.new_start + 9},4 @@" if hunk.old_start % 2 else "@@ ... @@"
            )
            lines += ["" if line == " " else line for line in signed_lines(change, hunk)]
    return fenced(lines, "diff")


def envelope(commit: Commit) -> list[str]:
    lines = ["*** Begin Patch"]
    for change in commit.changes:
        if change.new_path is None:
            lines.append(f"*** Delete File: {change.old_path}")
        elif change.old_path is None:
            lines += [f"*** Add File: {change.new_path}", *("+" + line for line in change.wanted)]
        else:
            lines.append(f"*** Update File: {change.old_path}")
            if change.new_path != change.old_path:
                lines.append(f"*** Move to: {change.new_path}")
            for hunk in hunks(change, CONTEXT):
                lines += ["@@", *signed_lines(change, hunk)]
    return [*lines, "*** End Patch"]


def whole_file(commit: Commit, change: Change) -> list[str]:
    """The prose names the definitions that are removed, as a model's does."""
    if change.new_path is None:
        return file_command(change)
    kept = {definition.name for definition in commit.new_definitions.get(change.new_path, [])}
    old = commit.old_definitions.get(change.old_path or "", [])
    gone = [f"`{definition.name}`" for definition in old if definition.name not in kept]
    prose = [f"I removed {', '.join(gone)}.", ""] if gone else []
    return [*file_command(change), *prose, f"### `{change.new_path}`", "", *fenced(change.wanted)]


def whole_files(commit: Commit) -> list[str]:
    return [line for change in commit.changes for line in whole_file(commit, change)]


def changed_functions(commit: Commit, change: Change) -> list[list[str]] | None:
    """The new lines of each function that changes, unless something changes outside the functions."""
    if change.old_path is None or change.old_path != change.new_path:
        return None
    kept = {definition.name for definition in commit.new_definitions.get(change.old_path, [])}
    functions = sorted(commit.old_definitions.get(change.old_path, []), key=lambda definition: definition.first)
    spans = []
    for function in functions:
        inside = [at for at, number in enumerate(change.numbers) if function.first <= number <= function.last]
        if function.is_function and function.name in kept and inside:
            spans.append((inside[0], inside[-1] + 1))

    changed: dict[tuple[int, int], tuple[int, int]] = {}
    for kind, old_start, old_end, new_start, new_end in differences(change.shown, change.wanted):
        if kind == "equal":
            continue
        span = next(((start, end) for start, end in spans if start < old_start and old_end < end), None)
        if span is None:
            return None
        start = changed[span][0] if span in changed else span[0] + new_start - old_start
        changed[span] = (start, span[1] + new_end - old_end)
    return [change.wanted[start:end] for start, end in changed.values()]


def definitions(commit: Commit) -> list[str]:
    """Whole functions where only their insides change, and SEARCH/REPLACE blocks for the other files."""
    lines = []
    for change in commit.changes:
        functions = changed_functions(commit, change)
        if functions is None:
            lines += search_replace(Commit(commit.subject, [change], {}, {}))
        for function in functions or []:
            lines += [f"**{change.new_path}**", *fenced(function)]
    return lines


FORMATS: dict[str, Callable[[Commit], list[str]]] = {
    "search/replace": search_replace,
    "unified diff": unified_diff,
    "begin patch": envelope,
    "whole files": whole_files,
    "definitions": definitions,
}
