"""A *recipe* is what sets the costs of one request apart from the usual ones."""

from typing import NamedTuple

import numpy as np

from roadstar.core.errors import InvalidRequestError
from roadstar.graph.closures import Closure
from roadstar.graph.factors import NO_DEAR_SECTIONS
from roadstar.graph.top_speed import ANY_PACE
from roadstar.graph.vehicles import Obstacles, obstacles_to
from roadstar.query.discouragement import NO_DISCOURAGEMENT, Discouragement
from roadstar.storage.graph import ProfileGraph

_SIZES_SINCE_FORMAT_2 = ("axle_load_t", "hazmat")


class VehicleObstacles(NamedTuple):
    """What a vehicle's sizes close, set against the profile's own vehicle."""

    obstacles: Obstacles
    replaces_default: bool = False  # It does more than add closures to the default's, so these are all that it meets.

    @property
    def closure(self) -> Closure:
        return Closure(self.obstacles.vertices, self.obstacles.arcs)


class Recipe(NamedTuple):
    vehicle: VehicleObstacles
    class_flags: int = 0
    in_areas: Closure = Closure()
    on_ways: Closure = Closure()
    may_enter: bool = False  # The classes and the areas are dear, and not closed.
    discouraged: Discouragement = NO_DISCOURAGEMENT
    top_pace: float = ANY_PACE

    @property
    def key(self) -> tuple[object, ...]:
        obstacles, replaces_default = self.vehicle
        vehicle = replaces_default, self.top_pace, *(array.tobytes() for array in obstacles)
        avoided = self.class_flags, self.in_areas.key, self.on_ways.key, self.may_enter
        return vehicle, avoided, self.discouraged.classes, self.discouraged.dear.key

    @property
    def changes_many_costs(self) -> bool:
        """More than an overlay could."""
        return bool(self.vehicle.replaces_default or self.top_pace or self.discouraged.classes)

    def entering(self) -> "Recipe":
        """For `except_for_stops`."""
        return self._replace(may_enter=bool(self.class_flags or self.in_areas.size))

    def without_own_closures(self) -> "Recipe":
        return self._replace(in_areas=Closure(), on_ways=Closure())

    def shared(self) -> "Recipe":
        """The part that names no area and no way."""
        return self.without_own_closures()._replace(discouraged=self.discouraged._replace(dear=NO_DEAR_SECTIONS))


def compare_with_default(profile: ProfileGraph, sizes: dict[str, float]) -> VehicleObstacles:
    for name in _SIZES_SINCE_FORMAT_2:
        if sizes.get(name) and profile.network.local_limits is None:
            raise InvalidRequestError(f"vehicle.{name}: this graph has no such limits. Build it again to add them.")
    default = obstacles_to(profile.network, profile.vehicle)
    own = obstacles_to(profile.network, profile.vehicle | sizes)
    is_stricter = np.isin(default.vertices, own.vertices).all() and np.isin(default.arcs, own.arcs).all()
    if not (is_stricter and np.array_equal(default.local_entries, own.local_entries)):
        return VehicleObstacles(own, replaces_default=True)
    further = Obstacles(np.setdiff1d(own.vertices, default.vertices), np.setdiff1d(own.arcs, default.arcs))
    return VehicleObstacles(further)
