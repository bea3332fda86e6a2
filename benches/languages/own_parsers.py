"""The definitions that a real parser finds, for the languages that Universal Ctags lacks or only guesses at.

They have the keys of its tags. Dart needs `dart` on the PATH, and Elixir `elixir`. Lua and Scala need Node.js, with the
packages `luaparse` and `scalameta-parsers` on its NODE_PATH.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import dart_compiler
import harness

SCRIPTS = Path(__file__).with_name("references")
COMMANDS: dict[str, list[str | Path]] = {
    "elixir": ["elixir", SCRIPTS / "definitions.exs"],
    "lua": ["node", SCRIPTS / "lua_definitions.cjs"],
    "scala": ["node", SCRIPTS / "scala_definitions.cjs"],
}
LANGUAGES = ("dart", *COMMANDS)


def tags(language: str, tree: Path, paths: Sequence[Path]) -> Iterator[dict[str, Any]]:
    if language == "dart":
        return dart_compiler.tags(tree, paths)
    return harness.records(COMMANDS[language], paths)
