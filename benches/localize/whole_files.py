"""The baseline of whole files chosen by BM25, and a reader of the best five beside one of five definitions.

The baseline is given an advantage: it ranks only files with the answer's extension, and no tests.
"""

import functools
import math
import re
from collections import Counter

from tasks import Task, count_tokens, load, parser, search, summary

BUDGETS = (8192, 32768)
READ = 5
NOT_SOURCE = re.compile(r"(^|/)(tests|testing|__tests__|docs?|examples)/|(^|/)test_|[._](test|spec)\.")
WORD_PART = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")


@functools.cache
def terms(text: str) -> Counter[str]:
    return Counter(map(str.lower, WORD_PART.findall(text)))


def ranked_files(task: Task) -> list[str]:
    extension = task.answer[0].path.rpartition(".")[2]
    paths = sorted(
        file.relative_to(task.root).as_posix() for file in task.root.rglob(f"*.{extension}") if file.is_file()
    )
    counts = {path: terms(f"{path}\n{task.text(path)}") for path in paths if not NOT_SOURCE.search(path)}
    lengths = {path: held.total() for path, held in counts.items()}
    mean_length = sum(lengths.values()) / len(lengths)
    scores = dict.fromkeys(counts, 0.0)
    for term in terms(task.query):
        holders = {path: held[term] for path, held in counts.items() if term in held}
        rarity = math.log((len(counts) + 1) / (len(holders) + 0.5))
        for path, count in holders.items():
            scores[path] += rarity * count / (count + 1.2 * (0.25 + 0.75 * lengths[path] / mean_length))
    return sorted(scores, key=lambda path: -scores[path])


def holds_answer(task: Task, ranked: list[str], budget: int) -> bool:
    """Takes each file, best first, that the budget still has room for. Frames are free."""
    missing = {function.path for function in task.answer}
    for path in ranked[:100]:
        if (size := count_tokens(task.text(path))) <= budget:
            budget -= size
            missing.discard(path)
    return not missing


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--codebale", default="codebale")
    args = arguments.parse_args()
    tasks = load(args)
    rankings = [ranked_files(task) for task in tasks]
    for budget in BUDGETS:
        hits = [holds_answer(task, ranked, budget) for task, ranked in zip(tasks, rankings, strict=True)]
        print(f"whole files in {budget} tokens:", summary(tasks, hits))

    hits, tokens = [], 0
    for task, ranked in zip(tasks, rankings, strict=True):
        hits.append(all(function.path in ranked[:READ] for function in task.answer))
        tokens += sum(count_tokens(task.text(path)) for path in ranked[:READ])
    print(f"the best {READ} files, mean {tokens // len(tasks)} tokens:", summary(tasks, hits))

    hits, tokens = [], 0
    for task in tasks:
        found = search(args.codebale, task.query, task.root, f"--limit={READ}")
        hits.append(all(any(map(function.are_in, found)) for function in task.answer))
        tokens += sum(count_tokens(task.text(hit["path"], *hit["lines"])) for hit in found)
    print(f"the best {READ} definitions, mean {tokens // len(tasks)} tokens:", summary(tasks, hits))


if __name__ == "__main__":
    main()
