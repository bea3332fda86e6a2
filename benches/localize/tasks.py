"""Tasks for the localisation benchmarks: a query, a tree, and the functions that answer it."""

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


@dataclass(frozen=True)
class Function:
    path: str
    first: int
    last: int

    def is_in(self, hit: dict[str, Any]) -> bool:
        return bool(hit["path"] == self.path and hit["lines"][0] <= self.first and self.last <= hit["lines"][1])


@dataclass(frozen=True)
class Task:
    id: str
    project: str
    root: Path
    query: str
    answer: tuple[Function, ...]

    def text(self, path: str, first: int = 1, last: int | None = None) -> str:
        return "\n".join((self.root / path).read_text("utf-8", "replace").split("\n")[first - 1 : last])


def parser(description: str | None) -> argparse.ArgumentParser:
    """The arguments that every script here takes."""
    made = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    made.add_argument("--tasks", type=Path, action="append", required=True, help="a JSON Lines file; repeatable")
    made.add_argument("--trees", type=Path, required=True, help="holds release NAME==VERSION in NAME-VERSION/")
    return made


def load(args: argparse.Namespace) -> list[Task]:
    records = [json.loads(line) for file in args.tasks for line in file.read_text("utf-8").split("\n") if line]
    return [
        Task(
            id=record["id"],
            project=record["release"].partition("==")[0],
            root=args.trees / record["release"].replace("==", "-"),
            query=record["query"],
            answer=tuple(Function(function["path"], *function["lines"]) for function in record["gold"]),
        )
        for record in records
    ]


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
