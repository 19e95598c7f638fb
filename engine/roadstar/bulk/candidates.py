"""The nearest destinations of some origins, as a row of candidates for each.

A candidate's `key` packs its measure above its destination. So keys sort by measure, and ties by the order given.
"""

import numpy as np

from roadstar.api.results import Table
from roadstar.core.arrays import Array, record_type
from roadstar.core.units import COST_SCALE

CANDIDATE = record_type(key=np.int64, duration=np.int64, distance=np.int64)
NO_KEY = 2**63 - 1
DESTINATION_BITS = 30
DESTINATION_MASK = (1 << DESTINATION_BITS) - 1


def no_candidates(origins: int, k: int) -> Array:
    candidates = np.zeros((origins, k), CANDIDATE)
    candidates["key"] = NO_KEY
    return candidates


def merged(earlier: Array, later: Array) -> Array:
    """As many as `earlier` has. The two are of different destinations."""
    both = np.concatenate([earlier, later], axis=1)
    return np.take_along_axis(both, np.argsort(both["key"])[:, : earlier.shape[1]], axis=1)


def candidates_in(table: Table, destinations: Array, k: int, *, by_distance: bool) -> Array:
    """`destinations` has the number of each column."""
    measures = table.distances_m if by_distance else table.durations_s
    keys = np.where(np.isnan(measures), NO_KEY, _hundredths(measures) << DESTINATION_BITS | destinations)
    columns = np.argpartition(keys, min(k, len(destinations)) - 1)[:, :k]

    candidates = np.empty(columns.shape, CANDIDATE)
    candidates["key"] = np.take_along_axis(keys, columns, axis=1)
    candidates["duration"] = _hundredths(np.take_along_axis(table.durations_s, columns, axis=1))
    candidates["distance"] = _hundredths(np.take_along_axis(table.distances_m, columns, axis=1))
    return merged(no_candidates(len(columns), k), candidates)


def _hundredths(measures: Array) -> Array:
    whole: Array = np.rint(np.nan_to_num(measures) * COST_SCALE).astype(np.int64)
    return whole
