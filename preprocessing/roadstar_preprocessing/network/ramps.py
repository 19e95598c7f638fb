"""Keeping through traffic on the main road, where slip roads that leave and rejoin it have a higher limit.

Only the slip roads of such a hop are made dearer, and only until the main road wins. Durations stay as mapped.
"""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, members
from roadstar.core.sphere import turn_angle
from roadstar.graph.network import LINK, ROUNDABOUT
from roadstar_preprocessing.network.junctions import JunctionGraph
from roadstar_preprocessing.network.rules import Rules
from roadstar_preprocessing.network.turns import DartTurns

_MAX_HOP_CM = 1_000_000
_MIN_SHARE_OF_LENGTH = 0.85  # of the main road's. A shorter slip road is a true shortcut.
_MAX_STRAIGHT_ANGLE = 30
_MARGIN = 1.05  # It outweighs the junctions that only the main road passes.


class _Stretch(NamedTuple):
    cost: float = 0
    length: int = 0
    darts: tuple[int, ...] = ()


def without_ramp_hops(graph: JunctionGraph, rules: Rules, turns: DartTurns, preference: Array) -> Array:
    """Each dart's preference, raised where it must be."""
    if graph.profile.travel_mode != "driving":
        return preference
    roads = _Interchanges(graph, rules, turns, graph.dart_duration * preference)
    factors = np.ones(len(preference), np.float32)
    for dart in roads.before_fast_exits():
        for ramps, main in roads.hops_from(dart):
            if ramps.length >= _MIN_SHARE_OF_LENGTH * main.length:
                np.maximum.at(factors, list(ramps.darts), _MARGIN * main.cost / max(ramps.cost, 1))
    return np.asarray(preference * factors)


class _Interchanges:
    def __init__(self, graph: JunctionGraph, rules: Rules, turns: DartTurns, dart_cost: Array) -> None:
        self._graph, self._turns, self._cost = graph, turns, dart_cost
        self._is_link = (graph.edge_flags & LINK > 0).repeat(2)
        self._is_main = (rules.ways["is_main_road"][graph.edge_tags] & (graph.edge_flags & ROUNDABOUT == 0)).repeat(2)

    def before_fast_exits(self) -> list[int]:
        """The darts of main roads after which a slip road is fast enough to compete. Few are, which spares searches."""
        darts = np.flatnonzero(self._is_link | self._is_main)
        before = darts.repeat(np.diff(self._turns.first)[darts])
        after = self._turns.onto[members(self._turns.first, darts)]
        kmh = self._graph.dart_kmh

        slowest = kmh.copy()
        stays = self._is_main[after]
        np.minimum.at(slowest, before[stays], kmh[after[stays]])
        fastest = kmh * self._is_link
        before, after = before[self._is_link[after]], after[self._is_link[after]]
        while (raises := fastest[after] > fastest[before]).any():
            np.maximum.at(fastest, before[raises], fastest[after[raises]])
        found: list[int] = np.flatnonzero(self._is_main & (fastest > _MIN_SHARE_OF_LENGTH * slowest)).tolist()
        return found

    def hops_from(self, dart: int) -> Iterator[tuple[_Stretch, _Stretch]]:
        """The slip roads from the end of this dart back to the road straight ahead, each with what it bypasses."""
        landings = self._by_slip_roads(dart)
        reach = max((ramps.length for ramps in landings.values()), default=0) / _MIN_SHARE_OF_LENGTH
        main = _Stretch()
        while main.length <= reach and (ahead := self._straight_on(dart)) is not None:
            if ahead in landings:
                yield landings[ahead], main
            dart, main = ahead, self._extended(main, ahead)

    def _by_slip_roads(self, start: int) -> dict[int, _Stretch]:
        """The cheapest way to each dart of a main road, by Dijkstra's algorithm."""
        queue = [(_Stretch(), dart) for dart in sorted(self._successors(start)) if self._is_link[dart]]
        reached: dict[int, _Stretch] = {}
        while queue:
            stretch, dart = heapq.heappop(queue)
            if dart in reached or stretch.length > _MAX_HOP_CM:
                continue
            reached[dart] = stretch
            if self._is_link[dart]:
                longer = self._extended(stretch, dart)
                for following in self._successors(dart):
                    heapq.heappush(queue, (longer, following))
        return {dart: stretch for dart, stretch in reached.items() if self._is_main[dart]}

    def _straight_on(self, dart: int) -> int | None:
        bearing = self._graph.dart_bearing
        angles = {
            following: abs(int(turn_angle(bearing.item(dart ^ 1) + 180, bearing.item(following))))
            for following in self._successors(dart)
            if self._is_main[following]
        }
        straightest = min(angles, key=angles.__getitem__, default=None)
        return straightest if straightest is not None and angles[straightest] <= _MAX_STRAIGHT_ANGLE else None

    def _successors(self, dart: int) -> list[int]:
        first = self._turns.first
        return list(self._turns.onto[first[dart] : first[dart + 1]].tolist())

    def _extended(self, stretch: _Stretch, dart: int) -> _Stretch:
        length = stretch.length + self._graph.edge_length.item(dart // 2)
        return _Stretch(stretch.cost + self._cost.item(dart), length, (*stretch.darts, dart))
