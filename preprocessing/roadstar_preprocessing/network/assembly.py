"""Putting one profile's network together: vertices, arcs, penalties and limits."""

import numpy as np

from roadstar.core.arrays import Array, frozen, grouped, members, offsets, owners
from roadstar.core.heap import trim_heap
from roadstar.core.units import CM_PER_METRE, INFINITY, TICKS_PER_SECOND
from roadstar.graph.network import SIZE_SCALE, Edges, LocalLimits, Network, Penalties, SizeLimits, Turns, Vertices
from roadstar_preprocessing.network.components import isolation_m, weak_components
from roadstar_preprocessing.network.histories import History, legal_histories
from roadstar_preprocessing.network.junctions import JunctionGraph
from roadstar_preprocessing.network.ramps import without_ramp_hops
from roadstar_preprocessing.network.restrictions import Bans
from roadstar_preprocessing.network.rules import Rules
from roadstar_preprocessing.network.turns import DartTurns, find_turns
from roadstar_preprocessing.profiles.schema import Profile

_LONE_DECK_M = 250  # How much nearer than any other scrap such a platform must be, for a point to snap to it.


def assemble_network(graph: JunctionGraph, rules: Rules, bans: Bans, left_hand_traffic: bool) -> Network:
    dart_turns = find_turns(graph, rules, bans, left_hand_traffic)
    trim_heap()
    long_bans = [sequence for sequence in bans.sequences if len(sequence) > 2 and graph.dart_is_open[sequence[-1]]]
    histories = legal_histories(long_bans)
    dart_first_vertex, history_vertex = _number_vertices(graph.dart_is_open, histories)
    vertex_dart = owners(dart_first_vertex)
    vertex_edge = vertex_dart // 2
    turns, arc_turn = _connect_vertices(dart_turns, dart_first_vertex, vertex_dart, history_vertex)
    trim_heap()
    component = weak_components(turns, vertex_edge, len(graph.edge_way))
    edges = Edges(
        way=graph.edge_way,
        flags=graph.edge_flags,
        component=component,
        isolation=_isolation_m(graph, rules, turns, vertex_edge, component),
        dart_point=graph.dart_point,
        dart_junction=graph.dart_junction,
        dart_bearing=graph.dart_bearing,
        dart_first_vertex=dart_first_vertex,
        junction_first_dart=graph.junction_first_dart,
        junction_dart=graph.junction_dart,
    )
    dart_preference = rules.ways["preference"].astype(np.float32)[graph.edge_tags].repeat(2)
    preference = without_ramp_hops(graph, rules, dart_turns, dart_preference)[vertex_dart]
    vertices = Vertices(vertex_dart, graph.edge_length[vertex_edge], graph.dart_duration[vertex_dart], preference)
    vertex_side = 2 * graph.edge_tags[vertex_edge] + vertex_dart % 2
    arc_tags = dart_turns.passes_tags[arc_turn]
    network = Network(
        edges=edges,
        vertices=vertices,
        turns=turns,
        penalties=_penalties(rules.profile, dart_turns, arc_turn),
        size_limits=_size_limits(rules, "limits", vertex_side, arc_tags),
        local_limits=LocalLimits(
            limits=_size_limits(rules, "local_limits", vertex_side, arc_tags),
            penalty=_restricted_penalty(rules.profile),
        ),
        toll_arcs=np.flatnonzero(dart_turns.pays_toll[arc_turn]).astype(np.uint32),
    )
    return frozen(network)


def _isolation_m(graph: JunctionGraph, rules: Rules, turns: Turns, vertex_edge: Array, component: Array) -> Array:
    """Many platforms and piers are mapped with no way to them. A point must not snap to one in place of a road."""
    has_road = np.bincount(component, ~rules.ways["is_deck"][graph.edge_tags]) > 0
    isolation = isolation_m(graph, turns, vertex_edge, component)
    isolation[~has_road[component]] += _LONE_DECK_M
    return isolation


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


def _penalties(profile: Profile, dart_turns: DartTurns, arc_turn: Array) -> Penalties:
    arc = np.flatnonzero((dart_turns.enters_restricted | (dart_turns.penalty_s > 0))[arc_turn])
    restricted = dart_turns.enters_restricted[arc_turn[arc]]
    ticks, centimetres = _restricted_penalty(profile)
    other_ticks = np.minimum(dart_turns.penalty_s[arc_turn[arc]].astype(np.float64) * TICKS_PER_SECOND, INFINITY // 2)
    return Penalties(
        arc=arc.astype(np.uint32),
        time=(restricted * ticks + other_ticks).astype(np.int32),
        distance=(restricted * centimetres).astype(np.int32),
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
    scaled = np.minimum(np.rint(limits[item_row[items]] * SIZE_SCALE), INFINITY)
    return items.astype(np.uint32), scaled.astype(np.int32)
