"""Fits the weights of the ranking's signals, and writes them into src/search/signals.rs.

The model is a softmax over each task's candidates, fitted by Newton's method. The binary must have been built with the
weights that the file now has. To score projects with weights that never saw them, fit with --without-fold N, build, and
run score.py --fold N.
"""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tasks import Task, load, parser, search

Floats = NDArray[np.float64]

SIGNALS_FILE = Path(__file__).resolve().parents[2] / "src/search/signals.rs"
SIGNAL_ROW = re.compile(r'"(\w+)", (-?\d+\.\d+), (-?\d+\.\d+);')
# These are set by hand, since the tasks do not show what they are for. See the comments beside them.
FIXED = ("prior", "name", "label", "copy")
CANDIDATES = 1000
# One penalty keeps the weights small, and the other keeps a signal's two weights close.
RIDGE, RIDGE_BETWEEN = 0.25, 2.0
# A project with more tasks than this counts by the square root of their number, so that none sets the weights alone.
FULL_VOICE = 30


@dataclass(frozen=True)
class Weights:
    """The table in the source. A query's weight is between `short` and `long`, by its number of terms."""

    names: list[str]
    short: Floats
    long: Floats

    def longness(self, hit: dict[str, Any]) -> float:
        """Where a hit's query stands from short (0) to long (1), as the weight that changes most shows it."""
        weights = {self.names.index(reason["signal"]): reason["weight"] for reason in hit["reasons"]}
        changes = self.long - self.short
        at = max(weights, key=lambda at: abs(changes[at]))
        return float((weights[at] - self.short[at]) / changes[at])


@dataclass(frozen=True)
class Sample:
    # A row for each candidate: the values for the short query's weights, and then those for the long query's.
    signals: NDArray[np.float32]
    answer: list[int]
    voice: float


def read_weights() -> Weights:
    names, short, long = zip(*SIGNAL_ROW.findall(SIGNALS_FILE.read_text("utf-8")), strict=True)
    return Weights(list(names), np.array(short, dtype=float), np.array(long, dtype=float))


def write_weights(weights: Weights) -> None:
    def row(found: re.Match[str]) -> str:
        at = weights.names.index(found[1])
        return f'"{found[1]}", {weights.short[at]:.2f}, {weights.long[at]:.2f};'

    SIGNALS_FILE.write_text(SIGNAL_ROW.sub(row, SIGNALS_FILE.read_text("utf-8")), "utf-8")


def gather(codebale: str, tasks: list[Task], weights: Weights) -> list[Sample]:
    """A sample for each task that has some of its answer among its candidates."""
    columns = {name: at for at, name in enumerate(weights.names)}
    sizes, samples = Counter(task.project for task in tasks), []
    for task in tasks:
        hits = search(codebale, task.query, task.root, "--explain", f"--limit={CANDIDATES}")
        answer = [at for at, hit in enumerate(hits) if any(lines.overlap(hit) for lines in task.answer)]
        if not answer:
            continue
        values = np.zeros((len(hits), len(columns)), dtype=np.float32)
        for row, hit in zip(values, hits, strict=True):
            for reason in hit["reasons"]:
                row[columns[reason["signal"]]] = reason["value"]
        longness = weights.longness(hits[0])
        voice = min(1.0, (FULL_VOICE / sizes[task.project]) ** 0.5)
        samples.append(Sample(np.hstack([values * (1 - longness), values * longness]), answer, voice))
    return samples


def fit(samples: list[Sample], start: Weights) -> Weights:
    weights = np.concatenate([start.short, start.long])
    free = [at for at, name in enumerate(2 * start.names) if name not in FIXED]
    same = np.eye(len(start.names))
    penalty = RIDGE * np.eye(len(weights)) + RIDGE_BETWEEN * np.block([[same, -same], [-same, same]])
    gain = float("inf")
    while gain > 0.1:
        gradient, curvature = -penalty @ weights, penalty.copy()
        for sample in samples:
            scores = sample.signals @ weights
            chances = np.exp(scores - np.logaddexp.reduce(scores))
            centred = sample.signals - chances @ sample.signals
            gradient += sample.voice * centred[sample.answer].mean(axis=0)
            curvature += sample.voice * (centred.T * chances) @ centred
        step = np.linalg.solve(curvature[np.ix_(free, free)], gradient[free])
        gain = float(step @ gradient[free])
        # Far from the optimum a whole step overshoots.
        weights[free] += step * min(1.0, 8 / gain**0.5)
    short, long = np.split(weights, 2)
    return Weights(start.names, short, long)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--codebale", default="codebale")
    arguments.add_argument("--without-fold", type=int, metavar="N", help="leave out the projects of this fold")
    args = arguments.parse_args()

    start = read_weights()
    tasks = [task for task in load(args) if task.fold != args.without_fold]
    write_weights(fit(gather(args.codebale, tasks, start), start))


if __name__ == "__main__":
    main()
