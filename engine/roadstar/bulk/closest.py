"""The k nearest destinations of each origin: the least cells of its row in a table."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from pandas import DataFrame

from roadstar.api.bulk_queries import ClosestQuery
from roadstar.api.frames import NO_POINT, CellRows, frame_of
from roadstar.bulk.buckets import LabelledPoints, fill_buckets, nearest_in
from roadstar.bulk.call import Call
from roadstar.bulk.candidates import DESTINATION_MASK, NO_KEY, candidates_in, merged, no_candidates
from roadstar.bulk.points import order_along_a_curve
from roadstar.cch.hub_labels import HubLabels, label_points
from roadstar.cch.structure import DOWN, UP
from roadstar.closures.pockets import Role, are_connected
from roadstar.closures.relocation import relocated
from roadstar.core.arrays import Array
from roadstar.core.units import CM_PER_METRE, TICKS_PER_SECOND
from roadstar.graph.ends import ends_at
from roadstar.query.context import Context
from roadstar.query.snapped_points import SnappedPoints
from roadstar.query.walks import walks_to
from roadstar.spatial.snaps import NO_EDGE
from roadstar.tables.matrix import goals_of, seeds_of
from roadstar.tables.planning import plan_table

_ORIGINS_AT_ONCE = 512
_DESTINATIONS_AT_ONCE = 16_384  # Each has a label of some 12 kB. The origins are labelled again for each block.
_COLUMNS_AT_ONCE = 4096  # of a table
_MAX_K_BY_BUCKETS = 64  # To join so many destinations one by one takes as long as a row of a table.
_NO_POINTS = np.empty(0, np.int64)


class _Found(NamedTuple):
    candidates: Array
    without_road: Array  # positions


def closest_frame(call: Call[ClosestQuery]) -> DataFrame:
    origins, destinations = call.points.origins, call.points.destinations
    # As in a table, a local time is that of the first origin or of the last destination.
    first, last = origins.locations[origins.is_read][:1], destinations.locations[destinations.is_read][-1:]
    query = call.query.with_fields(sources=first.tolist(), destinations=last.tolist())
    context = call.engine.held_for_all_threads(query)

    best = no_candidates(origins.size, max(1, min(query.k, destinations.size)))
    order, starts = order_along_a_curve(origins.locations), range(origins.size, call.points.size, _DESTINATIONS_AT_ONCE)
    with call.progress_bar(origins.size * len(starts), "points"):
        for start in starts:
            block = _Block(call, context, np.arange(start, min(start + _DESTINATIONS_AT_ONCE, call.points.size)))
            call.losses.add(block.without_road)
            for part, found in call.in_parts(block.nearest_to, order, _ORIGINS_AT_ONCE):
                call.losses.add(found.without_road)
                best[part] = merged(best[part], found.candidates)
    return frame_of(call.points.labels, _rows_of(best))


def _rows_of(best: Array) -> CellRows:
    candidates = best.ravel()
    is_found = candidates["key"] != NO_KEY
    return CellRows(
        origin=np.arange(len(best)).repeat(best.shape[1]),
        destination=np.where(is_found, candidates["key"] & DESTINATION_MASK, NO_POINT),
        duration_s=np.where(is_found, candidates["duration"] / TICKS_PER_SECOND, np.nan),
        distance_m=np.where(is_found, candidates["distance"] / CM_PER_METRE, np.nan),
    )


class _Block:
    """Some destinations, in buckets. Whatever is unusual is left to a table.

    One that is cut off counts where it snaps for some origins, and where it moves to for others. The buckets hold it
    at both places, which can only make it seem nearer. So a table is needed just where it is among the nearest.
    """

    def __init__(self, call: Call[ClosestQuery], context: Callable[[], Context], positions: Array) -> None:
        self._points, self._context, self._positions = call.points, context, positions
        self._query = query = call.query.with_fields(strict=False)
        self._k = min(query.k, len(positions))
        self._by_distance = query.metric == "distance"
        self._buckets, self._moving, self.without_road = None, _NO_POINTS, _NO_POINTS
        if context().entering or self._k > _MAX_K_BY_BUCKETS:
            return

        snapped = self._snapped(positions)
        destinations = self._labelled(snapped, positions, DOWN)
        moves = _would_move(context(), snapped, destinations.labels, DOWN)
        self.without_road = positions[destinations.snaps["edge"] == NO_EDGE]
        if moves.any():
            self._moving = positions[moves] - call.points.origins.size
            positions = np.concatenate([positions, positions[moves]])
            is_copy = np.arange(len(positions)) >= len(moves)
            snapped = relocated(context(), self._snapped(positions), Role.ARRIVES * is_copy)
            destinations = self._labelled(snapped, positions, DOWN)
        numbers, ranks = positions - call.points.origins.size, context().graph.profile.metadata.vertices
        self._buckets = fill_buckets(destinations, numbers, ranks, by_distance=self._by_distance)

    def nearest_to(self, positions: Array) -> _Found:
        if self._buckets is None:
            return self._by_table(positions)
        snapped = self._snapped(positions)
        origins = self._labelled(snapped, positions, UP)
        moves = _would_move(self._context(), snapped, origins.labels, UP)
        candidates = nearest_in(self._buckets, origins, self._k, self._context().workspace.rank_row)
        is_unusual = moves | np.isin(candidates["key"] & DESTINATION_MASK, self._moving).any(axis=1)
        if is_unusual.any():
            candidates[is_unusual] = self._by_table(positions[is_unusual]).candidates
        return _Found(candidates, positions[origins.snaps["edge"] == NO_EDGE])

    def _by_table(self, origins: Array) -> _Found:
        candidates, without_road = no_candidates(len(origins), self._k), [_NO_POINTS]
        for destinations in np.array_split(self._positions, math.ceil(len(self._positions) / _COLUMNS_AT_ONCE)):
            query = self._query.with_fields(**self._points.table_fields(origins, destinations))
            table, numbers = plan_table(self._context(), query), destinations - self._points.origins.size
            candidates = merged(candidates, candidates_in(table, numbers, self._k, by_distance=self._by_distance))
            lost = [warning.index for warning in table.warnings if warning.code == "no_road_nearby"]
            without_road.append(np.concatenate([origins, destinations])[lost])
        return _Found(candidates, np.concatenate(without_road))

    def _snapped(self, positions: Array) -> SnappedPoints:
        query = self._query.with_fields(**self._points.table_fields(positions, _NO_POINTS))
        return SnappedPoints(self._context(), query, strict=False)

    def _labelled(self, snapped: SnappedPoints, positions: Array, direction: int) -> LabelledPoints:
        """Some origins (UP) or destinations."""
        context, ends = self._context(), snapped.ends_of(np.arange(len(positions)), direction)
        search_ends = seeds_of(context, ends) if direction == UP else goals_of(context, ends)
        labels = label_points(context.graph.measured_hierarchy, search_ends, context.workspace.label_scratch)
        snaps = snapped.records.copy()  # The workspace may hold them, until its next snapping.
        walks = walks_to(snaps, self._query.walk_kmh)
        return LabelledPoints(labels, ends, snaps, self._points.locations[positions], walks)


def _would_move(context: Context, snapped: SnappedPoints, labels: HubLabels, direction: int) -> Array:
    """Whether each point is cut off, and has somewhere to go."""
    roles = (Role.LEAVES if direction == UP else Role.ARRIVES) * _may_be_in_pocket(context, labels, direction)
    return np.isin(np.arange(len(roles)), list(relocated(context, snapped, roles).relocations))


def _may_be_in_pocket(context: Context, labels: HubLabels, direction: int) -> Array:
    """A point is not, if its highest hub is not. Nearly all points share that, so a few explorations clear them."""
    has_hubs = np.diff(labels.first_hub) > 0
    highest, own = np.unique(labels.hubs["rank"][labels.first_hub[1:][has_hubs] - 1], return_inverse=True)
    ends = ends_at(context.graph.hierarchy.tree.vertex[highest])
    if direction == UP:
        ends["open_from"] = ends["open_to"] = context.graph.network.vertices.length[ends["vertex"]]
    is_doubtful = np.ones(len(has_hubs), np.bool_)
    is_doubtful[has_hubs] = ~are_connected(context, ends, direction)[own]
    return is_doubtful
