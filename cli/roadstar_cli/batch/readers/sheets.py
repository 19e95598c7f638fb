"""A *sheet* is a whole file of points or pairs, in whatever format, of which the columns of interest are read."""

import io
from array import array
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from roadstar.files.opening import is_layer, open_layer
from roadstar_cli.batch.readers.columns import Columns
from roadstar_cli.batch.readers.delimited import csv_table, plain_text
from roadstar_cli.batch.readers.text import encoding_of

_SPREADSHEET_SUFFIXES = (".xlsx", ".xlsm", ".ods")


class SheetValues(NamedTuple):
    columns: dict[int, list[Any]]  # by place
    numbers: Sequence[int]  # of the rows, as the user would count them
    faults: dict[int, str]


class Sheet(NamedTuple):
    unit: str  # what its rows are called
    names: list[str]
    crs: dict[int, Any]  # by the place of each column of geometries, the main one first
    read: Callable[[set[int]], SheetValues]
    header_place: str = ""  # for messages
    key_place: int | None = None  # of its primary key


def open_sheet(path: Path, columns: Columns) -> Sheet:
    if is_layer(path):
        return _of_layer(path, columns.layer)
    if path.suffix.lower() in _SPREADSHEET_SUFFIXES:
        from roadstar.files.gis import sheet_as_csv

        return _of_text(sheet_as_csv(path, columns.layer), "row", columns)
    contents = path.read_bytes()  # Just once, since it may be a pipe.
    return _of_text(io.TextIOWrapper(io.BytesIO(contents), encoding_of(contents)).read(), "line", columns)


def _of_layer(path: Path, name: str | None) -> Sheet:
    layer = open_layer(path, name)

    def read(places: set[int]) -> SheetValues:
        columns: dict[int, list[Any]] = {place: [] for place in places}
        for run in layer.read([layer.names[place] for place in places]):
            for place, values in columns.items():
                values += _plain(run[layer.names[place]])
        return SheetValues(columns, range(1, 1 + max(map(len, columns.values()))), faults={})

    crs = {layer.names.index(each): crs for each, crs in layer.crs.items()}
    return Sheet(layer.unit, layer.names, crs, read, key_place=layer.names.index(layer.key) if layer.key else None)


def _plain(values: Any) -> list[Any]:
    """With None for each kind of missing value that pandas has."""
    return list(np.where(pd.isna(values), None, values.astype(object)))


def _of_text(text: str, unit: str, columns: Columns) -> Sheet:
    table = csv_table(io.StringIO(text, newline=None), columns)

    def read(places: set[int]) -> SheetValues:
        numbers = array("q")
        cells = SheetValues({place: [] for place in places}, numbers, faults={})
        for number, row, fault in table.records:
            if fault:
                cells.faults[len(numbers)] = fault
            numbers.append(number)
            for place, values in cells.columns.items():
                values.append(plain_text(row[place]))
        return cells

    return Sheet(unit, table.header, {}, read, f"{unit} {table.header_line}: ")
