"""Prints a seeded random sample of the lines that ruff's ERA001 flags, each marked dropped or kept, for labelling.

Recall is the share marked dropped among those that really are disabled code.
"""

import json
import random
from pathlib import Path

import common


def flagged(codebale: str, tree: Path) -> list[common.Passage]:
    gone = {(drop.path, line) for drop in common.dropped(codebale, tree) for line in range(drop.first, drop.last + 1)}
    ruff = ("ruff", "check", "--isolated", "--no-cache", "--exit-zero", "--select=ERA001", "--output-format=json")
    findings = [finding for finding in json.loads(common.output(*ruff, tree)) if finding["code"] == "ERA001"]
    places = sorted((tree / Path(f["filename"]).relative_to(tree.resolve()), f["location"]["row"]) for f in findings)
    return [common.Passage(path, line, line, "dropped" if (path, line) in gone else "kept") for path, line in places]


def main() -> None:
    options = common.parser(__doc__)
    common.add_sampling(options, 200)
    options.add_argument("--only", choices=["dropped", "kept"], help="sample only these")
    args = options.parse_args()

    lines = [line for tree in args.trees for line in flagged(args.codebale, tree)]
    eligible = [line for line in lines if args.only in (None, line.note)]
    sample = random.Random(args.seed).sample(eligible, min(args.size, len(eligible)))
    for number, line in enumerate(sample, 1):
        print(line.show(number, context=3))
    for name, group in (("flagged", lines), ("sampled", sample)):
        print(f"{name}: {len(group)}, of which dropped: {sum(line.note == 'dropped' for line in group)}")


if __name__ == "__main__":
    main()
