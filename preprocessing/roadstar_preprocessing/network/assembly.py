"""Putting one profile's network together: vertices, arcs, penalties and limits."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, frozen, grouped, members, offsets, owners
from roadstar.core.heap import trim_heap
from roadstar.core.units import CM_PER_METRE, INFINITY, TICKS_PER_SECOND
from roadstar.graph.network import (
    CLOSED,
    SIZE_SCALE,
    Edges,
    LocalLimits,
    Network,
    Penalties,
    SizeLimits,
    Turns,
    Vertices,
)
from roadstar_preprocessing.network.components import Connectivity, connectivity, usual_connectivity
from roadstar_preprocessing.network.histories import History, legal_histories
from roadstar_preprocessing.network.junctions import JunctionGraph
from roadstar_preprocessing.network.members import Darts
from roadstar_preprocessing.network.ramps import without_ramp_hops
from roadstar_preprocessing.network.restrictions import Bans, TimedBan
from roadstar_preprocessing.network.rules import Rules
from roadstar_preprocessing.network.turns import DartTurns, find_turns
from roadstar_preprocessing.profiles.schema import Profile


class SpareUTurn(NamedTuple):
    """One that is open only while the clock bars every way on. It is listed with each of those."""

    arc: int
    tail: int
    way_on: int  # an arc


class Assembly(NamedTuple):
    """A network, and what its rules by the clock need to know of how it was made."""

    network: Network
    vertex_side: Array  # twice its tag set, and one more against its way
    arc_tags: Array
    arc_enters_restricted: Array
    banned_arcs: list[tuple[int, TimedBan]]
    spare_u_turns: list[SpareUTurn]
    with_all_open: Connectivity | None  # if that is not the network's own


def assemble_network(graph: JunctionGraph, rules: Rules, bans: Bans, left_hand_traffic: bool) -> Assembly:
    dart_turns = find_turns(graph, rules, bans, left_hand_traffic)
    trim_heap()
    long_bans = {sequence for sequence in bans.sequences if len(sequence) > 2 and graph.dart_is_open[sequence[-1]]}
    timed_bans = [ban for ban in bans.timed if graph.dart_is_open[ban.sequence[-1]]]
    histories = legal_histories(long_bans, watched={ban.sequence[:-1] for ban in timed_bans})
    dart_first_vertex, history_vertex = _number_vertices(graph.dart_is_open, histories)
    vertex_dart = owners(dart_first_vertex)
    vertex_edge = vertex_dart // 2
    turns, arc_turn = _connect_vertices(dart_turns, dart_first_vertex, vertex_dart, history_vertex)
    trim_heap()
    arc_tags = dart_turns.passes_tags[arc_turn]
    banned_arcs = _banned_arcs(timed_bans, turns, dart_first_vertex, history_vertex)
    spare_u_turns = np.flatnonzero(dart_turns.needs_a_time[arc_turn])
    closed_arcs = np.array([*spare_u_turns, *(arc for arc, ban in banned_arcs if ban.is_usual)], np.int64)

    is_usual = graph.dart_is_usual[vertex_dart]
    is_usual = is_usual[turns.head] & is_usual.repeat(np.diff(turns.first_out)) & ~rules.nodes["needs_a_time"][arc_tags]
    is_usual[closed_arcs] = False
    with_all_open = connectivity(graph, rules, turns, vertex_edge)
    usual = with_all_open if is_usual.all() else usual_connectivity(graph, rules, turns, vertex_edge, is_usual)
    edges = Edges(
        way=graph.edge_way,
        flags=graph.edge_flags,
        component=usual.component,
        isolation=usual.isolation,
        dart_point=graph.dart_point,
        dart_junction=graph.dart_junction,
        dart_bearing=graph.dart_bearing,
        dart_first_vertex=dart_first_vertex,
        junction_first_dart=graph.junction_first_dart,
        junction_dart=graph.junction_dart,
    )
    preference = without_ramp_hops(graph, rules, dart_turns, graph.dart_preference)[vertex_dart]
    vertices = Vertices(vertex_dart, graph.edge_length[vertex_edge], graph.dart_duration[vertex_dart], preference)
    vertex_side = 2 * graph.edge_tags[vertex_edge] + vertex_dart % 2
    network = Network(
        edges=edges,
        vertices=vertices,
        turns=turns,
        penalties=_penalties(rules.profile, dart_turns, arc_turn),
        size_limits=_with_closed_arcs(_size_limits(rules, "limits", vertex_side, arc_tags), closed_arcs),
        local_limits=LocalLimits(
            limits=_size_limits(rules, "local_limits", vertex_side, arc_tags),
            penalty=_restricted_penalty(rules.profile),
        ),
        toll_arcs=np.flatnonzero(dart_turns.pays_toll[arc_turn]).astype(np.uint32),
    )
    return Assembly(
        network=frozen(network),
        vertex_side=vertex_side,
        arc_tags=arc_tags,
        arc_enters_restricted=dart_turns.enters_restricted[arc_turn],
        banned_arcs=banned_arcs,
        spare_u_turns=_with_ways_on(spare_u_turns, turns, dart_turns.is_plain[arc_turn]),
        with_all_open=None if usual is with_all_open else with_all_open,
    )


def _number_vertices(dart_is_open: Array, histories: list[History]) -> tuple[Array, dict[History, int]]:
    counts = dart_is_open.astype(np.uint32)
    positions = []
    for history in histories:
        positions.append(int(counts[history.dart]) if history.depth > 1 else 0)
        counts[history.dart] += history.depth > 1
    first = offsets(counts)
    vertices = (first.item(history.dart) + place for history, place in zip(histories, positions, strict=True))
    return first, dict(zip(histories, vertices, strict=True))


def _connect_vertices(
    dart_turns: DartTurns, dart_first_vertex: Array, vertex_dart: Array, history_vertex: dict[History, int]
) -> tuple[Turns, Array]:
    """The arcs, and the turn that each stands for. Every vertex starts out with all turns of its dart."""
    first_out = offsets(np.diff(dart_turns.first)[vertex_dart])
    arc_turn = members(dart_turns.first, vertex_dart).astype(np.uint32)
    head = dart_first_vertex[dart_turns.onto[arc_turn]]
    is_legal = np.ones(len(head), bool)
    for history, vertex in history_vertex.items():
        for arc in range(first_out[vertex], first_out[vertex + 1]):
            following = history.followed_by(dart_turns.onto.item(arc_turn[arc]))
            is_legal[arc] = not following.is_banned
            head[arc] = history_vertex.get(following, head[arc])

    tail, head, arc_turn = owners(first_out)[is_legal], head[is_legal], arc_turn[is_legal]
    first_out = offsets(np.bincount(tail, minlength=len(vertex_dart)))
    first_in, in_arc = grouped(head, len(vertex_dart))
    return Turns(first_out, head, dart_turns.duration[arc_turn], first_in, tail[in_arc], in_arc), arc_turn


def _banned_arcs(
    bans: list[TimedBan], turns: Turns, dart_first_vertex: Array, history_vertex: dict[History, int]
) -> list[tuple[int, TimedBan]]:
    """Those that complete each: onto its last dart, from any vertex whose history ends with the darts before."""
    vertices_after: defaultdict[Darts, list[int]] = defaultdict(list)
    for history, vertex in history_vertex.items():
        for start in range(history.depth):
            vertices_after[history.darts[start:]].append(vertex)
    return [
        (arc, ban)
        for ban in bans
        for vertex in vertices_after[ban.sequence[:-1]]
        for arc in range(turns.first_out[vertex], turns.first_out[vertex + 1])
        if dart_first_vertex[ban.sequence[-1]] <= turns.head[arc] < dart_first_vertex[ban.sequence[-1] + 1]
    ]


def _with_ways_on(u_turns: Array, turns: Turns, is_plain: Array) -> list[SpareUTurn]:
    return [
        SpareUTurn(u_turn, tail, arc)
        for u_turn, tail in zip(u_turns.tolist(), turns.tails_of(u_turns).tolist(), strict=True)
        for arc in range(turns.first_out[tail], turns.first_out[tail + 1])
        if is_plain[arc]
    ]


def _penalties(profile: Profile, dart_turns: DartTurns, arc_turn: Array) -> Penalties:
    is_penalised = dart_turns.enters_restricted | (dart_turns.penalty_s > 0) | dart_turns.dismounts
    arc = np.flatnonzero(is_penalised[arc_turn])
    restricted = dart_turns.enters_restricted[arc_turn[arc]]
    ticks, centimetres = _restricted_penalty(profile)
    other_ticks = np.minimum(dart_turns.penalty_s[arc_turn[arc]].astype(np.float64) * TICKS_PER_SECOND, INFINITY // 2)
    other_centimetres = dart_turns.dismounts[arc_turn[arc]] * profile.pushing.against_oneway_penalty_m * CM_PER_METRE
    return Penalties(
        arc=arc.astype(np.uint32),
        time=(restricted * ticks + other_ticks).astype(np.int32),
        distance=(restricted * centimetres + other_centimetres).astype(np.int32),
    )


def _restricted_penalty(profile: Profile) -> Array:
    """In ticks, and in centimetres."""
    rules = profile.access
    penalty = [rules.restricted_penalty_s * TICKS_PER_SECOND, rules.restricted_penalty_m * CM_PER_METRE]
    return np.array(penalty).astype(np.int32)


def _size_limits(rules: Rules, column: str, vertex_side: Array, arc_tags: Array) -> SizeLimits:
    limits_by_side = np.concatenate(rules.ways[column])  # A row for each side of each tag set.
    return SizeLimits(*_limited(limits_by_side, vertex_side), *_limited(rules.nodes[column], arc_tags))


def _limited(limits: Array, item_row: Array) -> tuple[Array, Array]:
    items = np.flatnonzero(np.isfinite(limits.min(axis=1))[item_row])
    return items.astype(np.uint32), scaled_limits(limits[item_row[items]])


def scaled_limits(limits: Array) -> Array:
    return np.asarray(np.minimum(np.rint(limits * SIZE_SCALE), INFINITY), np.int32)


def _with_closed_arcs(limits: SizeLimits, closed: Array) -> SizeLimits:
    arcs = np.union1d(limits.arc, closed).astype(np.uint32)
    arc_limit = np.empty((len(arcs), limits.arc_limit.shape[1]), np.int32)
    arc_limit[np.searchsorted(arcs, limits.arc)] = limits.arc_limit
    arc_limit[np.searchsorted(arcs, closed)] = CLOSED
    return limits._replace(arc=arcs, arc_limit=arc_limit)
