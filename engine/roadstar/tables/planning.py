"""Answering a table query. Each cell is what the route between its two points would report."""

import math
from collections.abc import Callable

import numpy as np

from roadstar.api.queries import TableQuery
from roadstar.api.results import Notice, Table
from roadstar.cch.structure import DOWN, UP
from roadstar.closures.pockets import Role, are_connected, must_enter
from roadstar.closures.relocation import may_be_cut_off, relocated
from roadstar.closures.warnings import warnings_of
from roadstar.core.arrays import Array
from roadstar.core.units import INFINITY
from roadstar.query.context import Context
from roadstar.query.snapped_points import SnappedPoints
from roadstar.tables.cells import Cells
from roadstar.tables.matrix import cells_between
from roadstar.tables.sides import TableSide

_MAX_WITNESSES = 8


def plan_table(context: Context, query: TableQuery) -> Table:
    context.budget.check_graph_is_small(context.graph.profile.metadata.edges)  # Shortcuts may yet need measuring.
    if context.entering is None:
        table = _table(context, query, strict=query.strict)
    else:
        table = _table_with_entries(context, context.entering, query)
    if not query.strict:
        table.warnings += _without_roads(query, table)
    return table


def _table_with_entries(context: Context, entering: Callable[[], Context], query: TableQuery) -> Table:
    """As in a route, avoided roads stay closed unless one of the two points needs them."""
    sources, targets = _sides(SnappedPoints(context, query, strict=False), query)
    is_outside_row = ~must_enter(context, sources.snapped, _roles(sources, Role.LEAVES))[sources.indices]
    is_outside_column = ~must_enter(context, targets.snapped, _roles(targets, Role.ARRIVES))[targets.indices]
    if is_outside_row.all() and is_outside_column.all():
        return _table(context, query, strict=query.strict)
    keeping_out = _table(context, query, strict=False) if is_outside_row.any() and is_outside_column.any() else None
    table = _table(entering(), query, strict=query.strict)  # From here on, the workspace is that context's.
    if keeping_out:
        is_outside = np.outer(is_outside_row, is_outside_column)
        np.copyto(table.durations_s, keeping_out.durations_s, where=is_outside)
        np.copyto(table.distances_m, keeping_out.distances_m, where=is_outside)
        outside = {*sources.indices[is_outside_row].tolist(), *targets.indices[is_outside_column].tolist()}
        further = [warning for warning in keeping_out.warnings if warning.index in outside]
        table.warnings = list(dict.fromkeys(table.warnings + further))
    return table


def _table(context: Context, query: TableQuery, *, strict: bool) -> Table:
    sources, targets = _sides(SnappedPoints(context, query, strict=strict), query)
    cells = cells_between(context, sources, targets, query.walk_kmh)
    if cells.cost.max() >= INFINITY:
        sources, targets = _fill_by_relocating(context, sources, targets, cells, query.walk_kmh)

    source_waypoints = sources.snapped.waypoints()
    target_waypoints = source_waypoints if targets.snapped is sources.snapped else targets.snapped.waypoints()
    waypoints = source_waypoints[: len(query.sources)], target_waypoints[targets.indices[0] :]
    table = Table(cells.duration_s, cells.distance_m, *waypoints)
    for snapped, indices in sources, targets:
        if snapped.closed_snaps or snapped.relocations:
            table.warnings += warnings_of(context, query, snapped, among=range(indices[0], indices[-1] + 1))
    table.warnings = list(dict.fromkeys(table.warnings))
    return table


def _without_roads(query: TableQuery, table: Table) -> list[Notice]:
    waypoints = table.sources + (table.destinations if query.destinations else [])
    return [
        Notice("no_road_nearby", f"{query.point_name(index)} has no usable road nearby, so its cells are empty.", index)
        for index, waypoint in enumerate(waypoints)
        if math.isnan(waypoint.distance_m)
    ]


def _sides(snapped: SnappedPoints, query: TableQuery) -> tuple[TableSide, TableSide]:
    sources = np.arange(len(query.sources))
    targets = np.arange(len(sources), len(snapped.snaps)) if query.destinations else sources
    return TableSide(snapped, sources), TableSide(snapped, targets)


def _roles(side: TableSide, role: Role) -> Array:
    roles = np.zeros(len(side.snapped.snaps), np.int64)
    roles[side.indices] = role
    return roles


def _fill_by_relocating(
    context: Context, sources: TableSide, targets: TableSide, cells: Cells, walk_kmh: float | None
) -> tuple[TableSide, TableSide]:
    """As a route does, try each empty cell again with those of its points moved that are cut off."""
    has_route: Array = cells.cost < INFINITY
    is_retried: Array = ~has_route & may_be_cut_off(sources.records[:, None], targets.records)
    if not is_retried.any():
        return sources, targets
    doubtful_rows = is_retried.max(axis=1) & ~_vouched_for(context, targets, has_route.T, UP)
    doubtful_columns = is_retried.max(axis=0) & ~_vouched_for(context, sources, has_route, DOWN)
    sources = _relocated(context, sources, doubtful_rows, Role.LEAVES)
    targets = _relocated(context, targets, doubtful_columns, Role.ARRIVES)

    all_rows, all_columns = np.arange(len(sources.indices)), np.arange(len(targets.indices))
    for rows, columns in (_moved_of(sources), all_columns), (all_rows, _moved_of(targets)):
        if not (len(rows) and len(columns)):
            continue
        block = np.ix_(rows, columns)
        some_sources = sources._replace(indices=sources.indices[rows])
        some_targets = targets._replace(indices=targets.indices[columns])
        again = cells_between(context, some_sources, some_targets, walk_kmh)
        for earlier, retried in zip(cells, again, strict=True):
            earlier[block] = np.where(is_retried[block], retried, earlier[block])
    return sources, targets


def _vouched_for(context: Context, others: TableSide, has_route: Array, direction: int) -> Array:
    """A source is not cut off if it reaches a target from which one can go on, and likewise the other way round.

    One such witness spares an exploration for nearly every point.
    """
    for witness in np.argsort(-has_route.sum(axis=1))[:_MAX_WITNESSES].tolist():
        index = others.indices[witness]
        ends = others.snapped.arrivals(index) if direction == UP else others.snapped.departures(index)
        if len(ends) and are_connected(context, ends, direction).all():
            return np.asarray(has_route[witness])
    return np.zeros(has_route.shape[1], np.bool_)


def _relocated(context: Context, side: TableSide, is_chosen: Array, role: Role) -> TableSide:
    roles = _roles(side._replace(indices=side.indices[is_chosen]), role)
    return side._replace(snapped=relocated(context, side.snapped, roles))


def _moved_of(side: TableSide) -> Array:
    return np.flatnonzero(np.isin(side.indices, list(side.snapped.relocations)))
