"""Coordinates and geometries, as they stand in cells."""

import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import shapely

from roadstar.api.geometries import fault_of, in_degrees, locations_of
from roadstar.api.points import are_on_earth, on_earth
from roadstar.core.arrays import Array
from roadstar.core.errors import quoted
from roadstar_cli.batch.errors import BatchError

# No degrees reach a thousand, and GIS tools do not group digits. So a lone comma or point is the decimal mark.
_NUMBER = re.compile(r"([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:E[-+]?\d+)?)\s*°?\s*([NSEW]?)")
_PLAIN_MARKS = str.maketrans({",": ".", "\N{MINUS SIGN}": "-", "\N{EN DASH}": "-"})
_SRID = re.compile(r"\s*SRID=(\d+);", re.IGNORECASE)
_HEXADECIMAL = re.compile(r"(\\x)?0[01][0-9A-Fa-f]{8,}")


class Located(NamedTuple):
    locations: Array  # NaN for each row in `faults`
    faults: dict[int, str]

    def in_degrees(self, crs: Any) -> "Located":
        try:
            degrees = in_degrees(self.locations, crs)
        except ValueError as error:
            raise BatchError(str(error)) from error
        is_lost = ~are_on_earth(degrees)
        faults = {row: _why_not_on_earth(degrees[row], crs) for row in np.flatnonzero(is_lost).tolist()}
        return Located(np.where(is_lost[:, None], np.nan, degrees), faults | self.faults)


def _why_not_on_earth(location: Array, crs: Any) -> str:
    try:
        on_earth(*location.tolist())
    except ValueError as error:
        if crs is None:
            return f"{error} --crs names another system." if "projected" in str(error) else str(error)
    return "it lies outside the range of its CRS."


def from_numbers(xs: Iterable[object], ys: Iterable[object]) -> Located:
    locations, faults = [], {}
    for row, (x, y) in enumerate(zip(xs, ys, strict=True)):
        try:
            locations.append(location_of(x, y))
        except ValueError as error:
            locations.append((math.nan, math.nan))
            faults[row] = str(error)
    return Located(np.array(locations).reshape(-1, 2), faults)


def from_shapes(shapes: Array) -> Located:
    locations = locations_of(shapes)
    return Located(
        locations, {row: fault_of(shapes[row]) for row in np.flatnonzero(np.isnan(locations[:, 0])).tolist()}
    )


def shape_in(cell: object) -> Any:
    """WKT or WKB, also with an SRID as PostGIS writes them. None if it is neither."""
    if isinstance(cell, bytes):
        return shapely.from_wkb(cell, on_invalid="ignore")
    if not isinstance(cell, str):
        return None
    if _HEXADECIMAL.fullmatch(cell):
        return shapely.from_wkb(cell.removeprefix("\\x"), on_invalid="ignore")
    srid = _SRID.match(cell)
    shape = shapely.from_wkt(cell[srid.end() :] if srid else cell, on_invalid="ignore")
    return shapely.set_srid(shape, int(srid[1])) if srid else shape


def stated_crs(shapes: Array) -> int | None:
    srids = np.unique(shapely.get_srid(shapes))
    srids = srids[srids > 0].tolist()
    if len(srids) > 1:
        raise BatchError(f"its geometries are in several systems, such as SRID {srids[0]} and {srids[1]}.")
    return srids[0] if srids else None


def text_of(value: object) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float):  # As data frames keep whole numbers in a column with gaps.
        return str(value).removesuffix(".0")
    return value.hex() if isinstance(value, bytes) else str(value)


def location_of(x: object, y: object) -> tuple[float, float]:
    return _coordinate(x, "longitude", "EW"), _coordinate(y, "latitude", "NS")


def is_number(text: str) -> bool:
    return bool(_as_number(text.strip()))


def _as_number(text: str) -> re.Match[str] | None:
    return _NUMBER.fullmatch(unicodedata.normalize("NFKC", text).translate(_PLAIN_MARKS).upper())


def _coordinate(value: object, axis: str, hemispheres: str) -> float:
    text = text_of(value).strip()
    if not text:
        raise ValueError(f"the {axis} is missing.")
    match = _as_number(text)
    if not match or match[2] not in hemispheres:
        raise ValueError(f"{quoted(text)} is not a {axis} in decimal degrees.")
    if match[2] and match[1].startswith("-"):
        raise ValueError(f"the {axis} {quoted(text)} has both a sign and a hemisphere. Keep one.")
    return -float(match[1]) if match[2] == hemispheres[1] else float(match[1])
