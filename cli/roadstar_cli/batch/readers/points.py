"""The points of one file. A row that is no use keeps its place, so that the table keeps its shape."""

import math
import re
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from roadstar.api.points import on_earth
from roadstar.core.arrays import Array
from roadstar_cli.batch.errors import BatchError

# No coordinate reaches a thousand, so a lone comma or point can only be the decimal mark.
_DEGREES = re.compile(r"([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:E[-+]?\d+)?)\s*°?\s*([NSEW]?)")
_PLAIN_MARKS = str.maketrans({",": ".", "\N{MINUS SIGN}": "-", "\N{EN DASH}": "-"})


class Row(NamedTuple):
    number: int
    id: object
    lon: object = None
    lat: object = None
    fault: str = ""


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


def collect(path: Path, unit: str, rows: Iterable[Row]) -> PointFile:
    ids: list[str] = []
    numbers, coordinates, faults = array("q"), array("d"), {}
    for index, row in enumerate(rows):
        ids.append(text_of(row.id))
        numbers.append(row.number)
        try:
            coordinates.extend(location_of(row))
        except ValueError as error:
            coordinates.extend((math.nan, math.nan))
            faults[index] = str(error)
    if not ids:
        raise BatchError("it holds no points.")
    if not any(ids):
        ids = [str(index + 1) for index in range(len(ids))]
    return PointFile(path, ids, np.array(coordinates).reshape(-1, 2), faults, unit, numbers)


def text_of(value: object) -> str:
    if isinstance(value, float):  # As data frames keep whole numbers in a column with gaps.
        return "" if math.isnan(value) else str(value).removesuffix(".0")
    return "" if value is None else value.hex() if isinstance(value, bytes) else str(value)


def location_of(row: Row) -> tuple[float, float]:
    if row.fault:
        raise ValueError(row.fault)
    return on_earth(_degrees(row.lon, "longitude", "EW"), _degrees(row.lat, "latitude", "NS"))


def _degrees(value: object, axis: str, hemispheres: str) -> float:
    text = text_of(value).strip()
    if not text:
        raise ValueError(f"the {axis} is missing.")
    match = _DEGREES.fullmatch(text.translate(_PLAIN_MARKS).upper())
    if not match or match[2] not in hemispheres:
        raise ValueError(f"{text[:40]!r} is not a {axis} in decimal degrees.")
    if match[2] and match[1].startswith("-"):
        raise ValueError(f"the {axis} {text[:40]!r} has both a sign and a hemisphere. Keep one.")
    return -float(match[1]) if match[2] == hemispheres[1] else float(match[1])
