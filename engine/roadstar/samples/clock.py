"""Running the kernels of requests with a time. A real one might first customise a metric, so this has no rules."""

import numpy as np

from roadstar.api.queries import RouteQuery
from roadstar.core.arrays import frozen
from roadstar.graph.roads import Texts
from roadstar.graph.vehicles import sizes_of
from roadstar.query.clockwork import Clockwork, Days
from roadstar.query.context import Context
from roadstar.query.timing import Timing, When
from roadstar.routes.planning import plan_route
from roadstar.timing.calendar import NEVER
from roadstar.timing.durations import FORWARDS, Clock, least_durations
from roadstar.timing.passage import Traveller
from roadstar.timing.rules import NO_CLOCK_RULES, variants_at
from roadstar.timing.typical import NO_TYPICAL_SPEEDS
from roadstar.timing.windows import as_arrays, state_in
from roadstar.timing.zones import TimeZones

_UTC = TimeZones(Texts.of(["", "UTC"]), np.zeros(1, np.uint32), np.zeros(1, np.uint16))


def route_by_the_clock(context: Context, query: RouteQuery) -> None:
    profile = context.graph.profile._replace(clock_rules=NO_CLOCK_RULES, typical_speeds=NO_TYPICAL_SPEEDS)
    clockwork = Clockwork(profile, _UTC)
    speeds, calendar = clockwork.speeds, clockwork.calendar(Days(0, 0), may_wait=True)
    variants_at(speeds.rules, calendar, 0)
    states = as_arrays(frozenset([state_in(calendar, 0, None)]))
    least_durations(speeds._replace(vertex_rule=speeds.vertex_rule[:0]), states, clockwork.least_pace)

    traveller = Traveller(Clock(speeds, calendar, 0), clockwork.barriers, frozen(sizes_of({})), True, 0)
    context.timing = Timing(When(0, FORWARDS), traveller, _UTC, NEVER, NEVER, least_preference=1)
    plan_route(context, query)
