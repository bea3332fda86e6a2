"""Tasks for the localisation benchmarks: a query, a tree, and the lines that the real change touched."""

import argparse
import functools
import json
import subprocess
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tiktoken

FOLDS = 4


@dataclass(frozen=True)
class Lines:
    path: str
    first: int
    last: int

    def are_in(self, hit: dict[str, Any]) -> bool:
        return bool(hit["path"] == self.path and hit["lines"][0] <= self.first and self.last <= hit["lines"][1])

    def overlap(self, hit: dict[str, Any]) -> bool:
        return bool(hit["path"] == self.path and hit["lines"][0] <= self.last and self.first <= hit["lines"][1])


@dataclass(frozen=True)
class Task:
    id: str
    project: str
    root: Path
    query: str
    answer: tuple[Lines, ...]
    # The answer is either a patch's hunks or the whole functions that hold them.
    is_in_hunks: bool
    # The existing test files that the change edited.
    tests: tuple[str, ...]
    # All the tasks of a project are in the same fold.
    fold: int

    def text(self, path: str, first: int = 1, last: int | None = None) -> str:
        return "\n".join((self.root / path).read_text("utf-8-sig", "replace").split("\n")[max(first - 1, 0) : last])


def parser(description: str | None) -> argparse.ArgumentParser:
    """The arguments that every script here takes."""
    made = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    made.add_argument("--tasks", type=Path, action="append", required=True, help="a JSON Lines file; repeatable")
    made.add_argument("--trees", type=Path, required=True, help="holds each tree as ID/, or a release as NAME-VERSION/")
    return made


def project_of(record: dict[str, Any]) -> str:
    return str(record["release"].partition("==")[0] if "release" in record else record["repo"])


def load(args: argparse.Namespace) -> list[Task]:
    """The projects of each file are dealt to the folds in turn, largest first."""
    tasks = []
    for file in args.tasks:
        records = [json.loads(line) for line in file.read_text("utf-8").split("\n") if line]
        projects = [project for project, _ in Counter(map(project_of, records)).most_common()]
        for record in records:
            task = Task(
                id=record["id"],
                project=project_of(record),
                root=args.trees / record.get("release", record["id"]).replace("==", "-"),
                query=record["query"],
                answer=tuple(Lines(part["path"], *part["lines"]) for part in record["gold"]),
                is_in_hunks="release" not in record,
                tests=tuple(record.get("tests", ())),
                fold=projects.index(project_of(record)) % FOLDS,
            )
            tasks.append(task)
    return tasks


def search(codebale: str, query: str, root: Path, *flags: str) -> list[dict[str, Any]]:
    run = subprocess.run([codebale, "search", "--json", *flags, "--", query, root], capture_output=True, check=True)
    hits: list[dict[str, Any]] = json.loads(run.stdout)
    return hits


@functools.cache
def count_tokens(text: str) -> int:
    return len(tiktoken.get_encoding("o200k_base").encode_ordinary(text))


def summary(tasks: Sequence[Task], hits: Sequence[bool]) -> str:
    """The hit rate, and then each project's count."""
    totals = Counter(task.project for task in tasks)
    found = Counter(task.project for task, hit in zip(tasks, hits, strict=True) if hit)
    projects = ", ".join(f"{project} {found[project]}/{total}" for project, total in sorted(totals.items()))
    return f"{sum(hits) / len(tasks):.1%} of {len(tasks)} ({projects})"
