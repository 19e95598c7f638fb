"""Writing GPX 1.1, a little at a time."""

import math
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import starmap
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.xml import xml_text

GPX_START = """<?xml version="1.0" encoding="UTF-8"?>
<gpx version="1.1" creator="Roadstar" xmlns="http://www.topografix.com/GPX/1/1">
"""
GPX_END = "</gpx>\n"
_POINTS_AT_ONCE = 2000


class NamedPoint(NamedTuple):
    name: str
    location: Sequence[float]
    time: datetime | None = None


class TrackSegment(NamedTuple):
    line: Array
    heights: Array | None


def write_gpx(
    waypoints: list[NamedPoint], route_points: list[NamedPoint], tracks: dict[str, TrackSegment]
) -> Iterator[str]:
    yield GPX_START
    yield from (_point("wpt", point) for point in waypoints)
    if route_points:
        yield "<rte>\n"
        yield from (_point("rtept", point) for point in route_points)
        yield "</rte>\n"
    for name, segment in tracks.items():
        yield from write_track(name, [segment])
    yield GPX_END


def write_track(name: str, segments: Iterable[TrackSegment]) -> Iterator[str]:
    yield f"<trk><name>{xml_text(name)}</name>"
    for line, heights in segments:
        yield "<trkseg>\n"
        rows = np.column_stack([line, np.full(len(line), np.nan) if heights is None else heights])
        for first in range(0, len(rows), _POINTS_AT_ONCE):
            yield "".join(starmap(_track_point, rows[first : first + _POINTS_AT_ONCE].tolist()))
        yield "</trkseg>"
    yield "</trk>\n"


def _track_point(lon: float, lat: float, height: float) -> str:
    rest = "/>" if math.isnan(height) else f"><ele>{height:.1f}</ele></trkpt>"
    return f"<trkpt {_place(lon, lat)}{rest}\n"


def _point(element: str, point: NamedPoint) -> str:
    time = f"<time>{point.time.isoformat()}</time>" if point.time else ""
    return f"<{element} {_place(*point.location)}>{time}<name>{xml_text(point.name)}</name></{element}>\n"


def _place(lon: float, lat: float) -> str:
    """GPX takes no exponents, and no longitude of 180."""
    return f'lat="{lat:.7f}" lon="{-lon if lon == 180 else lon:.7f}"'
