"""Which turns from dart to dart are legal, and how long each takes."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, members, offsets
from roadstar.core.sphere import turn_angle
from roadstar.core.units import TICKS_PER_SECOND
from roadstar.graph.network import FERRY, NO_BEARING, OTHER_SIDE
from roadstar_preprocessing.network.junctions import JunctionGraph, stops_some
from roadstar_preprocessing.network.members import Darts
from roadstar_preprocessing.network.restrictions import Bans
from roadstar_preprocessing.network.rules import Rules
from roadstar_preprocessing.profiles.access import Permission

_MAX_COSTED_ANGLE = 120
_MIN_CORNER_ANGLE = 50
_MIN_HAIRPIN_ANGLE = 150
_MAX_EASY_U_TURN_KMH = 50


class DartTurns(NamedTuple):
    """Turns in compressed sparse rows by the dart that they come from."""

    first: Array
    onto: Array
    duration: Array
    penalty_s: Array  # for a ferry, an obstacle, getting off, a corner, or turning round where one could go on
    dismounts: Array  # to push against a one-way
    enters_restricted: Array
    pays_toll: Array
    passes_tags: Array  # of the junction; 0 for a U-turn, which stops short of it
    is_plain: Array  # a way on, which leaves no reason to turn round
    needs_a_time: Array  # a U-turn that is allowed only because the clock may close the way on


def find_turns(graph: JunctionGraph, rules: Rules, bans: Bans, left_hand_traffic: bool) -> DartTurns:
    before, after = _candidates(graph, bans)
    junction = graph.dart_junction[after]
    is_u_turn = after == before ^ 1
    passes_tags = np.where(is_u_turn, 0, graph.junction_tags[junction])
    node_permission = _node_permissions(graph, rules, before, after, passes_tags)
    enters_restricted = ~graph.dart_is_restricted[before] & ~is_u_turn
    enters_restricted &= graph.dart_is_restricted[after] | (node_permission == Permission.RESTRICTED)
    is_ferry = (graph.edge_flags & FERRY) > 0
    boards_ferry = is_ferry[after // 2] & ~is_ferry[before // 2]

    is_legal = ~is_u_turn & (node_permission != Permission.DENIED)
    is_plain = is_legal & ~enters_restricted & ~boards_ferry & graph.dart_is_usual[after]
    is_plain &= ~rules.nodes["needs_a_time"][passes_tags] & ~graph.dart_is_contraflow[after]
    is_plain &= ~_are_among(before, after, (ban.sequence for ban in bans.timed if ban.is_usual))
    ways_on = np.bincount(before[is_plain], minlength=len(graph.dart_point)).astype(np.uint32)
    is_legal |= is_u_turn & _may_turn_round(graph, rules, bans, ways_on)[before]

    is_sure = is_plain & ~graph.dart_is_timed[after] & ~np.isin(passes_tags, list(rules.timed_nodes))
    is_sure &= ~_are_among(before, after, (ban.sequence for ban in bans.timed))
    needs_a_time = is_u_turn & ~is_legal & (np.bincount(before[is_sure], minlength=len(ways_on)) == 0)[before]
    is_legal |= needs_a_time
    has_choice = ((ways_on[before] > is_plain) & ~needs_a_time)[is_legal]
    before, after, passes_tags = before[is_legal], after[is_legal], passes_tags[is_legal]

    angle = _angles(graph, before, after)
    seconds = _turning_s(graph, before, after, angle, left_hand_traffic)
    penalty_s = _obstacle_penalties_s(graph, rules, before, after, passes_tags)
    penalty_s[boards_ferry[is_legal]] += rules.profile.ferries.boarding_penalty_s
    dismounts = graph.dart_is_contraflow[after] & ~graph.dart_is_contraflow[before]
    penalty_s[dismounts] += rules.profile.pushing.against_oneway_penalty_s
    if corner_s := rules.profile.turns.corner_penalty_s:
        penalty_s[(np.abs(angle) >= _MIN_CORNER_ANGLE) & _has_side_road(graph, before, after)] += corner_s
    turns_round = np.flatnonzero(has_choice & (is_u_turn[is_legal] | _is_hairpin(graph, before, after, angle)))
    u_turn_cost_s = _u_turn_costs_s(graph, before[turns_round], after[turns_round])
    penalty_s[turns_round] += np.maximum(u_turn_cost_s - seconds[turns_round], 0)
    seconds += _waiting_s(graph, rules, before, after)
    return DartTurns(
        first=offsets(np.bincount(before, minlength=len(graph.dart_point))),
        onto=after,
        duration=np.rint(seconds * TICKS_PER_SECOND).astype(np.int32),
        penalty_s=penalty_s,
        dismounts=dismounts,
        enters_restricted=enters_restricted[is_legal],
        pays_toll=_pays_toll(graph, rules, before, after, passes_tags),
        passes_tags=passes_tags,
        is_plain=is_plain[is_legal],
        needs_a_time=needs_a_time[is_legal],
    )


def _candidates(graph: JunctionGraph, bans: Bans) -> tuple[Array, Array]:
    """Each pair of open darts that meet, unless a restriction on that one turn forbids it."""
    before = np.flatnonzero(graph.dart_is_open).astype(np.uint32)
    junction = graph.dart_junction[before ^ 1]
    after = graph.junction_dart[members(graph.junction_first_dart, junction)]
    before = np.repeat(before, np.diff(graph.junction_first_dart)[junction])
    is_allowed = graph.dart_is_open[after] & ~_are_among(before, after, bans.sequences)
    return before[is_allowed], after[is_allowed]


def _are_among(before: Array, after: Array, sequences: Iterable[Darts]) -> Array:
    listed = np.array([pair for pair in sequences if len(pair) == 2], np.int64).reshape(-1, 2)
    are_among: Array = np.isin(before, listed[:, 0])
    pairs = before[are_among].astype(np.int64) << 32 | after[are_among]
    are_among[np.flatnonzero(are_among)] = np.isin(pairs, listed[:, 0] << 32 | listed[:, 1])
    return are_among


def _node_permissions(graph: JunctionGraph, rules: Rules, before: Array, after: Array, passes_tags: Array) -> Array:
    """A crossing's tags bind those who cross from path to path, and not those on the road."""
    permission: Array = rules.nodes["permission"].astype(np.uint8)[passes_tags]
    crossing_permission = rules.nodes["crossing_permission"].astype(np.uint8)[passes_tags]
    crosses = _crosses(graph, rules, before, after)
    permission[crosses] = np.minimum(permission, crossing_permission)[crosses]
    return permission


