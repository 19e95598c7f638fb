"""Whether every index in a graph points where it should. Each check may rely on those before it."""

from collections.abc import Iterator
from itertools import chain
from typing import TypeAlias

import numpy as np

from roadstar.core.arrays import Array, offsets, owners
from roadstar.core.units import HOURS_PER_WEEK, INFINITY
from roadstar.graph.roads import ROAD_CLASSES, Roads
from roadstar.graph.signs import MAX_LANES, MINI_ROUNDABOUT, Signs
from roadstar.storage.graph import Graph, ProfileGraph
from roadstar.storage.manifest import landmarks_for
from roadstar.timing.zones import TimeZones

Checks: TypeAlias = Iterator[tuple[str, bool]]  # A part of the graph, and whether it passed.


def unsound_part(graph: Graph, profile: ProfileGraph) -> str | None:
    roads, zones = graph.roads, graph.time_zones
    checks = chain(
        _roads(roads), _signs(roads, graph.signs), _edges(roads, profile), _turns(profile), _hierarchy(profile)
    )
    if graph.elevation:
        checks = chain(checks, [("heights", len(graph.elevation.height) == len(roads.points.offset))])
    if zones:
        checks = chain(checks, _zones(zones), _clock_rules(profile, zones), _typical_speeds(profile, zones))
    return next((part for part, is_sound in checks if not is_sound), None)


def _roads(roads: Roads) -> Checks:
    points, ways, texts = roads.points, roads.ways, roads.texts
    point_count = len(points.location)
    way_count = len(ways.id)
    text_count = len(texts.first_byte) - 1
    yield "points", len(points.offset) == len(points.node_id) == point_count
    yield "ways", _is_ragged(ways.first_point, way_count, point_count)
    yield "ways", _is_within(ways.road_class, way_count, len(ROAD_CLASSES))
    yield "texts", _is_ragged(texts.first_byte, text_count, len(texts.utf8))
    yield "names", all(_is_within(text, way_count, text_count) for text in (ways.name, ways.ref))


def _signs(roads: Roads, all_signs: Signs) -> Checks:
    way_sign, signs, lanes, way_first_mark, marks = all_signs
    way_count, text_count = len(roads.ways.id), len(roads.texts.first_byte) - 1
    yield "signs", _is_within(way_sign.ravel(), 2 * way_count, len(signs))
    yield "signs", _is_ragged(way_first_mark, way_count, len(marks))
    yield "signs", all(_is_within(marks[side], len(marks), len(signs)) for side in ("left_sign", "right_sign"))
    yield "signs", _is_within(signs["feature"], len(signs), MINI_ROUNDABOUT + 1)
    for field in ("destination", "destination_ref", "exit_number", "junction_name"):
        yield "signs", _is_within(signs[field], len(signs), text_count)
    yield "lanes", _is_within(signs["stop_lane"], len(signs), len(lanes) + 1)
    yield "lanes", _is_within(signs["stop_lane"] - signs["first_lane"], len(signs), MAX_LANES + 1)
    for field in ("destination", "destination_ref"):
        yield "lanes", _is_within(lanes[field], len(lanes), text_count)


