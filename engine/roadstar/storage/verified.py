"""Remembering which files of a large graph are sound, so that opening it again need not read them.

A build leaves its record beside the files. Whoever else compares them leaves one in the user's cache.
"""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter

from roadstar.core.folders import cache_folder
from roadstar.storage.files import Stamp, check_files, settled, stamps_of
from roadstar.storage.manifest import Manifest

# A smaller graph is read whole on every opening. That is quick, and also finds decay, which changes no stamp.
ALWAYS_COMPARED_BYTES = 300_000_000
_RECORD_NAME = "verified.json"
_RECORD = TypeAdapter(dict[str, Stamp])


def verify_files(folder: Path, manifest: Manifest, *, trusts_records: bool) -> dict[str, Stamp]:
    """Gives the stamps with which they are sound."""
    if manifest.bytes <= ALWAYS_COMPARED_BYTES:
        return check_files(folder, manifest.files, sound={})
    key = hashlib.sha256(bytes(folder.resolve())).hexdigest()[:16]
    cached = cache_folder() / "verified" / f"{key}.json"
    known = _read_record(folder / _RECORD_NAME) | _read_record(cached) if trusts_records else {}
    sound = check_files(folder, manifest.files, known)
    if sound != known:
        _write_record(cached, sound)
    return sound


def record_as_written(folder: Path, manifest: Manifest) -> None:
    """The build took each checksum from the bytes that it wrote, so the files need not be read back."""
    if manifest.bytes > ALWAYS_COMPARED_BYTES:
        _write_record(folder / _RECORD_NAME, settled(stamps_of(folder, manifest.files)))


def _read_record(path: Path) -> dict[str, Stamp]:
    with suppress(OSError, ValueError):
        return _RECORD.validate_json(path.read_bytes())
    return {}


def _write_record(path: Path, stamps: Mapping[str, Stamp]) -> None:
    """One that is missing or torn only costs time."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_RECORD.dump_json(dict(stamps)))
