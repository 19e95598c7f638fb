"""Telling a layer's format from the name of its file."""

from pathlib import Path

from roadstar.files.layer import Layer

PARQUET_SUFFIXES = (".parquet", ".geoparquet", ".pq")
GEOJSON_SUFFIXES = (".geojson", ".json", ".geojsonl")
_GIS_SUFFIXES = (".gpkg", ".shp", ".dbf", ".zip", ".fgb", ".gdb", ".sqlite", ".kml", ".kmz", ".gml", ".gpx")


def is_layer(path: Path) -> bool:
    return path.suffix.lower() in (*PARQUET_SUFFIXES, *GEOJSON_SUFFIXES, *_GIS_SUFFIXES)


def open_layer(path: Path, name: str | None = None) -> Layer:
    """A name is needed only in a file of several. It raises OSError, or an InvalidRequestError that lacks the path."""
    path.stat()
    if path.suffix.lower() in PARQUET_SUFFIXES:
        from roadstar.files.parquet import parquet_layer

        return parquet_layer(path)
    if path.suffix.lower() in GEOJSON_SUFFIXES:
        from roadstar.files.geojson import geojson_layer

        return geojson_layer(path)
    from roadstar.files.gis import gis_layer

    return gis_layer(path, name)
