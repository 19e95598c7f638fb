"""Finding the rasters among some files and folders, plain or packed."""

import gzip
import zipfile
from collections.abc import Iterable, Iterator
from functools import partial
from os import PathLike
from pathlib import Path, PurePath
from typing import TypeAlias

from roadstar.core.errors import MapError
from roadstar_preprocessing.elevation.raster import RasterFile
from roadstar_preprocessing.elevation.srtm import SrtmFile

Paths: TypeAlias = str | PathLike[str] | Iterable[str | PathLike[str]]

_SRTM, _GZIPPED_SRTM, _ZIP = ".hgt", ".hgt.gz", ".zip"
_GEOTIFF = (".tif", ".tiff", ".geotiff", ".gtiff")


def find_rasters(paths: Paths) -> list[RasterFile]:
    found = []
    for path in map(Path, [paths] if isinstance(paths, str | PathLike) else paths):
        if not path.exists():
            raise MapError(f"The elevation file or folder {path} does not exist.")
        files = sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]
        rasters = [raster for file in files for raster in _rasters_in(file)]
        if not rasters:
            raise MapError(
                f"{path} has no elevation that Roadstar reads: SRTM (.hgt) or GeoTIFF (.tif), also in a .zip."
            )
        found += rasters
    return found


def _rasters_in(path: Path) -> Iterator[RasterFile]:
    if _is_a(path, _SRTM):
        yield SrtmFile(path, path.read_bytes)
    elif _is_a(path, _GZIPPED_SRTM):
        yield SrtmFile(path, lambda: gzip.decompress(path.read_bytes()))
    elif _is_a(path, *_GEOTIFF):
        yield _geotiff(path, str(path.absolute()))
    elif _is_a(path, _ZIP):
        yield from _rasters_in_archive(path)


def _rasters_in_archive(path: Path) -> Iterator[RasterFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.namelist()
    except (OSError, zipfile.BadZipFile) as error:
        raise MapError(f"{path} is not a whole ZIP archive. The download may have failed, or need a login.") from error
    for member in members:
        name = path / member.lstrip("/")
        if _is_a(name, _SRTM):
            yield SrtmFile(name, partial(_unzipped, path, member))
        elif _is_a(name, *_GEOTIFF):
            yield _geotiff(name, f"/vsizip/{{{path.absolute()}}}/{member}")


def _is_a(path: PurePath, *endings: str) -> bool:
    """macOS leaves a hidden file of the same ending beside each that it copies."""
    return path.name.lower().endswith(endings) and not path.name.startswith("._")


def _unzipped(path: Path, member: str) -> bytes:
    with zipfile.ZipFile(path) as archive:
        return archive.read(member)


def _geotiff(name: PurePath, gdal_path: str) -> RasterFile:
    try:
        from roadstar_preprocessing.elevation.geotiff import GeoTiffFile
    except ImportError as error:
        raise MapError(f"{name} is a GeoTIFF, which needs rasterio: pip install 'roadstar[elevation]'") from error
    return GeoTiffFile(name, gdal_path)
