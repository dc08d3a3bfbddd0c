"""The user's own files that a match runs: their digests tell matches apart, and a cluster needs copies."""

import ast
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

from treeviz_engine.spec import Spec

_OWN_PACKAGES = {"treeviz", "treeviz_engine", "treeviz_traces"}
_INSTALLED_FOLDERS = {"site-packages", "dist-packages"}


def named_files(spec: str) -> list[str]:
    """The Python files in a spec or in its options, as typed."""
    if ".py" not in spec.lower():
        return []
    parsed = Spec(spec)
    return [*filter(None, [parsed.file]), *(file for value in parsed.options.values() for file in named_files(value))]


def users_module(name: str) -> tuple[Path, Path] | None:
    """The file of a loaded module and the folder that it is imported from, unless it is an installed one."""
    file = getattr(sys.modules.get(name), "__file__", None)
    if not file or name == "__main__" or name.partition(".")[0] in _OWN_PACKAGES:
        return None
    path = Path(file).absolute()
    if _INSTALLED_FOLDERS.intersection(path.parts) or path.is_relative_to(sysconfig.get_path("stdlib")):
        return None
    return path, path.parents[name.count(".") + (path.stem == "__init__")]


def with_imports(file: Path, root: Path) -> set[Path]:
    """The file, and those under `root` that it imports, at any depth. Nothing is run to find them."""
    found, waiting = set(), [file]
    while waiting:
        path = waiting.pop()
        if path not in found and path.is_file():
            found.add(path)
            waiting.extend(_imported(path, root))
    return found


def _imported(file: Path, root: Path) -> Iterator[Path]:
    try:
        tree = ast.parse(file.read_bytes()) if file.suffix == ".py" else ast.Module([], [])
    except (SyntaxError, ValueError):  # running it reports that, if it is ever run
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from _candidates(root, (alias.name for alias in node.names))
        elif isinstance(node, ast.ImportFrom) and node.level <= len(file.parents):
            folder = file.parents[node.level - 1] if node.level else root
            yield from _candidates(folder, (f"{node.module or ''}.{alias.name}" for alias in node.names))


def _candidates(root: Path, modules: Iterable[str]) -> Iterator[Path]:
    for module in modules:
        folder = root
        for part in filter(None, module.split(".")):
            yield folder / f"{part}.py"
            folder /= part
            yield folder / "__init__.py"
