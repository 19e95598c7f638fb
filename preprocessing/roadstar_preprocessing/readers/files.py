"""Telling what a map file is from its contents, since downloads are often misnamed."""

import bz2
import gzip
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from roadstar.core.errors import MapError
from roadstar_preprocessing.readers.elements import history_file
from roadstar_preprocessing.readers.extract import Extract
from roadstar_preprocessing.readers.osm_xml import read_osm_xml
from roadstar_preprocessing.readers.osmnx.graphml import read_graphml
from roadstar_preprocessing.readers.overpass_json import read_overpass_json
from roadstar_preprocessing.readers.pbf import read_pbf
from roadstar_preprocessing.readers.selection import Selection
from roadstar_preprocessing.readers.text import damaged

_HEAD_BYTES = 1 << 16
_PBF_SIGNATURE_WITHIN_BYTES = 32
_COMPRESSIONS: dict[bytes, tuple[str, Callable[..., Any]]] = {
    b"\x1f\x8b": (".gz", gzip.open),
    b"BZ": (".bz2", bz2.open),
}
_COMMENT = re.compile(rb"<!--.*?-->", re.DOTALL)
_ROOT_ELEMENT = re.compile(rb"<([A-Za-z]\w*)")


def read_file(path: Path, selection: Selection) -> Extract:
    try:
        if path.is_dir():
            raise MapError(f"{path} is a folder, not a map file.")
        if path.is_fifo():
            raise MapError(f"{path} is a pipe, and a map is read more than once. Save it as a file first.")
        with path.open("rb") as file:
            compression, opener = _COMPRESSIONS.get(file.read(2), ("", open))
        with opener(path, "rb") as file:
            return _read_contents(path, file, compression, selection)
    except FileNotFoundError as error:
        raise MapError(f"The map {path} does not exist.") from error
    except (OSError, EOFError, zlib.error) as error:
        if isinstance(error, OSError) and error.errno:  # From the system, and not from unpacking.
            raise MapError(f"{path} cannot be read: {error.strerror}.") from error
        raise damaged(path, error) from error


def _read_contents(path: Path, file: IO[bytes], compression: str, selection: Selection) -> Extract:
    keys, speeds_from, region = selection
    head = file.read(_HEAD_BYTES)
    file.seek(0)
    text = _COMMENT.sub(b"", head).translate(None, b"\0\xef\xbb\xbf\xfe\xff").strip()  # ASCII in any Unicode form
    root = match[1].lower() if text.startswith(b"<") and (match := _ROOT_ELEMENT.search(text)) else b""
    if ".osh" in path.suffixes:
        raise history_file(path)
    if b"OSMHeader" in head[:_PBF_SIGNATURE_WITHIN_BYTES]:
        if compression:
            raise MapError(f"{path} is a PBF file that was compressed again. Unpack it first.")
        return read_pbf(path, keys, region)
    if root == b"osm":
        return read_osm_xml(path, file, head, compression, keys)
    if root == b"graphml":
        return read_graphml(path, file, keys, speeds_from)
    if text.startswith((b"{", b"[")):
        return read_overpass_json(path, file, keys)
    if not text:
        raise MapError(f"{path} is empty.")
    if root == b"osmchange":
        raise MapError(f"{path} is a change file, not a map. Apply it to an extract with `osmium apply-changes`.")
    if root in (b"html", b"head", b"body", b"title", b"meta"):
        raise MapError(f"{path} is an HTML page, not a map. The download probably failed: check its address.")
    if head.startswith(b"PK"):
        raise MapError(f"{path} is a ZIP archive. Unpack it; if it holds shapefiles, get the .osm.pbf instead.")
    raise MapError(f"{path} is not a map that Roadstar reads: OSM PBF or XML, Overpass JSON, or OSMnx GraphML.")
