"""The source that a kernel depends on. Numba bakes constants and callees into it, yet watches only its own file."""

import ast
import hashlib
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

_ENGINE = __name__.partition(".")[0]


@cache
def source_digest(module: str) -> str:
    """Changes with the module, and with all that it imports from its own package or the engine, however indirectly."""
    packages = {module.partition(".")[0], _ENGINE}
    files: dict[str, Path] = {}
    pending = [module]
    while pending:
        name = pending.pop()
        if name not in files and name.partition(".")[0] in packages and (file := _source_file(name)):
            files[name] = file
            pending += _imported_by(name, file)

    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(name.encode() + _read(files[name]))  # Machine code imports its module by name.
    return digest.hexdigest()


@cache
def _source_file(name: str) -> Path | None:
    """None for a name within a module. Nothing is imported, so the order of imports cannot change the answer."""
    package, *parts = name.split(".")
    root = sys.modules[package]
    if not parts:
        return Path(root.__file__) if root.__file__ else None
    stems = (Path(folder, *parts) for folder in getattr(root, "__path__", ()))
    files = (file for stem in stems for file in (stem / "__init__.py", stem.with_suffix(".py")))
    return next(filter(Path.is_file, files), None)


@cache
def _read(file: Path) -> bytes:
    return file.read_bytes()


@cache
def _imported_by(module: str, file: Path) -> list[str]:
    """Every name that may be a module. In `from a import b`, both `a` and `a.b` may."""
    package = module if file.stem == "__init__" else module.rpartition(".")[0]
    names = []
    for statement in _statements(ast.parse(_read(file)).body):
        match statement:
            case ast.Import():
                names += [alias.name for alias in statement.names]
            case ast.ImportFrom():
                source = resolve_name("." * statement.level + (statement.module or ""), package)
                names += [source, *(f"{source}.{alias.name}" for alias in statement.names)]
    return names


def _statements(block: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Those at any depth, without the far more numerous expressions."""
    for statement in block:
        yield statement
        for part in ("body", "orelse", "handlers", "finalbody", "cases"):
            yield from _statements(getattr(statement, part, ()))
