"""The geometry and names that all profiles share."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, occurrences, offsets
from roadstar.core.units import DEGREE

# Graphs store positions in this list, so it may only grow at the end.
ROAD_CLASSES = (
    "motorway",
    "trunk",
    "primary",
    "secondary",
    "tertiary",
    "unclassified",
    "residential",
    "living_street",
    "service",
    "track",
    "cycleway",
    "pedestrian",
    "footway",
    "path",
    "steps",
    "ferry",
    "other",
)


class Points(NamedTuple):
    """The points of every way, one way after another. A segment joins point p to point p + 1."""

    location: Array  # int32 [point, (lon, lat)]
    offset: Array  # int32: centimetres from the start of the way, strictly rising
    node_id: Array  # int64

    def bounds(self) -> tuple[float, float, float, float]:
        """As in GeoJSON, west exceeds east where the narrowest box crosses the antimeridian."""
        lon, lat = self.location.T
        west, east = int(lon.min()), int(lon.max())
        if west < 0 <= east:
            across_west, across_east = int(lon[lon >= 0].min()), int(lon[lon < 0].max())
            if across_east + 360 * DEGREE - across_west < east - west:
                west, east = across_west, across_east
        return west / DEGREE, int(lat.min()) / DEGREE, east / DEGREE, int(lat.max()) / DEGREE


class Ways(NamedTuple):
    """Ways, in the order of a space-filling curve. A way with gaps is several rows of one id."""

    id: Array  # int64
    first_point: Array  # uint32 [way + 1]
    road_class: Array  # uint8: a position in ROAD_CLASSES
    speed_limit: Array  # float32 [way, direction]: km/h; 0 where unknown, infinite where there is none
    name: Array  # uint32: a text
    ref: Array  # uint32: a text
    sorted_id: Array  # int64
    sorted_way: Array  # uint32: the row of each sorted id

    def with_ids(self, ids: Array) -> tuple[Array, Array]:
        """The rows that have any of these ids, and for each row the position of its id in `ids`."""
        places, which = occurrences(self.sorted_id, ids)
        return self.sorted_way[places], which


class Texts(NamedTuple):
    """Distinct strings. Text 0 is empty."""

    first_byte: Array  # uint32 [text + 1]
    utf8: Array  # uint8

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Texts":
        encoded = [string.encode(errors="replace") for string in strings]
        return cls(offsets(np.array(list(map(len, encoded)))), np.frombuffer(b"".join(encoded), np.uint8))

    def read(self, text: int) -> str:
        if not text:
            return ""
        return self.utf8[self.first_byte.item(text) : self.first_byte.item(text + 1)].tobytes().decode()


class Roads(NamedTuple):
    points: Points
    ways: Ways
    texts: Texts
