"""Compares codebale's edges with those of a language's own toolchain, which must be installed.

typescript  the compiler's resolution of each import (set NODE_PATH to a `node_modules` that has `typescript`)
go          `go list`, package by package
gcc         `gcc -MM`, with all that each source includes at any depth (give the project's own flags with --flags)
gcc-all     the same with every `#if` taken out, since a pack is not built for one system
java        `jdeps` on what `javac` makes of the tree, against import and name edges (--flags go to `javac`)
"""

import collections
import json
import os
import re
import shlex
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import harness

Edges = set[tuple[str, str]]


@dataclass(frozen=True)
class Project:
    root: Path
    files: set[str]
    imports: Edges
    names: Edges
    flags: list[str]

    def having(self, *suffixes: str) -> list[str]:
        return sorted(path for path in self.files if path.endswith(suffixes))


def typescript(project: Project) -> tuple[Edges, Edges]:
    files = set(project.having(".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"))
    script = Path(__file__).with_name("typescript_edges.cjs").resolve()
    with tempfile.NamedTemporaryFile("w") as listing:
        json.dump(sorted(files), listing)
        listing.flush()
        edges = json.loads(harness.output("node", script, listing.name, cwd=project.root))
    expected = {(source, target) for source, target in edges if target in files}
    return {edge for edge in project.imports if files.issuperset(edge)}, expected


def go(project: Project) -> tuple[Edges, Edges]:
    fields = "{{.Dir}}|{{.ImportPath}}|{{.GoFiles}} {{.CgoFiles}} {{.TestGoFiles}} {{.XTestGoFiles}}"
    template = fields + "|{{.Imports}} {{.TestImports}} {{.XTestImports}}"
    os.environ.update(GOPROXY="off", GOTOOLCHAIN="local")
    rows = [
        row.split("|")
        for row in harness.output("go", "list", "-e", "-f", template, "./...", cwd=project.root).splitlines()
    ]
    folders = {name: os.path.relpath(folder, project.root.resolve()) for folder, name, _, _ in rows}
    built, expected = set(), set()
    for _, name, files, imports in rows:
        built |= {os.path.normpath(f"{folders[name]}/{file}") for file in re.findall(r"[^][ ]+", files)}
        expected |= {(folders[name], folders[other]) for other in re.findall(r"[^][ ]+", imports) if other in folders}
    # Files for other systems are in the pack, but not in the build.
    found = {(str(Path(a).parent), str(Path(b).parent)) for a, b in project.imports if a in built}
    return found, expected


def gcc(project: Project) -> tuple[Edges, Edges]:
    included = collections.defaultdict(set)
    for source, target in project.imports:
        included[source].add(target)
    found, expected = set(), set()
    for source in project.having(".c", ".cc", ".cpp"):
        rule = harness.output("gcc", "-MM", "-MG", *project.flags, source, cwd=project.root, check=False)
        expected |= {
            (source, header) for header in {os.path.normpath(word) for word in rule.split()[1:]} & project.files
        }
        reached = {source}
        while further := set().union(*(included[file] for file in reached)) - reached:
            reached |= further
        found |= {(source, header) for header in reached}
    return found, expected


def gcc_all(project: Project) -> tuple[Edges, Edges]:
    with tempfile.TemporaryDirectory() as folder:
        for path in project.files:
            includes = re.findall(
                rb'^[ \t]*#[ \t]*include[ \t]*[<"].*?[>"]', (project.root / path).read_bytes(), re.MULTILINE
            )
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            # gcc takes two files with the same text for one.
            Path(folder, path).write_bytes(b"\n".join([b"#pragma once // " + path.encode(), *includes, b""]))
        return gcc(replace(project, root=Path(folder), flags=[*project.flags, "-nostdinc"]))


def java(project: Project) -> tuple[Edges, Edges]:
    sources = [path for path in project.having(".java") if not path.endswith("-info.java")]
    homes = {}
    with tempfile.TemporaryDirectory() as classes:
        harness.output("javac", "-nowarn", "-proc:none", "-d", classes, *project.flags, *sources, cwd=project.root)
        uses = re.findall(r"^\s+(\S+)\s+-> (\S+)", harness.output("jdeps", "-v", "-filter:none", classes), re.MULTILINE)
    for path in sources:
        package = re.search(r"^package ([\w.]+)", (project.root / path).read_text(encoding="utf-8"), re.MULTILINE)
        homes[f"{package[1]}.{Path(path).stem}" if package else Path(path).stem] = path
    outer = ((a.partition("$")[0], b.partition("$")[0]) for a, b in uses)
    return project.imports | project.names, {(homes[a], homes[b]) for a, b in outer if a in homes and b in homes}


# With the least precision and recall. Class files say nothing of constants, of some annotations or of Javadoc's imports.
TOOLCHAINS = {
    "typescript": (typescript, 0.98, 0.95),
    "go": (go, 0.98, 0.95),
    "gcc": (gcc, 0.98, 0.95),
    "gcc-all": (gcc_all, 0.98, 0.95),
    "java": (java, 0, 0.9),
}


def main() -> None:
    options = harness.parser(__doc__)
    options.add_argument("--toolchain", choices=TOOLCHAINS, required=True)
    options.add_argument("--flags", type=shlex.split, default=[], help="for the compiler, as in --flags='-Iinclude'")
    args = options.parse_args()
    compare, least_precision, least_recall = TOOLCHAINS[args.toolchain]

    has_failed = False
    for tree in args.trees:
        graph = harness.graph(args.target, tree)
        imports, names = (
            {(e["from"], e["to"]) for e in graph["edges"] if e["kind"] == kind} for kind in ("import", "name")
        )
        project = Project(tree, {file["path"] for file in graph["files"]}, imports, names, args.flags)
        found, expected = ({(a, b) for a, b in edges if a != b} for edges in compare(project))
        precision, recall = (len(found & expected) / max(1, len(edges)) for edges in (found, expected))
        print(f"{tree}: {len(expected)} edges, precision {precision:.2%}, recall {recall:.2%}")
        if args.verbose:
            for source, target in sorted(found ^ expected):
                print("  extra" if (source, target) in found else "  missing", source, "->", target)
        has_failed |= precision < least_precision or recall < least_recall
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
