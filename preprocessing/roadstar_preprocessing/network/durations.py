"""How long each dart takes."""

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.units import CM_PER_METRE, KMH_PER_MPS, MAX_EDGE_TICKS, TICKS_PER_SECOND
from roadstar_preprocessing.network.layout import Layout
from roadstar_preprocessing.network.rules import Rules
from roadstar_preprocessing.readers.extract import OwnSpeeds


def dart_durations(layout: Layout, rules: Rules, edge_way: Array, edge_length: Array, slowness: Array) -> Array:
    edge_tags = layout.way_tags[edge_way]
    kmh, crossing_s = rules.ways["kmh"][edge_tags], rules.ways["crossing_s"][edge_tags]
    seconds = _seconds_at(np.where(kmh > 0, kmh, np.inf), edge_length) * slowness
    # A timetable covers the whole way, so it is of no use where the map holds only a part.
    timed = np.flatnonzero((crossing_s > 0) & ~layout.way_is_clipped[edge_way])
    _, way = np.unique(layout.roads.ways.id[edge_way[timed]], return_inverse=True)
    way_length = np.bincount(way, edge_length[timed])[way]
    seconds[timed] = (crossing_s[timed] * edge_length[timed] / way_length)[:, None]
    if rules.takes_own_speeds and layout.own_speeds:
        own_seconds = _own_seconds(layout.own_speeds, edge_way, edge_length)
        seconds = np.where(np.isnan(own_seconds), seconds, own_seconds)
    ticks: Array = np.ceil(seconds.ravel() * TICKS_PER_SECOND)
    return ticks.clip(1, MAX_EDGE_TICKS).astype(np.int32)


def _own_seconds(own_speeds: OwnSpeeds, edge_way: Array, edge_length: Array) -> Array:
    values = own_speeds.values[edge_way]
    if own_speeds.attribute == "speed_kph":
        return _seconds_at(values, edge_length)
    share_of_way = edge_length / np.bincount(edge_way, edge_length)[edge_way]
    return np.asarray(values * share_of_way[:, None])


def _seconds_at(kmh: Array, edge_length: Array) -> Array:
    return np.asarray(edge_length[:, None] / CM_PER_METRE * KMH_PER_MPS / kmh)
