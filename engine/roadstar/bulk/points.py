"""All points of a call. A point's *position* counts through the origins and then the destinations, as in a table."""

from typing import Any

import numpy as np

from roadstar.api.point_sets import PointSet
from roadstar.api.queries import POINT_OPTIONS, Query
from roadstar.core.arrays import Array
from roadstar.core.errors import InvalidRequestError
from roadstar.core.units import DEGREE
from roadstar.spatial.curve import curve_order


class CallPoints:
    def __init__(self, query: Query, origins: PointSet, destinations: PointSet | None = None) -> None:
        """`query` holds the options that have a value for each point."""
        self.origins, self.destinations = origins, destinations or origins
        self.sets = [origins, destinations] if destinations else [origins]
        self.locations = np.concatenate([points.locations for points in self.sets])
        query = query.with_fields()  # The caller's stays as it is.
        try:
            query.fit_point_options(self.size)
        except ValueError as error:
            raise InvalidRequestError(str(error)) from None
        self._options = {name: values for name in POINT_OPTIONS if (values := getattr(query, name)) is not None}

    @property
    def size(self) -> int:
        return len(self.locations)

    @property
    def labels(self) -> tuple[Any, Any]:
        return self.origins.labels, self.destinations.labels

    def name_of(self, position: int) -> str:
        is_origin = position < self.origins.size
        return self.origins.name_of(position) if is_origin else self.destinations.name_of(position - self.origins.size)

    def options_of(self, positions: Array) -> dict[str, list[Any]]:
        return {name: [values[each] for each in positions.tolist()] for name, values in self._options.items()}

    def table_fields(self, sources: Array, destinations: Array) -> dict[str, Any]:
        """Those of a table query between some of them."""
        points = {"sources": self.locations[sources].tolist(), "destinations": self.locations[destinations].tolist()}
        return points | self.options_of(np.concatenate([sources, destinations]))


def order_along_a_curve(locations: Array) -> Array:
    """Neighbours search the same part of the graph, so in this order much of it is in the processor's cache."""
    return curve_order((np.nan_to_num(locations) * DEGREE).astype(np.int32))
