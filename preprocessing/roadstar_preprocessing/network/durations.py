"""How long each dart takes."""

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.units import CM_PER_METRE, KMH_PER_MPS, MAX_EDGE_TICKS, TICKS_PER_SECOND
from roadstar_preprocessing.network.layout import Layout
from roadstar_preprocessing.network.rules import Rules


def dart_durations(layout: Layout, rules: Rules, edge_way: Array, edge_length: Array) -> Array:
    edge_tags = layout.way_tags[edge_way]
    kmh, crossing_s = rules.ways["kmh"][edge_tags], rules.ways["crossing_s"][edge_tags]
    seconds = edge_length[:, None] / CM_PER_METRE * KMH_PER_MPS / np.where(kmh > 0, kmh, np.inf)
    # A timetable covers the whole way, so it is of no use where the map holds only a part.
    timed = np.flatnonzero((crossing_s > 0) & ~layout.way_is_clipped[edge_way])
    _, way = np.unique(layout.roads.ways.id[edge_way[timed]], return_inverse=True)
    way_length = np.bincount(way, edge_length[timed])[way]
    seconds[timed] = (crossing_s[timed] * edge_length[timed] / way_length)[:, None]
    return np.clip(np.ceil(seconds.ravel() * TICKS_PER_SECOND), 1, MAX_EDGE_TICKS).astype(np.int32)
