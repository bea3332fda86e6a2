"""Counts how many of the functions and types that a reference finds are among codebale's definitions.

The reference is Universal Ctags, or for Dart, Elixir, Lua and Scala a parser of that language.
"""

import collections
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import harness
import own_parsers

GOAL = 0.99
KINDS = {
    *("function", "func", "method", "singletonMethod", "generator", "getter", "setter", "methodSpec", "prototype"),
    *("class", "struct", "union", "enum", "interface", "trait", "typedef", "type", "talias", "typealias", "object"),
    *("annotation", "module"),
}
CTAGS = ["ctags", "--output-format=json", "--fields=+nl", "--extras=-{anonymous}", "--sort=no", "-o", "-"]
LANGUAGES = [
    "--languages=C,C++,C#,Go,Java,JavaScript,Kotlin,PHP,Python,Ruby,Rust,Sh,TypeScript",
    "--map-TypeScript=+.tsx",
]


def last_word(name: str) -> str:
    """The two spell operators, destructors and qualified names differently."""
    words: list[str] = re.findall(r"\w+", name)
    return "operator" if "operator" in words else "".join(words[-1:])


def is_definition(tag: dict[str, Any]) -> bool:
    """Leaves out what Ctags takes for a function or a type, but is a lambda, a variable, a call or an alias."""
    name, line = tag["name"], str(tag.get("pattern"))
    mistakes = {
        "C#": "." in name or line.startswith("/^using "),
        "JavaScript": tag["kind"] == "class" and not re.search(r"\b(class|function)\b", line),
        "Kotlin": name == "<lambda>" or (tag["kind"] == "method" and "fun" not in line),
        "Sh": name.endswith("="),
    }
    return tag["kind"] in KINDS and not mistakes.get(tag["language"])


def is_found(tag: dict[str, Any], definitions: list[dict[str, Any]]) -> bool:
    """Whether a definition has its name on the tag's line, or has the tag's name and holds that line."""
    return any(
        found["name_line"] == tag["line"]
        or (
            found["lines"][0] <= tag["line"] <= found["lines"][1] and last_word(found["name"]) == last_word(tag["name"])
        )
        for found in definitions
    )


def reference_tags(tree: Path, outlines: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield from filter(is_definition, harness.records(CTAGS + LANGUAGES, [Path(path) for path in outlines]))
    for language in own_parsers.LANGUAGES:
        paths = [Path(path) for path, outline in outlines.items() if outline["language"] == language]
        yield from own_parsers.tags(language, tree, paths)


def main() -> None:
    args = harness.parser(__doc__).parse_args()
    lowest = 1.0
    for tree in args.trees:
        paths = [tree / file["path"] for file in harness.graph(args.target, tree)["files"]]
        outlines = {file["path"]: file for file in harness.outlines(args.target, paths) if file["language"]}
        found: dict[str, list[bool]] = collections.defaultdict(list)
        for tag in reference_tags(tree, outlines):
            outline = outlines[tag["path"]]
            found[outline["language"]].append(is_found(tag, outline["definitions"]))
            if args.verbose and not found[outline["language"]][-1]:
                print(f"  {tag['path']}:{tag['line']} {tag['kind']} {tag['name']} {str(tag.get('pattern'))[:100]}")
        for language, results in sorted(found.items()):
            print(f"{tree} {language}: {sum(results)} of {len(results)}, {sum(results) / len(results):.2%}")
            lowest = min(lowest, sum(results) / len(results))
    sys.exit(lowest < GOAL)


if __name__ == "__main__":
    main()
