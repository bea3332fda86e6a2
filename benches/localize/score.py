"""Runs a packer on each task, and counts the outputs that hold every function of the answer whole.

python score.py --tasks T --trees D -- codebale pack {root} --query={query} --budget {budget} --stdout
"""

import subprocess

from tasks import Task, count_tokens, load, parser, summary

COMMENT_STARTS = ("#", "//", "/*", "* ", "*/")


def code_only(text: str) -> str:
    """Packers may drop comments and indentation, so neither is compared."""
    lines = map(str.strip, text.split("\n"))
    return "".join(f"\n{line}" for line in lines if line not in ("", "*") and not line.startswith(COMMENT_STARTS))


def answers(output: str, task: Task) -> bool:
    shown = code_only(output)
    return all(f.path in output and code_only(task.text(f.path, f.first, f.last)) in shown for f in task.answer)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--budget", type=int, default=8192)
    arguments.add_argument("command", nargs="+", help="{root}, {query} and {budget} are filled in")
    args = arguments.parse_args()

    tasks, hits, sizes = load(args), [], []
    for task in tasks:
        command = [word.format(root=task.root, query=task.query, budget=args.budget) for word in args.command]
        output = subprocess.run(command, check=False, capture_output=True).stdout.decode("utf-8", "replace")
        hits.append(answers(output, task))
        sizes.append(count_tokens(output))
    within = [hit and size <= args.budget for hit, size in zip(hits, sizes, strict=True)]
    print("within the budget:", summary(tasks, within))
    print("at any size:", summary(tasks, hits))
    over = sum(size > args.budget for size in sizes)
    print(f"mean {sum(sizes) // len(sizes)} tokens, {over} over the budget, {sizes.count(0)} empty")


if __name__ == "__main__":
    main()
