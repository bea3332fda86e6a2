#!/usr/bin/env python3
"""Time the read hook, and a search through a running MCP server, on a tree of Python.

    benches/agents/latency.py TREE

The hook's times include starting its process. The file of 5,000 lines is the start of the tree's longest files.
"""

import itertools
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from hook_event import arguments, ask_hook, line_counts

RUNS = 100
QUERIES = ["get_or_create", "password reset token expires", "the connection is closed twice when a request times out"]


def report(label: str, work: Callable[[], object]) -> None:
    times = []
    for _ in range(RUNS):
        started = time.perf_counter()
        work()
        times.append((time.perf_counter() - started) * 1000)
    slow = statistics.quantiles(times, n=10)[-1]
    print(f"{label:32} best {min(times):6.1f} ms   median {statistics.median(times):6.1f} ms   9 in 10 {slow:6.1f} ms")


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
    with subprocess.Popen([binary, "mcp", tree], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:

        def request(method: str, params: dict[str, object]) -> None:
            assert server.stdin and server.stdout
            message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            print(json.dumps(message), file=server.stdin, flush=True)
            assert not json.loads(server.stdout.readline())["result"].get("isError")

        def search() -> None:
            request("tools/call", {"name": "search", "arguments": {"query": next(queries)}})

        queries, client = itertools.cycle(QUERIES), {"name": "latency", "version": "1"}
        request("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client})
        search()
        report("server, a search", search)


if __name__ == "__main__":
    binary, tree = arguments(__doc__)
    time_hook(binary, tree)
    time_server(binary, tree)
