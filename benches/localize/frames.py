"""Measures the share of a query's pack that is not the code it chose: frames, repeated lines, marks and runners-up."""

import re
import statistics
import subprocess

from tasks import Task, count_tokens, load, parser

PART = re.compile(
    r"^## (`?)(?P<path>.+?)\1(?:, lines? (?P<ranges>[-\d, ]+))?\n\n(`{3,})\w*\n(?P<code>.*?)^\4\n",
    re.DOTALL | re.MULTILINE,
)
GAP_MARK = re.compile(r"… lines? [-\d]+")


def own_tokens(task: Task, part: re.Match[str]) -> int:
    """The tokens of the lines that a part's heading lists, but no more than it shows, since comments may be dropped."""
    if not (task.root / part["path"]).is_file():
        return 0
    shown = count_tokens("\n".join(line for line in part["code"].split("\n") if not GAP_MARK.search(line)))
    if not part["ranges"]:
        return shown
    ranges = [text.split("-") for text in part["ranges"].split(", ")]
    return min(shown, count_tokens("\n".join(task.text(part["path"], int(ends[0]), int(ends[-1])) for ends in ranges)))


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--codebale", default="codebale")
    arguments.add_argument("--budget", default="8192")
    args = arguments.parse_args()

    shares, part_counts = [], []
    for task in load(args):
        command = [args.codebale, "pack", "--stdout", f"--budget={args.budget}", f"--query={task.query}", task.root]
        output = subprocess.run(command, check=True, capture_output=True).stdout.decode()
        parts = list(PART.finditer(output))
        shares.append(1 - sum(own_tokens(task, part) for part in parts) / count_tokens(output))
        part_counts.append(len(parts))
    print(f"at the median, {statistics.median(shares):.1%} of the tokens, and {statistics.median(part_counts)} parts")


if __name__ == "__main__":
    main()
