"""Checks the declarative languages against their own parsers.

It counts how many of the definitions that each parser finds are among codebale's, and how many of the files that it
takes it still takes without comments or bodies. Install what the tree needs:

SQL         `pip install pglast`, which is PostgreSQL's parser. A file that it rejects goes to Universal Ctags
Protobuf    `pip install grpcio-tools`, which has protoc. It parses each file, but need not find the imports
GraphQL     `pip install graphql-core`
HCL         `pip install python-hcl2`
CSS, SCSS   `npm install postcss postcss-scss`, with NODE_PATH set to that `node_modules`
"""

import collections
import re
import subprocess
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import harness
from definitions import CTAGS, GOAL
from reparse import MODES, rejected, shown

# The names that a file defines, once for each definition, or None if the parser rejects the file.
Names = list[str] | None
CTAGS_SQL_KINDS = {"table", "view", "function", "procedure", "trigger", "index", "domain"}
CTAGS_PROTOBUF_KINDS = {"message", "enum", "service", "rpc"}
CREATES_OR_ALTERS = re.compile(r"\s*(/\*!\d+\s*)?(create|alter)\b[^#]*$", re.IGNORECASE)
# PostgreSQL cuts a longer name short.
LONGEST_NAME = 63
# For each of PostgreSQL's statements that define something, where its name is.
POSTGRESQL_NAMES = {
    "CreateStmt": "relation.relname",
    "AlterTableStmt": "relation.relname",
    "ViewStmt": "view.relname",
    "CreateTableAsStmt": "into.rel.relname",
    "IndexStmt": "idxname",
    "CreateTrigStmt": "trigname",
    "CreatePolicyStmt": "policy_name",
    "CreateSeqStmt": "sequence.relname",
    "CompositeTypeStmt": "typevar.relname",
    "CreateFunctionStmt": "funcname",
    "CreateEnumStmt": "typeName",
    "CreateDomainStmt": "domainname",
}


def postgresql(path: Path) -> Names:
    pglast = import_module("pglast")
    try:
        statements = [raw.stmt for raw in pglast.parse_sql(read(path))]
    except pglast.Error:
        return None
    names = []
    for statement in statements:
        if route := POSTGRESQL_NAMES.get(type(statement).__name__):
            name = statement
            for step in route.split("."):
                name = getattr(name, step)
            if name:
                names.append(name if isinstance(name, str) else name[-1].sval)
    return names


def other_sql(path: Path) -> list[str]:
    """Ctags takes a temporary table for a definition, and the `IF` of `IF NOT EXISTS` for a trigger's name."""
    tags = [tag for tag in harness.records([*CTAGS, "--language-force=SQL"], [path]) if tag["kind"] in CTAGS_SQL_KINDS]
    lines = read(path).split("\n")
    created = [tag for tag in tags if CREATES_OR_ALTERS.match(lines[tag["line"] - 1])]
    return [tag["name"].strip("[]`") for tag in created if tag["name"].lower() != "if"]


def protobuf(path: Path) -> Names:
    """protoc reports a syntax error before it looks for any import or name."""
    command = [sys.executable, "-m", "grpc_tools.protoc", "-I", str(path.parent), "-o", "/dev/null", path.name]
    errors = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    if re.search(r": (Expected|Missing|Reached end|Unmatched|End-of-file)", errors):
        return None
    return [tag["name"] for tag in harness.records(CTAGS, [path]) if tag["kind"] in CTAGS_PROTOBUF_KINDS]


def graphql(path: Path) -> Names:
    library = import_module("graphql")
    try:
        document = library.parse(read(path))
    except library.GraphQLError:
        return None
    names = []
    for definition in document.definitions:
        members = [*(getattr(definition, "fields", None) or ()), *(getattr(definition, "values", None) or ())]
        names += [node.name.value for node in (definition, *members) if getattr(node, "name", None)]
    return names


def hcl(path: Path) -> Names:
    try:
        body = import_module("hcl2").loads(read(path))
    except import_module("lark").LarkError:
        return None
    labels: list[str] = []
    for kind in ("variable", "output", "module", "provider", "locals"):
        labels += [label for block in body.get(kind, []) for label in block]
    for kind in ("resource", "data"):
        labels += [label for block in body.get(kind, []) for named in block.values() for label in named]
    return [label.strip('"') for label in labels if not label.startswith("__")]


def styles(paths: list[Path]) -> list[Names]:
    """A rule has no one name, so each definition is given as the line on which it starts."""
    script = Path(__file__).with_name("style_definitions.cjs")
    return [record["lines"] for record in harness.records(["node", script], paths)]


def each(parse: Callable[[Path], Names]) -> Callable[[list[Path]], list[Names]]:
    return lambda paths: [parse(path) for path in paths]


PARSERS = {
    "sql": each(postgresql),
    "protobuf": each(protobuf),
    "graphql": each(graphql),
    "hcl": each(hcl),
    "css": styles,
    "scss": styles,
}


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")


def missing(expected: list[str], outline: dict[str, Any]) -> list[str]:
    if outline["language"] in ("css", "scss"):
        starts = {found["name_line"] for found in outline["definitions"]}
        return [lines for lines in expected if starts.isdisjoint(range(*map(int, lines.split("-"))))]
    found = collections.Counter(found["name"].lower()[:LONGEST_NAME] for found in outline["definitions"])
    return list((collections.Counter(name.lower()[:LONGEST_NAME] for name in expected) - found).elements())


def check(target: Path, tree: Path, verbose: bool) -> bool:
    whole = shown(target, tree, ("--comments", "all"))
    reduced = [shown(target, tree, mode) for mode in MODES]
    outlines = dict(zip(whole, harness.outlines(target, [tree / path for path in whole]), strict=True))
    is_right = True
    for language, parse in PARSERS.items():
        paths = [path for path in whole if outlines[path]["language"] == language]
        total, lost, taken = 0, 0, []
        for path, names in zip(paths, parse([tree / path for path in paths]), strict=True):
            if names is not None:
                taken.append(path)
            elif language == "sql":
                names = other_sql(tree / path)
            absent = missing(names or [], outlines[path])
            total, lost = total + len(names or []), lost + len(absent)
            if verbose and absent:
                print(f"  {path}: {' '.join(absent)}")
        broken: set[str] = set()
        for texts in reduced:
            broken |= rejected(parse, {path: texts[path] for path in taken if texts[path] != whole[path]})
        if total:
            print(f"{tree} {language}: {total - lost} of {total}, {1 - lost / total:.2%};", end=" ")
            print(f"its parser takes {len(taken)} of {len(paths)} files, and {len(broken)} break", *sorted(broken))
            is_right &= 1 - lost / total >= GOAL and not broken
    return is_right


def main() -> None:
    args = harness.parser(__doc__).parse_args()
    results = [check(args.target, tree, args.verbose) for tree in args.trees]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
