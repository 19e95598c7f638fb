"""Roads that a route may enter only as far as it must: each metre of them costs a hundred, and each entry an hour."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.units import CM_PER_METRE, INFINITY, SECONDS_PER_HOUR, TICKS_PER_SECOND
from roadstar.graph.closures import entries_to, vertices_with
from roadstar.graph.metric import Metric, MetricName, on_exits, with_dearer_arcs
from roadstar.graph.network import Network
from roadstar.graph.sections import covers, sort_keys


class Rates(NamedTuple):
    per_cm: int
    per_entry: int


# In time, a metre counts as a hundred at 36 km/h.
RATES: dict[MetricName, Rates] = {
    "time": Rates(per_cm=10, per_entry=SECONDS_PER_HOUR * TICKS_PER_SECOND),
    "distance": Rates(per_cm=100, per_entry=50_000 * CM_PER_METRE),
}


class Surcharges:
    """They are added to the costs of arcs and of ends. Those of vertices stay as they are."""

    def __init__(self, united_sections: Array, rates: Rates) -> None:
        self._sections = united_sections
        self._rates = rates
        self._starts = sort_keys(united_sections["dart"], united_sections["start"])
        # A section at the very start of a dart is entered by an arc, which pays for that.
        costs = rates.per_cm * (united_sections["stop"] - united_sections["start"]).astype(np.int64)
        costs += rates.per_entry * (united_sections["start"] > 0)
        self._cost_before = np.append(0, np.cumsum(costs))

    def added_to(self, network: Network, metric: Metric, gates: Array) -> Metric:
        """`gates` are further arcs that count as entries."""
        vertices = vertices_with(network, self._sections)
        darts, lengths = network.vertices.dart[vertices], network.vertices.length[vertices]
        metric = with_dearer_arcs(metric, *on_exits(network.turns, vertices, self._along(darts, lengths)))

        start_inside = vertices[covers(self._sections, darts, np.zeros_like(lengths))]
        end_inside = vertices[covers(self._sections, darts, lengths - 1)]
        entries = np.union1d(entries_to(network, start_inside, inside=end_inside), gates)
        return with_dearer_arcs(metric, entries, self._rates.per_entry)

    def add_to_ends(self, network: Network, ends: Array) -> None:
        surcharges = self._along(network.vertices.dart[ends["vertex"]], ends["distance"])
        ends["cost"] = np.minimum(ends["cost"] + surcharges, INFINITY)

    def _along(self, darts: Array, distances: Array) -> Array:
        """From the start of each dart: all sections that have begun, less what is still to come of the last."""
        first = np.searchsorted(self._starts, sort_keys(darts, 0))
        stop = np.searchsorted(self._starts, sort_keys(darts, distances))
        costs: Array = self._cost_before[stop] - self._cost_before[first]
        has_begun = stop > first
        to_come = self._sections["stop"][stop[has_begun] - 1] - distances[has_begun]
        costs[has_begun] -= self._rates.per_cm * np.maximum(to_come, 0).astype(np.int64)
        return costs
