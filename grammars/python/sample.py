#!/usr/bin/env python3
"""Keeps a shelf of books."""

import json
from dataclasses import dataclass

LIMIT = 40  # noqa: PLR2004


@dataclass
class Shelf:
    """Books in the order that they were added."""

    titles: list[str]

    def add(self, title: str) -> None:
        # A full shelf takes no more.
        # print(self.titles)
        if len(self.titles) < LIMIT:
            self.titles.append(title)

    def _dump(self) -> str:
        return json.dumps(self.titles)


async def load(
    path: str,  # relative to the library
) -> Shelf:
    def clean(title: str) -> str:
        return title.strip()

    return Shelf([clean(title) for title in path.split(",")])
