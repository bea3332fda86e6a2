"""Asks Dart's compiler for the definitions of each library that needs only its own tree and the SDK."""

import json
import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import harness

SCRIPT = Path(__file__).resolve().with_name("references") / "definitions.dart"
DIRECTIVE = re.compile(r"""^(?:import|export|part) ['"](.+?)['"]""", re.MULTILINE)
CONDITIONAL_DIRECTIVE = re.compile(r"""^(?:import|export) ['"][^;]*\sif \([^;]*""", re.MULTILINE)
# The virtual machine lacks these libraries of the SDK.
FOR_OTHER_PLATFORMS = ("dart:html", "dart:js", "dart:ui")


def package_folders(tree: Path) -> dict[str, Path]:
    """The `lib` folder of each of the tree's packages, by the package's name."""
    folders = {}
    for manifest in sorted(tree.resolve().rglob("pubspec.yaml")):
        if name := re.search(r"^name: *(\w+)", manifest.read_text(encoding="utf-8"), re.MULTILINE):
            folders[name[1]] = manifest.parent / "lib"
    return folders


def has_all_imports(path: Path, packages: dict[str, Path], seen: set[Path]) -> bool:
    if path in seen:
        return True
    seen.add(path)
    if not path.is_file():
        return False
    for uri in DIRECTIVE.findall(path.read_text(encoding="utf-8")):
        if uri.startswith("package:"):
            name, _, rest = uri.removeprefix("package:").partition("/")
            is_there = name in packages and has_all_imports(packages[name] / rest, packages, seen)
        elif uri.startswith("dart:"):
            is_there = not uri.startswith(FOR_OTHER_PLATFORMS)
        else:
            is_there = has_all_imports((path.parent / uri).resolve(), packages, seen)
        if not is_there:
            return False
    return True


def alternatives(paths: Sequence[Path]) -> set[Path]:
    """The libraries that conditional imports choose between. Only the chosen one need compile, and its importer loads it."""
    found = set()
    for path in paths:
        for directive in CONDITIONAL_DIRECTIVE.findall(path.read_text(encoding="utf-8")):
            found |= {(path.parent / uri).resolve() for uri in re.findall(r"[\w./]+\.dart\b", directive)}
    return found


def library_uris(paths: Sequence[Path], packages: dict[str, Path]) -> Iterator[str]:
    for path in sorted(set(map(Path.resolve, paths)) - alternatives(paths)):
        is_part = re.search(r"^part of ", path.read_text(encoding="utf-8"), re.MULTILINE)
        for name, folder in packages.items():
            if path.is_relative_to(folder) and not is_part and has_all_imports(path, packages, set()):
                yield f"package:{name}/{path.relative_to(folder).as_posix()}"


def tags(tree: Path, paths: Sequence[Path]) -> Iterator[dict[str, Any]]:
    packages = package_folders(tree)
    imports = [f"import '{uri}' as library{number};" for number, uri in enumerate(library_uris(paths, packages))]
    if not imports:
        return
    listed = [{"name": name, "rootUri": f"{folder.as_uri()}/"} for name, folder in packages.items()]
    with tempfile.TemporaryDirectory() as folder:
        settings, program = Path(folder, "package_config.json"), Path(folder, "main.dart")
        settings.write_text(json.dumps({"configVersion": 2, "packages": listed}), encoding="utf-8")
        lines = [*imports, f"import '{SCRIPT.as_uri()}';", "void main(List<String> files) => printAll(files);"]
        program.write_text("\n".join(lines), encoding="utf-8")
        yield from harness.records(["dart", f"--packages={settings}", program], paths)
