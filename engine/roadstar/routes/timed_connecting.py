"""Finding a route's paths by the clock, with further tries where a point is closed or cut off when it is reached."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from roadstar.api.queries import RouteQuery
from roadstar.api.results import Notice
from roadstar.closures.no_route import no_route
from roadstar.closures.relocation import relocated
from roadstar.closures.warnings import warnings_of
from roadstar.core.arrays import Array
from roadstar.core.units import SECONDS_PER_HOUR, TICKS_PER_SECOND
from roadstar.graph.closures import Closure, combined
from roadstar.graph.paths import Path
from roadstar.graph.vehicles import exceeded
from roadstar.query.baselines import reporting
from roadstar.query.context import Context
from roadstar.query.graph import with_overlay
from roadstar.query.no_road import no_road_nearby
from roadstar.query.snapped_points import Relocation, SnappedPoints
from roadstar.query.timed_path_finder import TimedPathFinder
from roadstar.query.timing import Timing
from roadstar.routes.connecting import connect, roles_in
from roadstar.routes.itinerary import BlockedError, find_paths
from roadstar.spatial.snaps import NO_EDGE
from roadstar.timing.durations import NO_RULE
from roadstar.timing.networks import strictest_limits, with_rule_limits

# A point is reached a little earlier or later than foreseen, and its own road is entered before that.
_MARGINS = (0, 600 * TICKS_PER_SECOND, SECONDS_PER_HOUR * TICKS_PER_SECOND)


class Connection(NamedTuple):
    snapped: SnappedPoints
    paths: list[Path]
    warnings: list[Notice]


class _Closed(NamedTuple):
    """All that is closed at any time within some span."""

    rule_limits: Array
    is_expiring: Array  # for each of the closures that expire

    @classmethod
    def between(cls, timing: Timing, since: int, until: int) -> "_Closed":
        clock, expiring = timing.traveller.clock, timing.traveller.barriers.expiring
        return cls(strictest_limits(clock.speeds.rules, clock.calendar, since, until), expiring.until > since)

    @property
    def key(self) -> bytes:
        return self.rule_limits.tobytes() + self.is_expiring.tobytes()


def connect_by_the_clock(context: Context, query: RouteQuery, finder: TimedPathFinder) -> Connection:
    snapped = SnappedPoints(context, query)
    with suppress(BlockedError):
        return Connection(snapped, _paths_driving_on(finder, snapped, query), warnings_of(context, query, snapped))

    snapped, paths = connect(context, query, finder.unhindered())
    snapped, moments = snapped.with_relocations({}), finder.timing.when.moments_along(paths)  # It has its own ends now.
    tries = [0] * len(moments)
    while True:
        spans = [
            (moment - _MARGINS[each], moment + _MARGINS[each]) for moment, each in zip(moments, tries, strict=True)
        ]
        moved, warnings = _snapped_within(context, query, finder.timing, snapped, spans)
        try:
            return Connection(moved, _paths_driving_on(finder, moved, query), warnings)
        except BlockedError as blocked:
            start, end = blocked.start, blocked.end
        if min(tries[start], tries[end]) == len(_MARGINS) - 1:
            closed = _Closed.between(finder.timing, moments[start], moments[end])
            strict = _closing(context, finder.timing, closed)
            raise no_route(strict, query, SnappedPoints(strict, query), (start, end))
        for point in (start, end):
            tries[point] = min(tries[point] + 1, len(_MARGINS) - 1)


def _paths_driving_on(finder: TimedPathFinder, snapped: SnappedPoints, query: RouteQuery) -> list[Path]:
    """A stop's road may close once it has been entered. Only a route that keeps its direction there can then go on."""
    vertex_rule, passed = finder.timing.traveller.clock.speeds.vertex_rule, set(query.pass_through or ())
    stops = set(range(1, len(query.points) - 1)) - passed
    ruled = {stop for stop in stops if (vertex_rule[snapped.departures(stop)["vertex"]] != NO_RULE).any()}
    if query.continue_straight or not ruled:
        return find_paths(finder, snapped, query)

    try:
        driving_on = find_paths(finder, snapped, query.with_fields(pass_through=sorted(passed | ruled)))
    except BlockedError:
        return find_paths(finder, snapped, query)
    with suppress(BlockedError):
        return min(find_paths(finder, snapped, query), driving_on, key=lambda paths: sum(path.cost for path in paths))
    return driving_on


def _snapped_within(
    context: Context, query: RouteQuery, timing: Timing, snapped: SnappedPoints, spans: list[tuple[int, int]]
) -> tuple[SnappedPoints, list[Notice]]:
    """Each point as a route without a time would snap it, if all were closed that is at some time in its span."""
    closed = [_Closed.between(timing, *span) for span in spans]
    groups = defaultdict(list)
    for point, each in enumerate(closed):
        groups[each.key].append(point)

    relocations, warnings = {}, []
    for points in groups.values():
        strict = _closing(context, timing, closed[points[0]])
        roles = np.zeros(len(spans), np.int64)
        roles[points] = np.take(roles_in(query), points)
        moved = relocated(strict, SnappedPoints(strict, query, strict=False), roles)
        for point in points:
            if moved.snaps[point].edge == NO_EDGE:
                (constraint,) = moved.request_for(point).constraints
                raise no_road_nearby(strict, query, point, constraint, closed=moved.closed_snaps.get(point))
            relocations[point] = Relocation(moved.found_for(point), causes=[])
        warnings += warnings_of(strict, query, moved, among=points)
    context.workspace.set_overlay(context.graph.overlay)
    return snapped.with_relocations(relocations), sorted(warnings, key=lambda warning: warning.index)


def _closing(context: Context, timing: Timing, closed: _Closed) -> Context:
    """From here on, the workspace is that context's."""
    graph, traveller = context.graph, timing.traveller
    network = with_rule_limits(graph.network, graph.profile.clock_rules, closed.rule_limits)
    obstacles = exceeded(network.size_limits, traveller.sizes)
    by_traffic = traveller.barriers.expiring.only(closed.is_expiring).closure(network)
    closure = combined(Closure(obstacles.vertices, obstacles.arcs), by_traffic)

    graph = replace(graph, profile=graph.profile._replace(network=network))
    if graph.traffic:
        all_reported = combined(graph.traffic.closure, by_traffic)
        graph = reporting(graph, all_reported._replace(vertices=np.sort(all_reported.vertices)))
    graph = with_overlay(graph, combined(graph.overlay.closure, closure) if graph.overlay else closure)
    context.workspace.set_overlay(graph.overlay)
    return replace(context, graph=graph)