def _obstacle_penalties_s(graph: JunctionGraph, rules: Rules, before: Array, after: Array, passes_tags: Array) -> Array:
    along, across = (rules.nodes[column].astype(np.float32) for column in ("penalty_s", "crossing_penalty_s"))
    return np.where(_crosses(graph, rules, before, after), across[passes_tags], along[passes_tags])


def _crosses(graph: JunctionGraph, rules: Rules, before: Array, after: Array) -> Array:
    is_path = rules.ways["is_path"][graph.edge_tags]
    return np.asarray(is_path[before // 2] & is_path[after // 2])


def _is_with_traffic(graph: JunctionGraph) -> Array:
    """For each dart."""
    return np.asarray(graph.dart_is_usual & ~graph.dart_is_contraflow)


def _pays_toll(graph: JunctionGraph, rules: Rules, before: Array, after: Array, passes_tags: Array) -> Array:
    is_exempt = rules.ways["toll_exempt"][graph.edge_tags]
    pays: Array = rules.nodes["toll"][passes_tags, before & 1] & ~is_exempt[before // 2] & ~is_exempt[after // 2]
    return pays


def _may_turn_round(graph: JunctionGraph, rules: Rules, bans: Bans, ways_on: Array) -> Array:
    """For each dart, whether a U-turn may follow: only where the road, or its two-way part, ends for someone."""
    is_two_way = np.repeat(_is_with_traffic(graph).reshape(-1, 2).all(axis=1), 2)
    ends_here = np.bincount(graph.dart_junction[is_two_way], minlength=len(graph.junction_tags)) == 1
    ends_here |= stops_some(rules)[graph.junction_tags]
    end_junction = graph.dart_junction.reshape(-1, 2)[:, ::-1].ravel()
    allowed: Array = (ways_on == 0) | ends_here[end_junction]
    allowed[list(bans.demanded_u_turns)] = True
    return allowed


def _angles(graph: JunctionGraph, before: Array, after: Array) -> Array:
    arriving, leaving = graph.dart_bearing[before ^ 1], graph.dart_bearing[after]
    return np.where((arriving == NO_BEARING) | (leaving == NO_BEARING), 0, turn_angle(arriving + 180, leaving))


def _is_hairpin(graph: JunctionGraph, before: Array, after: Array, angle: Array) -> Array:
    """From one carriageway back into the other, where they merge. The bends of a two-way road are not."""
    is_with_traffic = _is_with_traffic(graph)
    both_one_way = ~is_with_traffic[before ^ 1] & ~is_with_traffic[after ^ 1]
    return np.asarray(both_one_way & (np.abs(angle) >= _MIN_HAIRPIN_ANGLE))


def _u_turn_costs_s(graph: JunctionGraph, before: Array, after: Array) -> Array:
    """On fast roads they grow with the square of the traffic's speed, as its braking distance does."""
    kmh = np.maximum(graph.dart_kmh[before], graph.dart_kmh[after])
    factor: Array = np.maximum(kmh.astype(np.float64) / _MAX_EASY_U_TURN_KMH, 1) ** 2
    return factor * graph.profile.turns.u_turn_s


def _turning_s(graph: JunctionGraph, before: Array, after: Array, angle: Array, left_hand_traffic: bool) -> Array:
    costs = graph.profile.turns
    keeps_left = left_hand_traffic ^ (graph.edge_flags[before // 2] & OTHER_SIDE > 0)
    seconds: Array = np.where((angle > 0) == keeps_left, costs.across_traffic_s, costs.kerbside_s)
    seconds = seconds * (np.minimum(np.abs(angle), _MAX_COSTED_ANGLE) / 90) ** 2 + costs.junction_s
    seconds *= _has_side_road(graph, before, after)  # A bend with no choice is no turn.
    seconds[after == before ^ 1] = costs.u_turn_s
    return seconds


def _has_side_road(graph: JunctionGraph, before: Array, after: Array) -> Array:
    """One that opens only at certain times does not count."""
    is_usual = graph.dart_is_usual.reshape(-1, 2).any(axis=1).repeat(2)
    roads = np.bincount(graph.dart_junction[is_usual], minlength=len(graph.junction_tags)).astype(np.int16)
    return np.asarray(roads[graph.dart_junction[after]] - is_usual[before] - is_usual[after] > 0)


def _waiting_s(graph: JunctionGraph, rules: Rules, before: Array, after: Array) -> Array:
    at_signals = rules.nodes["wait_s"][graph.junction_tags[graph.dart_junction[after]], before & 1]
    entry_wait_s = rules.ways["entry_wait_s"][graph.edge_tags]
    return np.asarray(at_signals + np.maximum(entry_wait_s[after // 2] - entry_wait_s[before // 2], 0))
