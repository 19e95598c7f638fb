"""What a query asks of the snap of each point."""

import math
from functools import lru_cache

import numpy as np

from roadstar.api.queries import Query
from roadstar.core.arrays import Array, frozen
from roadstar.spatial.snaps import ANY_SIDE, ANY_SPREAD, CONSTRAINT, ON_THE_LEFT, ON_THE_RIGHT

_ANY_BEARING = (0, ANY_SPREAD)
_REMEMBERED_RADIUSES = 16


def constraints_of(query: Query, *, left_hand_traffic: bool) -> Array:
    """One for each point, or one for all."""
    if not query.has_point_options:
        return within(query.radius_m)
    count = len(query.all_points)
    radiuses_m = query.radiuses_m or [query.radius_m] * count
    bearings = query.bearings or [None] * count
    approaches = query.approaches or [None] * count

    kerb = ON_THE_LEFT if left_hand_traffic else ON_THE_RIGHT
    sides = {"curb": kerb, "opposite": -kerb, "unrestricted": ANY_SIDE, None: ANY_SIDE}
    rows = [
        _constraint(radius_m, bearing, sides[approach])
        for radius_m, bearing, approach in zip(radiuses_m, bearings, approaches, strict=True)
    ]
    return frozen(np.array(rows, CONSTRAINT))


@lru_cache(_REMEMBERED_RADIUSES)
def within(radius_m: float | None) -> Array:
    return frozen(np.array([_constraint(radius_m, None, ANY_SIDE)], CONSTRAINT))


def _constraint(radius_m: float | None, bearing: tuple[float, float] | None, side: int) -> tuple[float, ...]:
    heading, spread = bearing or _ANY_BEARING
    return math.inf if radius_m is None else radius_m, heading, spread, side