def _edges(roads: Roads, profile: ProfileGraph) -> Checks:
    metadata, rtree = profile.metadata, profile.rtree
    edges, vertices = profile.network.edges, profile.network.vertices
    offset = roads.points.offset
    darts = 2 * metadata.edges
    yield "edges", _is_within(edges.way, metadata.edges, len(roads.ways.id))
    yield "edges", _is_within(edges.dart_point, darts, len(offset))
    yield "junctions", _is_ragged(edges.junction_first_dart, metadata.junctions, darts)
    yield "junctions", _is_within(edges.junction_dart, darts, darts)
    yield "junctions", np.array_equal(edges.dart_junction[edges.junction_dart], owners(edges.junction_first_dart))
    yield "vertices", _is_ragged(edges.dart_first_vertex, darts, metadata.vertices)
    yield "vertices", np.array_equal(vertices.dart, owners(edges.dart_first_vertex))
    yield "lengths", np.array_equal(vertices.length, np.diff(offset[edges.dart_point])[::2][vertices.dart // 2])
    yield "segments", _is_within(rtree.point, len(rtree.edge), len(offset) - 1)
    yield "segments", _is_within(rtree.edge, len(rtree.point), metadata.edges)


def _turns(profile: ProfileGraph) -> Checks:
    network = profile.network
    edges, vertices, turns = network.edges, network.vertices, network.turns
    penalties = network.penalties
    size, arcs = profile.metadata.vertices, profile.metadata.arcs
    yield "turns", _is_ragged(turns.first_out, size, arcs) and _is_within(turns.head, arcs, size)
    yield "turns", _is_ragged(turns.first_in, size, arcs) and _is_within(turns.in_arc, arcs, arcs)
    tail, junction = owners(turns.first_out), edges.dart_junction
    yield "turns", np.array_equal(junction[vertices.dart[tail] ^ 1], junction[vertices.dart[turns.head]])
    yield "turns", np.array_equal(tail[turns.in_arc], turns.in_tail)
    yield "turns", np.array_equal(turns.head[turns.in_arc], owners(turns.first_in))
    yield "penalties", _is_within(penalties.arc, len(penalties.time), arcs)
    yield "toll booths", _is_within(network.toll_arcs, len(network.toll_arcs), arcs)
    for limits in [network.size_limits, *([network.local_limits.limits] if network.local_limits else [])]:
        yield "limits", _is_within(limits.vertex, len(limits.vertex_limit), size)
        yield "limits", _is_within(limits.arc, len(limits.arc_limit), arcs)


def _hierarchy(profile: ProfileGraph) -> Checks:
    metadata, size = profile.metadata, profile.metadata.vertices
    tree, in_degree = profile.topology.tree, np.diff(profile.network.turns.first_in)
    yield "ranks", _is_within(tree.rank, size, size) and np.array_equal(tree.vertex[tree.rank], np.arange(size))
    yield "ranks", _is_within(tree.parent, size, size, least=-1)
    yield "ranks", bool(((tree.parent < 0) | (tree.parent > np.arange(size))).all())
    yield "ranks", _is_within(profile.topology.cells, len(profile.topology.cells), size + 1)
    for name, (metric, (first, _, arcs, halves), landmarks) in profile.metrics.items():
        yield "costs", _is_within(metric.vertex_cost, size, INFINITY + 1, least=1)
        yield "costs", _is_within(metric.arc_cost, metadata.arcs, INFINITY + 1, least=1)
        counts = landmarks_for(name, metadata.landmarks), metadata.landmarks  # Format 1 has them all for each metric.
        yield "landmarks", landmarks.shape in [(size, 2 * count) for count in counts]
        yield "shortcuts", _is_ragged(first, 2 * size, len(arcs)) and _is_within(arcs["head"], len(halves), size)
        half, offset = halves["first"], halves["offset"]
        is_turn = (~half < size) & (offset < in_degree.take(~half, mode="clip"))
        joins_earlier_ones = (offset <= half) & (half < np.arange(len(halves)))
        yield "shortcuts", bool(np.where(half < 0, is_turn, joins_earlier_ones).all())


def _zones(zones: TimeZones) -> Checks:
    yield "time zones", _is_ragged(zones.names.first_byte, zones.size + 1, len(zones.names.utf8))
    yield "time zones", _is_within(zones.run_zone, len(zones.first_point), zones.size)
    yield "time zones", zones.first_point[:1].tolist() == [0]


def _clock_rules(profile: ProfileGraph, zones: TimeZones) -> Checks:
    clock, metadata = profile.clock_rules, profile.metadata
    schedules, rules, entries = clock.schedules, clock.rules, clock.entries
    schedule_count, rule_count = len(schedules.zone), len(rules.first_variant)
    yield "schedules", _is_ragged(schedules.hours.first_byte, schedule_count + 1, len(schedules.hours.utf8))
    yield "schedules", _is_within(schedules.zone, len(schedules.location), zones.size)
    yield "rules", _is_ragged(rules.first_schedule, rule_count, len(rules.schedule))
    yield "rules", _is_within(rules.schedule, len(rules.schedule), schedule_count)
    first_variant = offsets(1 << np.diff(rules.first_schedule))
    yield "rules", np.array_equal(rules.first_variant, first_variant[:-1])
    yield "rules", all(len(column) == first_variant[-1] for column in rules.variants)
    for ruled, size in (clock.vertices, metadata.vertices), (clock.arcs, metadata.arcs):
        yield "rules", _is_within(ruled.item, len(ruled.rule), size)
        yield "rules", _is_within(ruled.rule, len(ruled.item), rule_count)
    yield "entries", _is_within(entries["arc"], len(entries), metadata.arcs)
    for part in ("tail", "head", "node"):
        yield "entries", _is_within(entries[f"{part}_rule"], len(entries), rule_count)


def _typical_speeds(profile: ProfileGraph, zones: TimeZones) -> Checks:
    typical, darts = profile.typical_speeds, 2 * profile.metadata.edges
    rows, patterns = typical.speed.shape
    yield "typical speeds", not len(typical.first_part) or _is_ragged(typical.first_part, darts, len(typical.parts))
    yield "typical speeds", _is_within(typical.parts["pattern"], len(typical.parts), patterns)
    yield "typical speeds", _is_within(typical.pattern_zone, patterns, zones.size)
    yield "typical speeds", _is_within(typical.hour_row, HOURS_PER_WEEK, rows)


def _is_ragged(first: Array, runs: int, items: int) -> bool:
    return bool(first.shape == (runs + 1,) and first[0] == 0 and first[-1] == items and (first[1:] >= first[:-1]).all())


def _is_within(values: Array, length: int, stop: int, least: int = 0) -> bool:
    return bool(len(values) == length and (not values.size or (least <= values.min() and values.max() < stop)))
