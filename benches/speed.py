#!/usr/bin/env python3
"""Time codebale beside whichever of its peers are installed, in one run.

    benches/speed.py [--breadth] [--runs N] [TREE ...]

A tree is a name from trees.py or a folder, which is copied first. The commands take turns, so that a drift in the
machine's speed falls on all alike. Each row is a median, with the peak memory. `--breadth` times every command,
format and MCP tool instead, on a first run and a repeat. Build with `cargo build --release --examples --bins` first.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from trees import TREES, tree

RELEASE = Path(__file__).resolve().parent.parent / "target/release"
QUERY = "the connection is closed twice when reading a request times out"
# A file is known by its stamp only once it is a little older than the clock's tick.
SETTLE_SECONDS = 0.06


@dataclass
class Row:
    label: str
    command: list[str]
    prepare: Callable[[], object] = lambda: None
    seconds: list[float] = field(default_factory=list)
    megabytes: float = 0

    def run(self, root: Path) -> None:
        self.prepare()
        # A child's peak memory is at least its parent's, so a small program stands between them.
        measured = ["/usr/bin/time", "-f", "%M", "-o", str(root.parent / "peak"), *self.command]
        started = time.perf_counter()
        done = subprocess.run(measured, cwd=root, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
        self.seconds.append(time.perf_counter() - started)
        if done.returncode:
            raise SystemExit(f"{self.label}: {done.stderr.decode()[-400:]}")
        self.megabytes = max(self.megabytes, int((root.parent / "peak").read_text()) / 1024)


class Bench:
    def __init__(self, codebale: str, root: Path):
        self.codebale, self.root, self.scratch = codebale, root, root.parent
        os.environ["CODEBALE_CACHE_DIR"] = str(self.scratch / "cache")
        files = sorted((path for path in root.rglob("*") if path.is_file()), key=lambda path: path.stat().st_size)
        self.largest, self.edited = files[-1], files[len(files) * 3 // 4]
        self.pack = [codebale, "pack", "-q", "-o", str(self.scratch / "pack")]

    def forget(self) -> None:
        for name in ("cache", "pack"):
            shutil.rmtree(self.scratch / name, ignore_errors=True)

    def edit(self) -> None:
        subprocess.run(self.pack, cwd=self.root, check=True, stderr=subprocess.DEVNULL)
        with self.edited.open("a") as file:
            file.write("\n")
        time.sleep(SETTLE_SECONDS)

    def warm(self, command: list[str]) -> Callable[[], object]:
        return lambda: subprocess.run(command, cwd=self.root, capture_output=True, check=False)

    def headline(self) -> list[Row]:
        dump, query = str(self.scratch / "dump"), [self.codebale, "pack", "--stdout", "--query", QUERY]
        # roust keeps its cache in the tree, where the others would find it.
        own_copy = shutil.copytree(self.root, self.scratch / "for-roust")
        roust = ["roust", QUERY, str(own_copy)]
        rows = [
            Row("codebale, no cache", [*self.pack, "--no-cache"], self.forget),
            Row("codebale, first run", self.pack, self.forget),
            Row("codebale, after an edit", self.pack, self.edit),
            Row("the floor: parse, walk, count", [str(RELEASE / "examples/floor"), "."]),
            Row("code2prompt", ["code2prompt", ".", "-O", dump, "-q"]),
            Row("repomix", ["repomix", ".", "--quiet", "-o", dump]),
            Row("repomix --compress", ["repomix", ".", "--quiet", "--compress", "-o", dump]),
            Row("yek", ["yek", "."]),
            Row("codebale --query, first run", query, self.forget),
            Row("codebale --query, repeat", query, self.warm(query)),
            Row("roust, repeat", roust, self.warm(roust)),
        ]
        return [row for row in rows if shutil.which(row.command[0])]

    def symbol(self) -> str:
        hits = subprocess.check_output([self.codebale, "search", "--json", "read request"], cwd=self.root)
        return str(next(hit["name"] for hit in json.loads(hits) if hit["kind"] == "function"))

    def breadth(self) -> list[Row]:
        symbol, largest = self.symbol(), str(self.largest.relative_to(self.root))
        out = ["pack", "--stdout"]
        commands = [
            out,
            *([*out, "--format", name] for name in ("xml", "json")),
            [*out, "--line-numbers"],
            [*out, "--comments", "none"],
            [*out, "--detail", "signatures"],
            [*out, "--keep-ratio", "0.6"],
            [*out, "--query", QUERY],
            [*out, "--focus", symbol],
            [*out, "--conversation", str(self.scratch / "talk.json")],
            ["map"],
            ["search", QUERY],
            ["search", "--regex", r"time.?out"],
            ["read", symbol],
            ["read", largest],
            ["graph"],
            ["audit"],
        ]
        rows = []
        for words in commands:
            label, command = " ".join(word[:24] for word in words if word != "--stdout"), [self.codebale, *words]
            rows += [Row(f"{label}, first", command, self.forget), Row(f"{label}, repeat", command)]
        stored = str(self.scratch / "pack")
        rows.append(Row("verify", [self.codebale, "verify", stored], self.warm(self.pack)))
        rows.append(Row("show", [self.codebale, "show", "1", "--from", stored]))
        library = Row("library: index and pack", [str(RELEASE / "examples/pack_tree"), ".", stored], self.forget)
        return [*rows, *([library] if shutil.which(library.command[0]) else [])]

    def mcp(self, runs: int) -> None:
        symbol = self.symbol()
        self.forget()
        pipe = subprocess.PIPE
        with subprocess.Popen([self.codebale, "mcp"], cwd=self.root, stdin=pipe, stdout=pipe, text=True) as server:

            def ask(method: str, params: dict[str, object]) -> float:
                assert server.stdin and server.stdout
                started = time.perf_counter()
                message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
                print(json.dumps(message), file=server.stdin, flush=True)
                reply = json.loads(server.stdout.readline())
                if "error" in reply or reply["result"].get("isError"):
                    raise SystemExit(f"{params}: {reply}")
                return time.perf_counter() - started

            client = {"name": "bench", "version": "1"}
            ask("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
            calls: dict[str, dict[str, object]] = {
                "overview": {},
                "search": {"query": QUERY},
                "read": {"target": symbol},
                "context": {"query": QUERY},
                "chunk": {"number": 1},
            }
            for name, arguments in calls.items():
                first, *rest = (ask("tools/call", {"name": name, "arguments": arguments}) for _ in range(runs + 1))
                print(f"  MCP {name:44}{statistics.median(rest) * 1000:9.1f} ms   first {first * 1000:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("trees", nargs="*", default=list(TREES), metavar="TREE")
    parser.add_argument("--codebale", default=str(RELEASE / "codebale"))
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--breadth", action="store_true")
    parser.add_argument("--only", default="", help="time only the rows whose label holds one of these, parted by |")
    args = parser.parse_args()
    for name in args.trees:
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(shutil.copytree(tree(name) if name in TREES else name, Path(scratch, "tree"), symlinks=True))
            bench = Bench(str(Path(args.codebale).resolve()), root)
            rows = bench.breadth() if args.breadth else bench.headline()
            rows = [row for row in rows if any(word in row.label for word in args.only.split("|"))]
            for _ in range(args.runs):
                for row in rows:
                    row.run(root)
            print(name)
            for row in rows:
                print(f"  {row.label:48}{statistics.median(row.seconds) * 1000:9.1f} ms{row.megabytes:7.0f} MB")
            if args.breadth:
                bench.mcp(args.runs)


if __name__ == "__main__":
    main()
