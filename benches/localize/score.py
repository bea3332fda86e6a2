"""Runs a packer on each task, and counts the outputs that hold all of the answer.

python score.py --tasks T --trees D -- codebale pack {root} --query={query} --budget {budget} --stdout
"""

import subprocess

from tasks import Lines, Task, count_tokens, load, parser, summary

COMMENT_STARTS = ("#", "//", "/*", "* ", "*/")
# A hunk can be edited only if it is shown with this many lines before it or after it.
LINES_BESIDE_HUNK = 3


def code_only(text: str) -> str:
    """Packers may drop comments and indentation, so neither is compared."""
    lines = map(str.strip, text.split("\n"))
    return "".join(f"\n{line}" for line in lines if line not in ("", "*") and not line.startswith(COMMENT_STARTS))


def shows(code: str, task: Task, lines: Lines) -> bool:
    beside = LINES_BESIDE_HUNK if task.is_in_hunks else 0
    with_before = code_only(task.text(lines.path, lines.first - beside, lines.last))
    with_after = code_only(task.text(lines.path, lines.first, lines.last + beside))
    return (with_before or with_after) in code or (with_after or with_before) in code


def answers(output: str, task: Task) -> bool:
    code = code_only(output)
    return all(lines.path in output and shows(code, task, lines) for lines in task.answer)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--budget", type=int, default=8192)
    arguments.add_argument("--fold", type=int, help="score only the projects of this fold")
    arguments.add_argument("command", nargs="+", help="{root}, {query} and {budget} are filled in")
    args = arguments.parse_args()

    tasks = [task for task in load(args) if args.fold in (None, task.fold)]
    hits, sizes, names_test = [], [], []
    for task in tasks:
        command = [word.format(root=task.root, query=task.query, budget=args.budget) for word in args.command]
        output = subprocess.run(command, check=False, capture_output=True).stdout.decode("utf-8", "replace")
        hits.append(answers(output, task))
        sizes.append(count_tokens(output))
        if task.tests:
            names_test.append(any(path in output for path in task.tests))
    within = [hit and size <= args.budget for hit, size in zip(hits, sizes, strict=True)]
    print("within the budget:", summary(tasks, within))
    print("at any size:", summary(tasks, hits))
    print(f"a test that the change edited is named for {sum(names_test)} of {len(names_test)}")
    over = sum(size > args.budget for size in sizes)
    print(f"mean {sum(sizes) // len(sizes)} tokens, {over} over the budget, {sizes.count(0)} empty")


if __name__ == "__main__":
    main()
