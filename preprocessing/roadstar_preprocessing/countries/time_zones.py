"""The time zone of each way, from the boundaries that tzfpy carries. They are right to about 100 m."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, members
from roadstar.core.units import DEGREE
from roadstar_preprocessing.readers.extract import NOWHERE, Extract

_POINTS_AT_ONCE = 1 << 16


class PointZones(NamedTuple):
    names: list[str]  # as IANA has them; "Etc/GMT+2" or the like on the high seas, and "" for NOWHERE
    point_zone: Array  # a position in `names`


def time_zones_at(locations: Array) -> PointZones:
    from tzfpy import get_tz  # Only a build pays for its 35 MB.

    names = {"": 0}
    point_zone = np.zeros(len(locations), np.uint16)
    placed = np.flatnonzero(locations[:, 0] != NOWHERE)
    for start in range(0, len(placed), _POINTS_AT_ONCE):
        points = placed[start : start + _POINTS_AT_ONCE]
        lon, lat = (locations[points] / DEGREE).T.tolist()
        point_zone[points] = [names.setdefault(name, len(names)) for name in map(get_tz, lon, lat)]
    return PointZones(list(names), point_zone)


def way_locations(extract: Extract) -> Array:
    """The middle node of each way; where the map lacks that, another; or NOWHERE."""
    first = extract.way_first_node.astype(np.int64)
    location: Array = extract.node_location[extract.way_nodes[(first[:-1] + first[1:] - 1) // 2]]
    clipped = np.flatnonzero(location[:, 0] == NOWHERE)
    candidates = extract.node_location[extract.way_nodes[members(first, clipped)]]
    is_placed = candidates[:, 0] != NOWHERE
    location[np.repeat(clipped, np.diff(first)[clipped])[is_placed]] = candidates[is_placed]
    return location
