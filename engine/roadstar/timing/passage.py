"""What it costs to travel a road or to take a turn at a given time, if that is allowed at all."""

import math
from typing import NamedTuple

from roadstar.core.arrays import Array
from roadstar.core.bisection import first_row
from roadstar.core.compiling.decorators import index, inline, int64, subroutine
from roadstar.core.units import INFINITY
from roadstar.graph.metric import CONTRAFLOW_DISTANCE_FACTOR
from roadstar.graph.network import is_contraflow
from roadstar.graph.sections import rows_of
from roadstar.timing.calendar import SLOT, slot_in
from roadstar.timing.durations import (
    FORWARDS,
    NO_RULE,
    Clock,
    Speeds,
    Steady,
    VertexStretch,
    built_duration,
    duration_of,
    duration_to,
    follows_the_hour,
)
from roadstar.timing.live import LiveClosures, live_weight
from roadstar.timing.rules import Ruled, exceeds, variant_at


class Barriers(NamedTuple):
    """What a search judges as it gets there, apart from the rules of vertices."""

    arcs: Ruled
    entries: Array
    is_prepaid: Array  # bool [entry]: whether the least costs already have its penalty for a restricted road
    is_judged: Array  # bool [arc]: whether it is among either
    expiring: LiveClosures


class Traveller(NamedTuple):
    clock: Clock
    barriers: Barriers
    sizes: Array  # of the vehicle
    costs_time: bool
    penalty: int  # for an entry
    heeds_barriers: bool = True
    is_under_way: bool = False  # The road of the departure was entered before, and judged then.


class Passage(NamedTuple):
    cost: int
    duration: int


@subroutine
def travel(traveller: Traveller, stretch: VertexStretch, moment: int, direction: int) -> Passage:
    """Its preference is that of the moment of entry. It costs INFINITY if it is closed then."""
    clock, vertex = traveller.clock, index(stretch.vertex)
    speeds = clock.speeds
    preference, rule = speeds.vertices.preference[vertex], speeds.vertex_rule[vertex]
    is_steady = rule == NO_RULE and not follows_the_hour(speeds, stretch.vertex)
    whole, length = built_duration(speeds, stretch.vertex, 1.0), speeds.vertices.length[vertex]
    duration = _share(whole, stretch, length) if is_steady else duration_of(clock, stretch, moment, direction)
    entered = moment if direction == FORWARDS else moment - duration
    if not may_enter(traveller, stretch, entered):
        return Passage(INFINITY, duration)
    if not traveller.costs_time:
        return Passage(_distance_cost(speeds, stretch.vertex, stretch.stop - stretch.start), duration)
    if is_steady:  # Rounded as for a request without a time.
        return Passage(_share(_cost(whole, preference), stretch, length), duration)
    if rule != NO_RULE:
        preference *= speeds.rules.variants.preference[variant_at(speeds.rules, clock.calendar, rule, entered)]
    return Passage(_cost(duration, preference), duration)


@inline
def travel_whole(traveller: Traveller, vertex: int, moment: int, direction: int) -> Passage:
    """`travel`, with a short cut for the commonest case: no rule, no closure, and no change on the way."""
    speeds, calendar, present_slot = traveller.clock
    length = int64(speeds.vertices.length[index(vertex)])
    if speeds.vertex_rule[index(vertex)] == NO_RULE and not len(traveller.barriers.expiring.until):
        slot = (moment if direction == FORWARDS else moment - 1) // SLOT
        steady = Steady(calendar.speed_row[slot_in(calendar, slot * SLOT)], live_weight(slot, present_slot), 1.0)
        duration = duration_to(speeds, steady, vertex, length)
        if slot * SLOT <= moment + direction * duration <= (slot + 1) * SLOT:
            if not traveller.costs_time:
                return Passage(_distance_cost(speeds, vertex, length), duration)
            return Passage(_cost(duration, speeds.vertices.preference[index(vertex)]), duration)
    return travel(traveller, VertexStretch(vertex, 0, length), moment, direction)


