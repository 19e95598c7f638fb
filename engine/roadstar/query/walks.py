"""The *walk* of a point is the straight line between it and its snap."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.units import CM_PER_METRE, KMH_PER_MPS, TICKS_PER_SECOND
from roadstar.spatial.snaps import NO_EDGE


class Walks(NamedTuple):
    """In the integer units of paths, so that sums are exact."""

    duration: Array
    distance: Array


def walks_to(snaps: Array, kmh: float | None) -> Walks:
    """Without a speed none counts, and nor does that of a point with no road."""
    if kmh is None:
        return Walks(np.zeros(snaps.shape, np.int64), np.zeros(snaps.shape, np.int64))
    metres = np.where(snaps["edge"] == NO_EDGE, 0, snaps["distance_m"])
    seconds = metres * KMH_PER_MPS / kmh
    return Walks(np.rint(seconds * TICKS_PER_SECOND).astype(np.int64), np.rint(metres * CM_PER_METRE).astype(np.int64))
