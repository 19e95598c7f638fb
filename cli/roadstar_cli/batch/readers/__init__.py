"""Reading files of points. Each format yields rows, and `points` makes sense of their values."""

from pathlib import Path

from roadstar_cli.batch.errors import BatchError
from roadstar_cli.batch.readers.columns import Columns
from roadstar_cli.batch.readers.delimited import csv_rows
from roadstar_cli.batch.readers.geojson import geojson_rows
from roadstar_cli.batch.readers.parquet import PARQUET_SUFFIXES, parquet_rows
from roadstar_cli.batch.readers.points import PointFile, collect


def read_points(path: Path, columns: Columns) -> PointFile:
    suffix = path.suffix.lower()
    try:
        if suffix in PARQUET_SUFFIXES:
            return collect(path, "row", parquet_rows(path, columns))
        text = path.read_text(encoding="utf-8-sig")
        if suffix in (".geojson", ".json"):
            return collect(path, "feature", geojson_rows(text, columns))
        return collect(path, "line", csv_rows(text, columns))
    except OSError as error:
        raise BatchError(f"{path} cannot be read: {error.strerror or error}.") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BatchError(f'{path}: line {line} is not UTF-8 text. In a spreadsheet, save as "CSV UTF-8".') from error
    except BatchError as error:
        raise BatchError(f"{path}: {error}") from error
