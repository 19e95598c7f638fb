"""Telling what a map file is from its contents, since downloads are often misnamed."""

import bz2
import gzip
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from roadstar.core.errors import MapError
from roadstar_preprocessing.readers.extract import ExtractBuilder
from roadstar_preprocessing.readers.osm import history_file, read_osm
from roadstar_preprocessing.readers.osmnx_graph import read_graphml
from roadstar_preprocessing.readers.overpass_json import read_overpass_json, refuse_failed_query

_HEAD_BYTES = 1 << 16
_COMPRESSIONS: dict[bytes, tuple[str, Callable[..., Any]]] = {
    b"\x1f\x8b": (".gz", gzip.open),
    b"BZ": (".bz2", bz2.open),
}
_COMMENT = re.compile(rb"<!--.*?-->", re.DOTALL)
_ROOT_ELEMENT = re.compile(rb"<([A-Za-z]\w*)")
_DELETED_OBJECT = re.compile(rb"""<([nwr])(?=[^>]*\saction=['"]delete)[^>]*\sid=['"](-?\d+)""")
_REMARK = re.compile(rb"<remark>([^<]*)")


def read_file(path: Path, builder: ExtractBuilder) -> None:
    if path.is_dir():
        raise MapError(f"{path} is a folder, not a map file.")
    try:
        with path.open("rb") as file:
            compression, opener = _COMPRESSIONS.get(file.read(2), ("", open))
        with opener(path, "rb") as file:
            _read_contents(path, file, compression, builder)
    except FileNotFoundError as error:
        raise MapError(f"The map {path} does not exist.") from error
    except PermissionError as error:
        raise MapError(f"{path} cannot be read: {error.strerror}.") from error
    except (OSError, EOFError, zlib.error) as error:
        raise MapError(f"{path} is truncated or damaged ({error}). Download it again.") from error


def _read_contents(path: Path, file: IO[bytes], compression: str, builder: ExtractBuilder) -> None:
    head = file.read(_HEAD_BYTES)
    file.seek(0)
    text = _COMMENT.sub(b"", head).translate(None, b"\0\xef\xbb\xbf\xfe\xff").strip()  # ASCII in any Unicode form
    root = match[1].lower() if text.startswith(b"<") and (match := _ROOT_ELEMENT.search(text)) else b""
    if ".osh" in path.suffixes:
        raise history_file(path)
    if b"OSMHeader" in head[:32]:
        if compression:
            raise MapError(f"{path} is a PBF file that was compressed again. Unpack it first.")
        read_osm(path, "pbf", set(), builder)
    elif not text:
        raise MapError(f"{path} is empty.")
    elif root == b"osm":
        marked = any(sign in text for sign in (b"JOSM", b"Overpass", b" action="))
        read_osm(path, f"osm{compression}", _scan_marks(path, file, builder) if marked else set(), builder)
    elif root == b"graphml":
        read_graphml(path, file, builder)
    elif text.startswith((b"{", b"[")):
        read_overpass_json(path, file, builder)
    elif root == b"osmchange":
        raise MapError(f"{path} is a change file, not a map. Apply it to an extract with `osmium apply-changes`.")
    elif root in (b"html", b"head", b"body", b"title", b"meta"):
        raise MapError(f"{path} is an HTML page, not a map. The download probably failed: check its address.")
    elif head.startswith(b"PK"):
        raise MapError(f"{path} is a ZIP archive. Unpack it; if it holds shapefiles, get the .osm.pbf instead.")
    else:
        raise MapError(f"{path} is not a map that Roadstar reads: OSM PBF or XML, Overpass JSON, or OSMnx GraphML.")


def _scan_marks(path: Path, file: IO[bytes], builder: ExtractBuilder) -> set[bytes]:
    """Find what pyosmium skips: the objects that an editor marked as deleted, and Overpass's errors."""
    deleted: set[bytes] = set()
    while block := file.read(1 << 22) + file.readline():
        if b"delete" in block:
            deleted.update(map(b"".join, _DELETED_OBJECT.findall(block)))
        for remark in _REMARK.findall(block):
            refuse_failed_query(path, remark.decode(errors="replace"))
    builder.dropped["objects marked as deleted"] += len(deleted)
    return deleted
