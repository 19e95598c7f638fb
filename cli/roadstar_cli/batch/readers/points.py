"""The points or the pairs of one file. A row that is no use keeps its place, so that the output keeps its shape."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely

from roadstar.core.arrays import Array
from roadstar.core.errors import quoted
from roadstar.files.opening import GEOJSON_SUFFIXES
from roadstar_cli.batch.errors import BatchError
from roadstar_cli.batch.readers.columns import Columns, DestinationColumns, OriginColumns, PairColumns
from roadstar_cli.batch.readers.coordinates import Located, from_numbers, from_shapes, shape_in, stated_crs, text_of
from roadstar_cli.batch.readers.errors import reading_a_file
from roadstar_cli.batch.readers.sheets import Sheet, SheetValues, open_sheet


@dataclass(frozen=True)
class PointFile:
    path: Path
    ids: list[str]
    locations: Array
    """Longitude and latitude; NaN for each row in `faults`."""
    faults: dict[int, str]
    unit: str
    numbers: Sequence[int]
    """Where each point stands in the file, counted in `unit`s."""

    def place(self, index: int) -> str:
        return f"{self.unit} {self.numbers[index]}"

    def row(self, index: int) -> str:
        return f"{self.path}, {self.place(index)}, id {quoted(self.ids[index])}"


class PairFile(NamedTuple):
    origins: PointFile
    destinations: PointFile
    labels: dict[str, list[str]]  # The id of each pair, and those of its two ends if it has them.


class _Source(NamedTuple):
    """The places of the columns that hold a point: a geometry, or x and y."""

    places: tuple[int, ...]
    line_end: int | None = None  # if the geometry is a line from an origin to a destination


def read_points(path: Path, columns: Columns) -> PointFile:
    if path.suffix.lower() in GEOJSON_SUFFIXES:  # These flags are then for the other file.
        columns = replace(columns, lon=None, lat=None)
    with _reading(path):
        sheet = open_sheet(path, columns)
        with _in_the_header(sheet):
            id_place, source = columns.find_optional("id", sheet.names), _source_of_points(sheet, columns)
        id_place = sheet.key_place if id_place is None else id_place
        cells = _read(sheet, id_place, *source.places)
        return _points(path, sheet, cells, _ids(cells, id_place), _located(sheet, cells, source, columns))


def read_pairs(path: Path, pair: PairColumns, ends: tuple[OriginColumns, DestinationColumns]) -> PairFile:
    with _reading(path):
        sheet = open_sheet(path, ends[0])
        with _in_the_header(sheet):
            id_places = {each.id_name: each.find_optional("id", sheet.names) for each in (pair, *ends)}
            sources = [_source_of_ends(sheet, each, line_end) for each, line_end in zip(ends, (0, -1), strict=True)]
        point_places = [place for source in sources for place in source.places]
        # A column called `origin` may hold an id or a point.
        id_places = {name: None if place in point_places else place for name, place in id_places.items()}
        cells = _read(sheet, *id_places.values(), *point_places)
        labels = {name: _ids(cells, place) for name, place in id_places.items() if name == "id" or place is not None}
        origins, destinations = (
            _points(path, sheet, cells, labels["id"], _located(sheet, cells, source, each))
            for source, each in zip(sources, ends, strict=True)
        )
        return PairFile(origins, destinations, labels)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        with reading_a_file("Choose one with --layer."):
            yield
    except BatchError as error:
        raise BatchError(f"{path}: {error}") from error


@contextmanager
def _in_the_header(sheet: Sheet) -> Iterator[None]:
    try:
        yield
    except BatchError as error:
        raise BatchError(f"{sheet.header_place}{error}") from error


def _source_of_points(sheet: Sheet, columns: Columns) -> _Source:
    """A flag that is given once may be meant for the other file."""
    names_coordinates = (columns.lon or columns.lat) and columns.has_coordinates(sheet.names)
    if sheet.crs and not (names_coordinates or columns.geometry):
        return _Source((next(iter(sheet.crs)),))
    return _Source(columns.find_location(sheet.names))


def _source_of_ends(sheet: Sheet, columns: Columns, line_end: int) -> _Source:
    lines = list(sheet.crs) or Columns().candidates("geometry", sheet.names)
    ids = set(columns.candidates("id", sheet.names)) - set(sheet.crs)  # `origin` beside a line is an id.
    has_points = columns.has_coordinates(sheet.names) or set(columns.candidates("geometry", sheet.names)) - ids
    if lines and not (columns.lon or columns.lat or columns.geometry or has_points):
        return _Source((lines[0],), line_end)
    return _Source(columns.find_location(sheet.names))


def _read(sheet: Sheet, *places: int | None) -> SheetValues:
    cells = sheet.read({place for place in places if place is not None})
    if not cells.numbers:
        raise BatchError("it holds no points.")
    return cells


def _ids(cells: SheetValues, place: int | None) -> list[str]:
    ids = [] if place is None else list(map(text_of, cells.columns[place]))
    return ids if any(ids) else [str(number + 1) for number in range(len(cells.numbers))]


def _located(sheet: Sheet, cells: SheetValues, source: _Source, columns: Columns) -> Located:
    """What the file says of its own CRS comes first."""
    if len(source.places) == 2:
        return from_numbers(*(cells.columns[place] for place in source.places)).in_degrees(columns.crs)

    (place,), values = source.places, cells.columns[source.places[0]]
    shapes = np.fromiter(values if place in sheet.crs else map(shape_in, values), object)
    crs = sheet.crs.get(place) or stated_crs(shapes) or columns.crs
    faults = {
        row: f"{quoted(text_of(values[row]))} is not a geometry in WKT or WKB."
        for row in np.flatnonzero(shapely.is_missing(shapes)).tolist()
        if text_of(values[row])
    }
    if source.line_end is not None:
        ends = shapely.get_point(shapely.get_geometry(shapes, source.line_end), source.line_end)
        no_lines = np.flatnonzero(shapely.is_missing(ends) & ~shapely.is_missing(shapes)).tolist()
        faults |= dict.fromkeys(no_lines, "its geometry is not a line from the origin to the destination.")
        shapes = ends
    located = from_shapes(shapes)
    return located._replace(faults=located.faults | faults).in_degrees(crs)


def _points(path: Path, sheet: Sheet, cells: SheetValues, ids: list[str], located: Located) -> PointFile:
    located.locations[list(cells.faults)] = np.nan
    return PointFile(path, ids, located.locations, located.faults | cells.faults, sheet.unit, cells.numbers)
