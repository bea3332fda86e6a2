"""Checks the edges and the uses of Vue and Svelte components.

Imports: each import of a component that the framework's compiler sees in another must be an edge. Set NODE_PATH to a
`node_modules` that has `@vue/compiler-sfc` and `svelte`. The compilers resolve nothing, so a relative specifier is taken to
mean the file at that path, and any other each component whose path ends with all but its first name.

Tags: `uses` of some random components must list each line on which a pattern finds their tags, in either spelling. A line
in a comment does not count. Nor does one in a file that imports the name from a module that is not the component.
"""

import json
import posixpath
import random
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import harness

EXTENSIONS = (".vue", ".svelte")
LEAST_RECALL = 0.98
COMMENT = re.compile(r"<!--.*?-->|^\s*/\*.*?\*/|^\s*//[^\n]*", re.DOTALL | re.MULTILINE)


def meanings(importer: str, specifier: str, components: list[str]) -> set[str]:
    """The components that a specifier may mean."""
    is_relative = specifier.startswith(".")
    path = posixpath.normpath(f"{posixpath.dirname(importer)}/{specifier}") if is_relative else specifier
    spellings = (path, f"{path}.vue", f"{path}/index.vue")
    if is_relative:
        return set(spellings).intersection(components)
    is_alias = specifier.startswith(("@/", "~", "$")) or specifier.endswith(EXTENSIONS)
    endings = tuple(f"/{spelling.partition('/')[2]}" for spelling in spellings)
    return {component for component in components if is_alias and f"/{component}".endswith(endings)}


def check_imports(tree: Path, components: list[str], edges: set[tuple[str, str]], verbose: bool) -> bool:
    script = Path(__file__).with_name("component_imports.cjs").resolve()
    with tempfile.NamedTemporaryFile("w") as listing:
        json.dump(components, listing)
        listing.flush()
        imports: dict[str, list[str] | None] = json.loads(harness.output("node", script, listing.name, cwd=tree))
    expected = found = 0
    for importer, specifiers in imports.items():
        for specifier in sorted(set(specifiers or [])):
            targets = meanings(importer, specifier, components) - {importer}
            is_edge = any((importer, target) in edges for target in targets)
            expected += bool(targets)
            found += is_edge
            if verbose and targets and not is_edge:
                print("  missing", importer, "->", specifier)
    unread = sum(specifiers is None for specifiers in imports.values())
    print(f"{tree}: {found} of {expected} imports are edges; the compiler read all but {unread} of {len(imports)} files")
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
        edges = {(edge["from"], edge["to"]) for edge in graph["edges"] if edge["kind"] == "import"}
        has_passed &= check_imports(tree, components, edges, args.verbose)
        has_passed &= check_tags(args.target, tree, components, args.count)
    sys.exit(not has_passed)


if __name__ == "__main__":
    main()
