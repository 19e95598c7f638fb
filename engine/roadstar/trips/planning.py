"""Answering a trip query: a table of costs between the stops, the best order for it, and the route in that order."""

from collections.abc import Callable
from dataclasses import fields, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from roadstar.api.queries import POINT_OPTIONS, RouteQuery, TripQuery
from roadstar.api.results import Route, Trip
from roadstar.cch.hub_labels import PointEnds
from roadstar.cch.structure import DOWN, UP
from roadstar.closures.no_route import no_route
from roadstar.closures.relocation import relocated
from roadstar.core.arrays import Array, owners
from roadstar.core.errors import NoRoadNearbyError, NoRouteError
from roadstar.core.units import INFINITY
from roadstar.graph.ends import END
from roadstar.query.context import Context
from roadstar.query.snapped_points import SnappedPoints
from roadstar.routes.connecting import needs_entry, roles_in
from roadstar.routes.heading import with_heading_as_bearing
from roadstar.routes.planning import plan_route
from roadstar.spatial.snaps import NO_EDGE
from roadstar.tables.matrix import cells_between, labelled_cells
from roadstar.tables.sides import TableSide
from roadstar.trips.held_karp import FORBIDDEN, MAX_EXACT_STOPS
from roadstar.trips.ordering import Ends, Visits, order_stops, order_visits

_MAX_NAMED_STOPS = 50


class _OrderedQuery(TripQuery):
    """The route of a trip. Its messages name each point as the trip's query did."""

    origins: list[int]
    is_tabled: bool

    @property
    def needs_step_tables(self) -> bool:
        return self.is_tabled

    @property
    def needs_shortcuts(self) -> bool:
        """Only the table of legs needed them."""
        return self.alternatives > 0

    def point_name(self, index: int) -> str:
        return super().point_name(self.origins[index])


class _Plan(NamedTuple):
    snapped: SnappedPoints
    legs: Array  # the cost from each stop to each
    sequence: list[int]  # the stops in order, and on a round trip the first again

    def blocked_leg(self) -> tuple[int, int] | None:
        return next((leg for leg in pairwise(self.sequence) if self.legs[leg] == FORBIDDEN), None)


def plan_trip(context: Context, query: TripQuery, find_route: Callable[[RouteQuery], Route] | None = None) -> Trip:
    """`find_route` is for a trip with a time. Its order is chosen on a snapshot, but its legs follow the clock."""
    context.budget.check_graph_is_small(context.graph.profile.metadata.edges)  # Shortcuts may yet need measuring.
    if query.heading is not None:
        query = with_heading_as_bearing(context, query)
    if context.entering:
        context = context.entering() if needs_entry(context, query) else replace(context, entering=None)
    plan = _plan(context, query, _snapped(context, query))
    # As in a route, points that closures cut off move only if they must.
    if plan.blocked_leg() and (moved := relocated(context, plan.snapped, roles_in(query))).relocations:
        plan = _plan(context, query, moved)
    if blocked_leg := plan.blocked_leg():
        raise _no_trip(query, plan.legs, blocked_leg, no_route(context, query, plan.snapped, blocked_leg))

    ordered = _in_order(query, plan.sequence)
    route = find_route(ordered) if find_route else plan_route(context, ordered)
    warnings = (replace(warning, index=plan.sequence[warning.index]) for warning in route.warnings)
    route.warnings = sorted(dict.fromkeys(warnings), key=lambda warning: warning.index)
    order = plan.sequence[: len(query.points)]
    return Trip(**{field.name: getattr(route, field.name) for field in fields(Route)}, order=order)


def _snapped(context: Context, query: TripQuery) -> SnappedPoints:
    """With so many stops, a user wants to hear of all that have no road at once."""
    try:
        return SnappedPoints(context, query)
    except NoRoadNearbyError as error:
        _, *others = np.flatnonzero(SnappedPoints(context, query, strict=False).records["edge"] == NO_EDGE).tolist()
        also = f" Other stops with no road nearby: {_named(query, others)}." if others else ""
        raise NoRoadNearbyError(f"{error}{also}", error.index) from None


