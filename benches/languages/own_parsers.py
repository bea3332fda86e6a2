"""The definitions that a real parser finds, for the languages that Universal Ctags lacks or only guesses at.

They have the keys of its tags. Dart needs `dart` on the PATH, and Elixir `elixir`. Lua and Scala need Node.js, with the
packages `luaparse` and `scalameta-parsers` on its NODE_PATH.
"""

import json
import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import harness

SCRIPTS = Path(__file__).with_name("references")
COMMANDS: dict[str, list[str | Path]] = {
    "elixir": ["elixir", SCRIPTS / "definitions.exs"],
    "lua": ["node", SCRIPTS / "lua_definitions.cjs"],
    "scala": ["node", SCRIPTS / "scala_definitions.cjs"],
}
LANGUAGES = ("dart", *COMMANDS)


def dart_packages(tree: Path) -> list[dict[str, str]]:
    """The tree's own packages, as the compiler's `package_config.json` lists them."""
    packages = {}
    for manifest in sorted(tree.resolve().rglob("pubspec.yaml")):
        if name := re.search(r"^name: *(\w+)", manifest.read_text(encoding="utf-8"), re.MULTILINE):
            packages[name[1]] = {"name": name[1], "rootUri": manifest.parent.as_uri(), "packageUri": "lib/"}
    return list(packages.values())


def tags(language: str, tree: Path, paths: Sequence[Path]) -> Iterator[dict[str, Any]]:
    if language != "dart":
        yield from harness.records(COMMANDS[language], paths)
        return
    with tempfile.TemporaryDirectory() as folder:
        settings = Path(folder, "package_config.json")
        settings.write_text(json.dumps({"configVersion": 2, "packages": dart_packages(tree)}), encoding="utf-8")
        # Tests need the package `test`, which is in no project's tree.
        libraries = [path for path in paths if "lib" in path.parts]
        yield from harness.records(["dart", f"--packages={settings}", SCRIPTS / "definitions.dart"], libraries)
