"""Prints a seeded random sample of the comments that codebale drops, for labelling."""

import random
from collections import Counter

import common


def main() -> None:
    options = common.parser(__doc__)
    common.add_sampling(options, 200)
    options.add_argument("--reason", action="append", help="sample only these kinds")
    args = options.parse_args()

    drops = [drop for tree in args.trees for drop in common.dropped(args.codebale, tree)]
    eligible = [drop for drop in drops if not args.reason or drop.note in args.reason]
    sample = random.Random(args.seed).sample(eligible, min(args.size, len(eligible)))
    for number, drop in enumerate(sample, 1):
        print(drop.show(number, longest=2 if drop.note == "boilerplate" else 8))
    print("dropped:", dict(Counter(drop.note for drop in drops)))
    print("sampled:", dict(Counter(drop.note for drop in sample)))


if __name__ == "__main__":
    main()