def _plan(context: Context, query: TripQuery, snapped: SnappedPoints) -> _Plan:
    count, legs = len(query.points), _leg_costs(context, snapped)
    ends = Ends(0 if query.start == "first" else None, count - 1 if query.end == "last" else None, query.roundtrip)
    keeps_direction = np.full(count, query.continue_straight)
    keeps_direction[query.pass_through or []] = True
    order = None
    if keeps_direction.any() and count <= MAX_EXACT_STOPS:
        visits = _visits(context, snapped, legs, keeps_direction)
        for stop in set(np.flatnonzero(keeps_direction).tolist()).difference(query.pass_through or ()):
            _let_turn_round(visits, stop)
        order = order_visits(visits, ends)
    order = order or order_stops(legs, ends)
    return _Plan(snapped, legs, order + order[:1] * query.roundtrip)


def _leg_costs(context: Context, snapped: SnappedPoints) -> Array:
    stops = TableSide(snapped, np.arange(len(snapped.snaps)))
    costs = _forbidding(cells_between(context, stops, stops).cost)
    np.fill_diagonal(costs, 0)
    return costs


def _forbidding(costs: Array) -> Array:
    return np.where(costs < INFINITY, costs.astype(np.int64), FORBIDDEN)


def _visits(context: Context, snapped: SnappedPoints, legs: Array, keeps_direction: Array) -> Visits:
    """A stop that keeps its direction has a visit for each of its arrivals, from which the next leg goes on."""
    stops, directed = np.arange(len(legs)), np.flatnonzero(keeps_direction)
    passes = snapped.ends_of(directed, DOWN)

    def with_passes(own: PointEnds) -> PointEnds:
        first_end = np.append(own.first_end, len(own.ends) + 1 + np.arange(len(passes.ends))).astype(np.uint32)
        return PointEnds(own.direction, first_end, np.concatenate([own.ends, passes.ends], dtype=END))

    departures, arrivals = (with_passes(snapped.ends_of(stops, direction)) for direction in (UP, DOWN))
    costs = _forbidding(labelled_cells(context, departures, arrivals).cost)
    costs[np.ix_(stops, stops)] = legs  # These know of stops that share a junction.
    return Visits(np.append(stops, directed[owners(passes.first_end)]), costs, keeps_direction)


def _let_turn_round(visits: Visits, stop: int) -> None:
    """A route does so at a stop from which no direction of arrival leads on to the next."""
    count = len(visits.keeps_direction)
    directed = count + np.flatnonzero(visits.stop[count:] == stop)
    is_blocked = (visits.legs[directed, :count] == FORBIDDEN).all(axis=0)[visits.stop]
    visits.legs[np.ix_(directed, is_blocked)] = visits.legs[stop, is_blocked]


def _in_order(query: TripQuery, sequence: list[int]) -> RouteQuery:
    """A point to pass through is a stop after all where the trip starts or ends with it."""
    options = dict(query)
    for name in ("points", *POINT_OPTIONS):
        if values := getattr(query, name):
            options[name] = [values[stop] for stop in sequence]
    passed = set(query.pass_through or ())
    options["pass_through"] = [place for place in range(1, len(sequence) - 1) if sequence[place] in passed]
    return _OrderedQuery.model_construct(
        query.model_fields_set, **options, origins=sequence, is_tabled=query.needs_step_tables
    )


def _no_trip(query: TripQuery, legs: Array, blocked_leg: tuple[int, int], why: NoRouteError) -> NoRouteError:
    """Name the stops that a fixed start cannot both reach and return from. Else, those outside the largest such set."""
    are_joined = (legs < FORBIDDEN) & (legs.T < FORBIDDEN)
    sizes = are_joined.sum(axis=1)
    hub = 0 if query.start == "first" and sizes[0] > 1 else sizes.argmax()
    cut_off = np.flatnonzero(~are_joined[hub]).tolist() or [blocked_leg[1]]
    return NoRouteError(f"No trip visits every stop: it cannot both reach and leave {_named(query, cut_off)}. {why}")


def _named(query: TripQuery, stops: list[int]) -> str:
    names = ", ".join(map(query.point_name, stops[:_MAX_NAMED_STOPS]))
    return names + (f" and {len(stops) - _MAX_NAMED_STOPS:,} more" if len(stops) > _MAX_NAMED_STOPS else "")
