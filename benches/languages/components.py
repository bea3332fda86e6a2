"""Checks Vue, Svelte and Astro components against their own compilers.

Set NODE_PATH to a `node_modules` that has `@vue/compiler-sfc`, `pug`, `postcss-scss`, `svelte` and `@astrojs/compiler`.

Definitions: each function, type and variable that the compiler sees at the top of a script, and each method among Vue's
options, must be a definition on that line. A file that the compiler takes must still parse without comments or bodies.

Imports: each import of a component that the compiler sees in another must be an edge. The compilers resolve nothing, so a
relative specifier is taken to mean the file at that path, and any other the files nearest the root whose paths end with all
but its first name.

Tags: `uses` of some random components must list each line on which a pattern finds their tags, in either spelling. A line
in a comment does not count. Nor does one in a file that imports the name from a module that is not the component, or
has a constant with that name.
"""

import json
import posixpath
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import harness
from definitions import GOAL
from reparse import MODES, rejected, shown

EXTENSIONS = (".vue", ".svelte", ".astro")
LEAST_RECALL = 0.98
COMMENT = re.compile(r"<!--.*?-->|^\s*/\*.*?\*/|^\s*//[^\n]*", re.DOTALL | re.MULTILINE)


def meanings(importer: str, specifier: str, files: list[str]) -> set[str]:
    """Those of the files that a specifier may mean."""
    is_relative = specifier.startswith(".")
    path = posixpath.normpath(f"{posixpath.dirname(importer)}/{specifier}") if is_relative else specifier
    spellings = [path, *(f"{path}{index}.{suffix}" for index in ("", "/index") for suffix in ("vue", "js", "ts"))]
    if is_relative:
        return set(spellings).intersection(files)
    is_alias = specifier.startswith(("@/", "~", "$")) or specifier.endswith(EXTENSIONS)
    endings = tuple(f"/{spelling.partition('/')[2]}" for spelling in spellings)
    found = [file for file in files if is_alias and f"/{file}".endswith(endings)]
    least_depth = min((file.count("/") for file in found), default=0)
    return {file for file in found if file.count("/") == least_depth}


def compile_all(paths: list[Path]) -> list[dict[str, Any]]:
    return list(harness.records(["node", Path(__file__).with_name("component_compilers.cjs")], paths))


def definitions_in(paths: list[Path]) -> list[Any]:
    return [record["definitions"] for record in compile_all(paths)]


def check_definitions(target: Path, tree: Path, compiled: dict[str, Any], verbose: bool) -> bool:
    taken = [path for path in compiled if compiled[path]["definitions"] is not None]
    expected = found = 0
    for path, outline in zip(taken, harness.outlines(target, [tree / path for path in taken]), strict=True):
        ours = {(definition["name"], definition["name_line"]) for definition in outline["definitions"]}
        for name, line in compiled[path]["definitions"]:
            expected += 1
            found += (name, line) in ours
            if verbose and (name, line) not in ours:
                print(f"  missing {path}:{line} {name}")
    broken: set[str] = set()
    for mode in MODES:
        texts = shown(target, tree, mode)
        broken |= rejected(definitions_in, {path: texts[path] for path in taken})
    print(f"{tree}: {found} of {expected} definitions;", end=" ")
    print(f"the compiler takes {len(taken)} of {len(compiled)} files, and {len(broken)} break", *sorted(broken))
    return found >= GOAL * expected and not broken


def check_imports(tree: Path, compiled: dict[str, Any], graph: dict[str, Any], verbose: bool) -> bool:
    files = [file["path"] for file in graph["files"]]
    edges = {(edge["from"], edge["to"]) for edge in graph["edges"] if edge["kind"] == "import"}
    expected = found = 0
    for importer, record in compiled.items():
        for specifier in sorted(set(record["imports"] or [])):
            targets = meanings(importer, specifier, files).intersection(compiled) - {importer}
            is_edge = any((importer, target) in edges for target in targets)
            expected += bool(targets)
            found += is_edge
            if verbose and targets and not is_edge:
                print("  missing", importer, "->", specifier)
    print(f"{tree}: {found} of {expected} imports are edges")
    return found >= LEAST_RECALL * expected


def name_of(component: str) -> str:
    path = Path(component)
    stem = re.sub(r"\.(client|server|global)$", "", path.stem)
    words = re.findall(r"[^\W_]+", path.parent.name if stem == "index" else stem)
    return "".join(word[0].upper() + word[1:] for word in words)


def tags_of(component: str, texts: dict[str, str]) -> Iterator[tuple[str, int]]:
    """The lines that open or close a tag with the component's name. A native tag such as `<button>` is none."""
    name = name_of(component)
    hyphenated = re.sub(r"(?<=.)([A-Z])", r"-\1", name).lower()
    spellings = [name, hyphenated] if component.endswith(".vue") and "-" in hyphenated else [name]
    tag = re.compile(rf"(?:(?<![\w.])<|</)(?:{'|'.join(spellings)})(?![\w.\[-])")
    for path, text in texts.items():
        imported = re.search(rf"import\s[^;'\"]*\b{name}\b[^;'\"]*['\"]([^'\"]+)", text)
        if imported and component not in meanings(path, imported[1], [component]):
            continue
        if re.search(rf"\bconst {name} = (?!.*\bimport\(|defineAsyncComponent)", text):
            continue
        for found in tag.finditer(text):
            yield path, text.count("\n", 0, found.start()) + 1


def check_tags(target: Path, tree: Path, components: list[str], count: int) -> bool:
    texts = {path: (tree / path).read_text(encoding="utf-8", errors="replace") for path in components}
    texts = {path: COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text) for path, text in texts.items()}
    shuffled = random.Random(0).sample(components, len(components))
    checked = expected = missed = 0
    for component in shuffled:
        tags = set(tags_of(component, texts))
        if not tags:
            continue
        uses = json.loads(harness.output(target / "codebale", "uses", "--json", "-C", tree, component))["uses"]
        for path, line in sorted(tags - {(use["path"], use["line"]) for use in uses}):
            print(f"  {component} misses {path}:{line}")
            missed += 1
        expected += len(tags)
        checked += 1
        if checked == count:
            break
    print(f"{tree}: uses of {checked} components list {expected - missed} of {expected} lines with their tags")
    return missed == 0


def main() -> None:
    options = harness.parser(__doc__)
    options.add_argument("--count", type=int, default=20, help="how many components with tags to ask about")
    args = options.parse_args()
    has_passed = True
    for tree in args.trees:
        graph = harness.graph(args.target, tree)
        components = [file["path"] for file in graph["files"] if file["path"].endswith(EXTENSIONS)]
        compiled = dict(zip(components, compile_all([tree / path for path in components]), strict=True))
        has_passed &= check_definitions(args.target, tree, compiled, args.verbose)
        has_passed &= check_imports(tree, compiled, graph, args.verbose)
        has_passed &= check_tags(args.target, tree, components, args.count)
    sys.exit(not has_passed)


if __name__ == "__main__":
    main()
