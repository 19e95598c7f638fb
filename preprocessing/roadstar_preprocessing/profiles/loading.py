"""Finding, reading and merging profile files."""

import tomllib
from collections.abc import Iterable
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from roadstar.core.errors import ProfileError, explain
from roadstar_preprocessing.profiles.schema import Profile

BUILT_IN = ("car", "bike", "foot", "truck", "wheelchair")


def load_profiles(names: str | PathLike[str] | Iterable[str | PathLike[str]]) -> list[Profile]:
    """Each name is a built-in profile or a TOML file. One string may list several, with commas."""
    if isinstance(names, str):
        names = [name.strip() for name in names.split(",") if name.strip()]
    profiles = [_load(str(name)) for name in ([names] if isinstance(names, PathLike) else names)]
    if not profiles:
        raise ProfileError("Name at least one profile.")
    taken = [profile.name.lower() for profile in profiles]  # Names become folders, and some disks ignore case.
    if repeated := [name for name in taken if taken.count(name) > 1]:
        raise ProfileError(f"Two profiles are called {repeated[0]!r}. Leave one out, or give it another `name`.")
    return profiles


def _load(name: str) -> Profile:
    path = _find(name, Path())
    try:
        return Profile.model_validate({"name": path.stem} | _read(path, ()))
    except ValidationError as error:
        raise ProfileError(f"{path}: {explain(error)}") from error


def _find(name: str, beside: Path) -> Path:
    if name in BUILT_IN:
        return Path(__file__).with_name("builtin") / f"{name}.toml"
    if not (beside / name).is_file():
        raise ProfileError(f"There is no profile {name!r}. Use {', '.join(BUILT_IN)}, or the path of a TOML file.")
    return beside / name


def _read(path: Path, descendants: tuple[Path, ...]) -> dict[str, Any]:
    if path.resolve() in descendants:
        raise ProfileError(f"{path}: extends: the profile extends itself")
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise ProfileError(f"{path} is not readable as TOML: {error}") from error
    if "extends" not in settings:
        return settings
    try:
        parent = _find(str(settings.pop("extends")), path.parent)
    except ProfileError as error:
        raise ProfileError(f"{path}: extends: {error}") from error
    inherited = _read(parent, (*descendants, path.resolve()))
    inherited.pop("name", None)
    with suppress(KeyError, TypeError, AttributeError):  # Either may be absent. Validation names a wrong type.
        for key in settings["preferences"]:
            inherited["waived_preferences"].pop(key, None)
    return _merged(inherited, settings)


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Tables merge key by key; anything else, lists too, is replaced."""
    return base | {
        key: _merged(base[key], value) if isinstance(value, dict) and isinstance(base.get(key), dict) else value
        for key, value in changes.items()
    }
