#!/usr/bin/env python3
"""Set the hook's answer plus one definition beside the whole file, for each Python file of over 1,000 lines.

    benches/agents/outline_cost.py TREE

The definition is the file's median function, found by Python's own parser. Tokens are o200k_base, by tiktoken.
"""

import ast
import statistics

import tiktoken
from hook_event import arguments, ask_hook, line_counts


def count(text: str) -> int:
    return len(tiktoken.get_encoding("o200k_base").encode_ordinary(text))


def median_function(text: str) -> int:
    lines = text.split("\n")
    functions = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)]
    spans = [(min(part.lineno for part in (node, *node.decorator_list)), node.end_lineno) for node in functions]
    return statistics.median_high([count("\n".join(lines[first - 1 : last])) for first, last in spans] or [0])


def main() -> None:
    binary, tree = arguments(__doc__)
    costs: list[tuple[int, int]] = []
    print(f"{'Whole':>7} {'Answer':>7} {'Median':>7} {'Share':>6}")
    for file in (file for file, lines in line_counts(tree).items() if lines > 1000):
        text, reason = file.read_text(), ask_hook(binary, tree, file)
        whole, answer, median = count(text), count(reason), median_function(text)
        # A file that the hook lets by is read whole.
        costs.append((answer + median if reason else whole, whole))
        print(f"{whole:7} {answer:7} {median:7} {costs[-1][0] / whole:6.1%}  {file.relative_to(tree)}")
    shares = [cost / whole for cost, whole in costs]
    total = sum(cost for cost, _ in costs) / sum(whole for _, whole in costs)
    print(f"{len(costs)} files: {total:.1%} in all, median {statistics.median(shares):.1%}, worst {max(shares):.1%}")


if __name__ == "__main__":
    main()
