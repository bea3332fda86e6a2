"""Fits the weights of the ranking's signals, and checks them on each project with that project left out.

The model is a softmax over each task's candidates, fitted by Newton's method. Hit rates here come from an estimate
of a pack's frame; score.py measures real packs.
"""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from tasks import Task, load, parser, search, summary

Floats = NDArray[np.float64]

BUDGETS = (8192, 32768)
FIXED = "prior"
RIDGE = 0.5
# A project with more tasks than this counts by the square root of their number, so that none sets the weights alone.
FULL_VOICE = 30
PIECE_TOKENS, FILE_TOKENS, ORDERING_TOKENS = 20, 50, 30


@dataclass(frozen=True)
class Sample:
    task: Task
    signals: Floats
    fixed: Floats
    tokens: Floats
    files: list[str]
    answer: list[int]
    voice: float


def gather(codebale: str, tasks: list[Task]) -> tuple[list[str], list[Sample]]:
    names: dict[str, int] = {}
    sizes, samples = Counter(task.project for task in tasks), []
    for task in tasks:
        hits = search(codebale, task.query, task.root, "--explain", "--limit=2000")
        values = np.zeros((len(hits), 64))
        for row, hit in zip(values, hits, strict=True):
            for reason in hit["reasons"]:
                row[names.setdefault(reason["signal"], len(names))] = reason["value"]
        fixed = values[:, names.setdefault(FIXED, len(names))]
        answer = [at for function in task.answer for at, hit in enumerate(hits) if function.is_in(hit)]
        tokens, files = np.array([float(hit["tokens"]) for hit in hits]), [hit["path"] for hit in hits]
        voice = min(1.0, (FULL_VOICE / sizes[task.project]) ** 0.5)
        samples.append(Sample(task, values, fixed, tokens, files, answer, voice))
    fitted = sorted(set(names) - {FIXED})
    return fitted, with_columns(samples, [names[name] for name in fitted])


def with_columns(samples: list[Sample], columns: list[int]) -> list[Sample]:
    return [replace(sample, signals=sample.signals[:, columns]) for sample in samples]


def log_odds(sample: Sample, weights: Floats) -> Floats:
    scores = sample.signals @ weights + sample.fixed
    return np.asarray(scores - np.logaddexp.reduce(scores))


def fit(samples: list[Sample], start: Floats) -> Floats:
    weights = start
    while True:
        gradient, curvature = -RIDGE * weights, RIDGE * np.eye(len(weights))
        for sample in filter(lambda sample: sample.answer, samples):
            chances = np.exp(log_odds(sample, weights))
            centred = sample.signals - chances @ sample.signals
            gradient = gradient + sample.voice * centred[sample.answer].mean(axis=0)
            curvature = curvature + sample.voice * (centred.T * chances) @ centred
        step = np.linalg.solve(curvature, gradient)
        gain = float(step @ gradient)
        if gain < 0.1:
            return np.asarray(weights + step)
        weights = weights + step * min(1.0, 8 / gain**0.5)


def tokens_to_answer(sample: Sample, weights: Floats) -> float:
    """How large a pack must be to hold all of the answer."""
    if len(sample.answer) < len(sample.task.answer):
        return float("inf")
    missing, files, total = set(sample.answer), set(), 0.0
    for at in np.argsort(np.log(sample.tokens + ORDERING_TOKENS) - log_odds(sample, weights)):
        total += sample.tokens[at] + PIECE_TOKENS + FILE_TOKENS * (sample.files[at] not in files)
        files.add(sample.files[at])
        missing.discard(at)
        if not missing:
            break
    return total


def left_out(samples: list[Sample], start: Floats) -> list[Floats]:
    """For each sample, the weights fitted without its project."""
    projects = {sample.task.project for sample in samples}
    fitted = {name: fit([sample for sample in samples if sample.task.project != name], start) for name in projects}
    return [fitted[sample.task.project] for sample in samples]


def report(label: str, samples: list[Sample], weights: list[Floats], by_project: bool = False) -> None:
    pairs = list(zip(samples, weights, strict=True))
    needed = np.array([tokens_to_answer(*pair) for pair in pairs])
    loss = np.mean([-log_odds(sample, own)[sample.answer].mean() for sample, own in pairs if sample.answer])
    print(f"{label:20} loss {loss:.3f}", *(f"{np.mean(needed <= budget):.1%} in {budget}" for budget in BUDGETS))
    for budget in BUDGETS if by_project else ():
        print(f"  {budget}:", summary([sample.task for sample in samples], list(needed <= budget)))


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--codebale", default="codebale")
    arguments.add_argument("--ablate", action="store_true", help="also leave each signal out in turn")
    args = arguments.parse_args()

    names, samples = gather(args.codebale, load(args))
    weights = fit(samples, np.zeros(len(names)))
    print(", ".join(f"{name} {weight:.2f}" for name, weight in zip(names, weights, strict=True)))
    report("fitted", samples, [weights] * len(samples))
    report("project left out", samples, left_out(samples, weights), by_project=True)
    for at, name in enumerate(names if args.ablate else ()):
        others = [column for column in range(len(names)) if column != at]
        without = with_columns(samples, others)
        report(f"without {name}", without, left_out(without, weights[others]))


if __name__ == "__main__":
    main()
