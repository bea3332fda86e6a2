#!/usr/bin/env python3
"""Time the read hook, and a search through a running MCP server, on a tree of Python.

    benches/agents/latency.py TREE

The hook's times include starting its process. The file of 5,000 lines is the start of the tree's longest files. The
server runs on a copy of the tree with an empty cache, and is given time to parse ahead. Each new query is the first line
of a random docstring, and each edit adds a line to a random file.
"""

import itertools
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from hook_event import arguments, ask_hook, line_counts

RUNS = 100
IDLE_SECONDS = 10
QUERIES = ["get_or_create", "password reset token expires", "the connection is closed twice when a request times out"]


def report(label: str, work: Callable[[], object], prepare: Callable[[], object] = lambda: None) -> None:
    times = []
    for _ in range(RUNS):
        prepare()
        started = time.perf_counter()
        work()
        times.append((time.perf_counter() - started) * 1000)
    slow = statistics.quantiles(times, n=10)[-1]
    print(f"{label:32} best {min(times):6.1f} ms   median {statistics.median(times):6.1f} ms   9 in 10 {slow:6.1f} ms")


def report_once(label: str, work: Callable[[], object]) -> None:
    started = time.perf_counter()
    work()
    print(f"{label:32} once {(time.perf_counter() - started) * 1000:6.1f} ms")


def time_hook(binary: Path, tree: Path) -> None:
    lines = line_counts(tree)
    longest = sorted(lines, key=lambda file: -lines[file])
    small = next(file for file in longest if not ask_hook(binary, tree, file))
    report("hook, a bounded read", lambda: ask_hook(binary, tree, longest[0], limit=100))
    report(f"hook, a file of {lines[small]} lines", lambda: ask_hook(binary, tree, small))
    with tempfile.TemporaryDirectory() as folder:
        large = Path(folder, "large.py")
        code = (line for file in longest for line in file.read_text().splitlines(keepends=True))
        large.write_text("".join(itertools.islice(code, 5000)))
        # In a repository the hook also has to ask for git's rules.
        subprocess.run(["git", "init", "--quiet", folder], check=True)
        assert "Outline of" in ask_hook(binary, large.parent, large)
        report("hook, an outline of 5,000 lines", lambda: ask_hook(binary, large.parent, large))


def time_server(binary: Path, tree: Path) -> None:
    draw, sources = random.Random(1), sorted(tree.rglob("*.py"))
    texts = (file.read_text(errors="replace") for file in sources)
    sentences = sorted({found for text in texts for found in re.findall(r'"""\s*([A-Z][a-z ]{20,})', text)})
    new_queries = iter(draw.sample(sentences, 2 * RUNS))

    def edit() -> None:
        with draw.choice(sources).open("a") as file:
            file.write("\n# One more line.\n")

    with subprocess.Popen([binary, "mcp", tree], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:

        def request(method: str, params: dict[str, object]) -> None:
            assert server.stdin and server.stdout
            message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            print(json.dumps(message), file=server.stdin, flush=True)
            assert not json.loads(server.stdout.readline())["result"].get("isError")

        def search(query: str) -> None:
            request("tools/call", {"name": "search", "arguments": {"query": query}})

        queries, client = itertools.cycle(QUERIES), {"name": "latency", "version": "1"}
        request("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client})
        report_once("server, the first search", lambda: search(next(queries)))
        time.sleep(IDLE_SECONDS)
        report("server, a search again", lambda: search(next(queries)))
        report("server, a new search", lambda: search(next(new_queries)))
        report("server, a new one after an edit", lambda: search(next(new_queries)), edit)


if __name__ == "__main__":
    binary, tree = arguments(__doc__)
    time_hook(binary, tree)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CODEBALE_CACHE_DIR"] = str(Path(scratch, "cache"))
        time_server(binary, Path(shutil.copytree(tree, Path(scratch, "tree"), symlinks=True)))
