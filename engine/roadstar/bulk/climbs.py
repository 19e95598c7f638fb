"""The ascent and the descent of many paths."""

import numpy as np

from roadstar.bulk.paths import NO_ROUTE, PairPaths
from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import kernel
from roadstar.graph.classes import Travelled
from roadstar.graph.heights import Relief, climb_along


def climbs_of(relief: Relief, found: PairPaths) -> Array:
    """[ascent or descent, pair]; NaN where there is no route."""
    climbs = np.full((2, len(found.paths)), np.nan)
    _write_climbs(relief, found, climbs)
    return climbs.round(1)


@kernel
def _write_climbs(relief: Relief, found: PairPaths, climbs: Array) -> None:
    for pair, path in enumerate(found.paths):
        if path.duration != NO_ROUTE:
            travelled = Travelled(found.vertices[path.first : path.stop], path.skipped_distance, path.distance)
            climbs[0, pair], climbs[1, pair] = climb_along(relief, travelled)