@inline
def _cost(duration: int, preference: float) -> int:
    return min(math.ceil(duration * float(preference)), INFINITY)


@inline
def _distance_cost(speeds: Speeds, vertex: int, distance: int) -> int:
    is_pushed = is_contraflow(speeds.edge_flags, speeds.vertices.dart[index(vertex)])
    return CONTRAFLOW_DISTANCE_FACTOR * distance if is_pushed else distance


@inline
def _share(whole: int, stretch: VertexStretch, length: int) -> int:
    is_whole = stretch.stop - stretch.start == length
    return whole if is_whole else whole * stretch.stop // length - whole * stretch.start // length


@inline
def may_enter(traveller: Traveller, stretch: VertexStretch, moment: int) -> bool:
    """To stand at one end of a road is not to enter it."""
    is_ruled = traveller.clock.speeds.vertex_rule[index(stretch.vertex)] != NO_RULE
    may_be_closed = stretch.start < stretch.stop and (is_ruled or len(traveller.barriers.expiring.until) > 0)
    return not may_be_closed or _is_open(traveller, stretch, moment)


@inline
def turn_penalty(traveller: Traveller, arc: int, moment: int) -> int:
    """INFINITY where the turn is forbidden."""
    return _judge_turn(traveller, arc, moment) if traveller.barriers.is_judged[index(arc)] else 0


@subroutine
def _is_open(traveller: Traveller, stretch: VertexStretch, moment: int) -> bool:
    if not traveller.heeds_barriers:
        return True
    speeds, expiring = traveller.clock.speeds, traveller.barriers.expiring
    for row in rows_of(expiring.sections, speeds.vertices.dart[stretch.vertex]):
        section = expiring.sections[row]
        if moment < expiring.until[row] and section.start < stretch.stop and stretch.start < section.stop:
            return False
    rule = speeds.vertex_rule[stretch.vertex]
    is_on_it = traveller.is_under_way and stretch.start > 0
    return rule == NO_RULE or is_on_it or not _stops(traveller, rule, moment)


@inline
def _stops(traveller: Traveller, rule: int, moment: int) -> bool:
    rules = traveller.clock.speeds.rules
    return exceeds(traveller.sizes, rules.variants.limits[variant_at(rules, traveller.clock.calendar, rule, moment)])


@subroutine
def _judge_turn(traveller: Traveller, arc: int, moment: int) -> int:
    if not traveller.heeds_barriers:
        return 0
    ruled, entries = traveller.barriers.arcs, traveller.barriers.entries
    row = first_row(ruled.item, arc)
    while row < len(ruled.item) and ruled.item[row] == arc:
        if _stops(traveller, ruled.rule[row], moment):
            return INFINITY
        row += 1
    row = first_row(entries["arc"], arc)
    return _entry_penalty(traveller, row, moment) if row < len(entries) and entries[row].arc == arc else 0


@inline
def _entry_penalty(traveller: Traveller, row: int, moment: int) -> int:
    """As in a network's own costs: once for a restricted road, and once for a limit with an exception for access."""
    rules, calendar, sizes = traveller.clock.speeds.rules, traveller.clock.calendar, traveller.sizes
    entry = traveller.barriers.entries[row]
    is_restricted, local_limits = rules.variants.is_restricted, rules.variants.local_limits
    tail = variant_at(rules, calendar, entry.tail_rule, moment)
    head = variant_at(rules, calendar, entry.head_rule, moment)
    node = variant_at(rules, calendar, entry.node_rule, moment)
    enters_restricted = not (is_restricted[tail] or entry.is_u_turn) and (is_restricted[head] or is_restricted[node])
    enters_restricted &= not traveller.barriers.is_prepaid[row]
    enters_limited = exceeds(sizes, local_limits[head]) and not exceeds(sizes, local_limits[tail])
    enters_limited |= exceeds(sizes, local_limits[node])
    return traveller.penalty * (int64(enters_restricted) + int64(enters_limited))
