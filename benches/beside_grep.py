#!/usr/bin/env python3
"""Time tasks on a large tree beside ripgrep, in one run.

    benches/beside_grep.py TREE [--runs N] [--seed N] [--whole]

Each row is a median, with its multiple of `rg -w NAME` and its peak memory. ripgrep runs before each command, so that a
drift in the machine's speed falls on both alike. The names and the queries are drawn from the tree with a seed, so none
is chosen by hand. `--whole` adds the rows that parse every file. Build with `cargo build --release` first.
"""

import argparse
import os
import random
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

RELEASE = Path(__file__).resolve().parent.parent / "target/release"
SOURCE_ENDINGS = {".c", ".cc", ".cpp", ".cs", ".go", ".java", ".js", ".kt", ".php", ".py", ".rb", ".rs", ".ts"}
# A sentence in a comment stands in for what a person would ask.
SENTENCE = re.compile(r"^\s*(?:\*|//|#|/\*) ((?:[A-Za-z]+ ){7,14}[a-z]+)", re.MULTILINE)
CALL = re.compile(r"\b([A-Za-z][a-z]+(?:_[a-z]+|[A-Z][a-z]+)+)\(")


@dataclass
class Timing:
    seconds: float
    megabytes: float
    succeeded: bool


class Bench:
    def __init__(self, codebale: str, root: Path, scratch: Path, seed: int):
        self.codebale, self.root, self.scratch = codebale, root, scratch
        self.random = random.Random(seed)
        self.sources = sorted(path for path in root.rglob("*") if path.suffix in SOURCE_ENDINGS and path.is_file())
        os.environ["CODEBALE_CACHE_DIR"] = str(scratch / "cache")

    def run(self, command: list[str]) -> Timing:
        # A child's peak memory is at least its parent's, so a small program stands between them.
        peak = self.scratch / "peak"
        measured = ["/usr/bin/time", "-q", "-f", "%M", "-o", str(peak), *command]
        quiet = subprocess.DEVNULL
        started = time.perf_counter()
        done = subprocess.run(measured, cwd=self.root, stdin=quiet, stdout=quiet, stderr=quiet, check=False)
        return Timing(time.perf_counter() - started, int(peak.read_text()) / 1024, done.returncode == 0)

    def forget(self) -> None:
        shutil.rmtree(self.scratch / "cache", ignore_errors=True)

    def draw(self, pattern: re.Pattern[str]) -> tuple[Path, str]:
        while True:
            path = self.random.choice(self.sources)
            found = pattern.findall(path.read_text(errors="replace"))
            if found:
                return path, self.random.choice(found)

    def draw_name(self) -> str:
        """A function of several words that a random file defines."""
        while True:
            path, name = self.draw(CALL)
            if self.run([self.codebale, "read", "--no-cache", f"{path.relative_to(self.root)}:{name}"]).succeeded:
                return name

    def draw_range(self) -> str:
        while True:
            path = self.random.choice(self.sources)
            target = f"{path.relative_to(self.root)}:10-20"
            if self.run([self.codebale, "read", "--no-cache", target]).succeeded:
                return target

    def row(self, label: str, commands: list[list[str]], name: str, *, is_cold: bool = False) -> None:
        timings, greps = [], []
        for words in commands:
            if is_cold:
                self.forget()
            greps.append(self.run(["rg", "-w", name, "."]).seconds)
            timings.append(self.run([self.codebale, *words]))
            if not timings[-1].succeeded:
                raise SystemExit(f"failed: {words}")
        seconds, grep = statistics.median(timing.seconds for timing in timings), statistics.median(greps)
        slowest, megabytes = max(timing.seconds for timing in timings), max(timing.megabytes for timing in timings)
        times = f"{seconds * 1000:9.1f} ms {seconds / grep:7.2f}x of {grep * 1000:.0f} ms"
        print(f"{label:44}{times}, at worst {slowest * 1000:.0f} ms, {megabytes:.0f} MB", flush=True)

    def task_rows(self, flag: str, asked: list[str], name: str, runs: int) -> None:
        commands = [["pack", "--stdout", flag, text] for text in asked]
        first, never_asked = commands[:runs], commands[runs : 2 * runs]
        self.row(f"pack {flag}, empty cache", first[:3], name, is_cold=True)
        for words in first:
            self.run([self.codebale, *words])
        self.row("  the same again", first, name)
        self.row("  never asked before", never_asked, name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--codebale", default=str(RELEASE / "codebale"))
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--whole", action="store_true")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(str(Path(args.codebale).resolve()), args.tree.resolve(), Path(scratch), args.seed)
        names = [bench.draw_name() for _ in range(3 * args.runs)]
        queries = [bench.draw(SENTENCE)[1] for _ in range(3 * args.runs)]
        ranges = [["read", "--no-cache", bench.draw_range()] for _ in range(args.runs)]
        name = names[0]

        bench.row("read FILE:10-20, no cache", ranges, name)
        bench.task_rows("--focus", names, name, args.runs)
        bench.task_rows("--query", queries, name, args.runs)
        if not args.whole:
            return
        bench.row("a whole pack, empty cache", [["pack", "--stdout"]], name, is_cold=True)
        bench.row("map, the first", [["map"]], name)
        bench.row("  the same again", [["map"]] * args.runs, name)
        # The word index is made by the first task, so one runs before the others are timed.
        bench.run([bench.codebale, "search", queries[0]])
        for flag, asked in (("--focus", names), ("--query", queries)):
            commands = [["pack", "--stdout", flag, text] for text in asked[2 * args.runs :]]
            bench.row(f"pack {flag}, never asked, full cache", commands, name)


if __name__ == "__main__":
    main()
