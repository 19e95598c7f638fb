"""Which turns from dart to dart are legal, and how long each takes."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, members, offsets
from roadstar.core.sphere import turn_angle
from roadstar.core.units import TICKS_PER_SECOND
from roadstar.graph.network import FERRY, NO_BEARING, OTHER_SIDE
from roadstar_preprocessing.network.junctions import JunctionGraph
from roadstar_preprocessing.network.restrictions import Bans
from roadstar_preprocessing.network.rules import Rules
from roadstar_preprocessing.profiles.access import Permission

_MAX_COSTED_ANGLE = 120


class DartTurns(NamedTuple):
    """Turns in compressed sparse rows by the dart that they come from."""

    first: Array
    onto: Array
    duration: Array
    enters_restricted: Array
    boards_ferry: Array
    passes_tags: Array  # of the junction; 0 for a U-turn, which stops short of it


def find_turns(graph: JunctionGraph, rules: Rules, bans: Bans, left_hand_traffic: bool) -> DartTurns:
    before, after = _candidates(graph, bans)
    junction = graph.dart_junction[after]
    is_u_turn = after == before ^ 1
    passes_tags = np.where(is_u_turn, 0, graph.junction_tags[junction])
    node_permission = rules.nodes["permission"].astype(np.uint8)[passes_tags]
    enters_restricted = ~graph.dart_is_restricted[before] & ~is_u_turn
    enters_restricted &= graph.dart_is_restricted[after] | (node_permission == Permission.RESTRICTED)
    is_ferry = (graph.edge_flags & FERRY) > 0
    boards_ferry = is_ferry[after // 2] & ~is_ferry[before // 2]

    is_legal = ~is_u_turn & (node_permission != Permission.DENIED)
    is_plain = is_legal & ~enters_restricted & ~boards_ferry
    is_legal |= is_u_turn & _may_turn_round(graph, rules, bans, before[is_plain])[before]
    before, after = before[is_legal], after[is_legal]
    first = offsets(np.bincount(before, minlength=len(graph.dart_point)))
    duration = _durations(graph, rules, before, after, left_hand_traffic)
    return DartTurns(first, after, duration, enters_restricted[is_legal], boards_ferry[is_legal], passes_tags[is_legal])


def _candidates(graph: JunctionGraph, bans: Bans) -> tuple[Array, Array]:
    """Each pair of open darts that meet, unless a restriction on that one turn forbids it."""
    before = np.flatnonzero(graph.dart_is_open).astype(np.uint32)
    junction = graph.dart_junction[before ^ 1]
    after = graph.junction_dart[members(graph.junction_first_dart, junction)]
    before = np.repeat(before, np.diff(graph.junction_first_dart)[junction])
    banned = np.array([pair for pair in bans.sequences if len(pair) == 2], np.int64).reshape(-1, 2)
    is_allowed = graph.dart_is_open[after]
    suspects = np.flatnonzero(np.isin(before, banned[:, 0]))
    pairs = before[suspects].astype(np.int64) << 32 | after[suspects]
    is_allowed[suspects] &= ~np.isin(pairs, banned[:, 0] << 32 | banned[:, 1])
    return before[is_allowed], after[is_allowed]


def _may_turn_round(graph: JunctionGraph, rules: Rules, bans: Bans, darts_that_lead_on: Array) -> Array:
    """For each dart, whether a U-turn may follow: only where the road, or its two-way part, ends for someone."""
    is_two_way = np.repeat(graph.dart_is_open.reshape(-1, 2).all(axis=1), 2)
    ends_here = np.bincount(graph.dart_junction[is_two_way], minlength=len(graph.junction_tags)) == 1
    ends_here |= np.isfinite(rules.nodes["limits"].min(axis=1))[graph.junction_tags]
    allowed = np.ones(len(graph.dart_point), bool)
    allowed[darts_that_lead_on] = ends_here[graph.dart_junction[darts_that_lead_on ^ 1]]
    allowed[list(bans.demanded_u_turns)] = True
    return allowed


def _durations(graph: JunctionGraph, rules: Rules, before: Array, after: Array, left_hand_traffic: bool) -> Array:
    costs, junction = rules.profile.turns, graph.dart_junction[after]
    arriving, leaving = graph.dart_bearing[before ^ 1], graph.dart_bearing[after]
    angle = np.where((arriving == NO_BEARING) | (leaving == NO_BEARING), 0, turn_angle(arriving + 180, leaving))
    keeps_left = left_hand_traffic ^ (graph.edge_flags[before // 2] & OTHER_SIDE > 0)
    seconds = np.where((angle > 0) == keeps_left, costs.across_traffic_s, costs.kerbside_s)
    seconds = seconds * (np.minimum(np.abs(angle), _MAX_COSTED_ANGLE) / 90) ** 2 + costs.junction_s
    seconds *= np.diff(graph.junction_first_dart)[junction] > 2  # A bend with no choice is not a turn.
    seconds[after == before ^ 1] = costs.u_turn_s
    seconds += rules.nodes["wait_s"][graph.junction_tags[junction], before & 1]
    entry_wait_s = rules.ways["entry_wait_s"][graph.edge_tags]
    seconds += np.maximum(entry_wait_s[after // 2] - entry_wait_s[before // 2], 0)
    ticks: Array = np.rint(seconds * TICKS_PER_SECOND)
    return ticks.astype(np.int32)
