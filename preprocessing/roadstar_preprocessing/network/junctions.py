"""The junction graph of one profile: its ways, cut wherever something can happen."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, by_first_mention, grouped, owners
from roadstar.core.errors import MapError
from roadstar.core.sphere import bearing_between
from roadstar.graph.network import NO_BEARING, OTHER_SIDE, RESTRICTED, is_contraflow
from roadstar_preprocessing.network.durations import dart_durations
from roadstar_preprocessing.network.layout import Layout
from roadstar_preprocessing.network.rules import Rules
from roadstar_preprocessing.network.slopes import SlopeEffects, bulges, feels_slopes, slope_effects
from roadstar_preprocessing.profiles.access import Permission
from roadstar_preprocessing.profiles.schema import Profile

_BEARING_REACH_CM = 800  # Mappers' first metres out of a junction say little about where a road heads.


class JunctionGraph(NamedTuple):
    """Edges and darts are as in `roadstar.graph.network`."""

    profile: Profile
    edge_way: Array
    edge_tags: Array
    edge_flags: Array
    edge_length: Array
    dart_point: Array
    dart_junction: Array
    dart_bearing: Array
    dart_is_open: Array  # at some time
    dart_is_usual: Array  # open to a request that gives no time
    dart_is_contraflow: Array  # only for pushing against a one-way
    dart_is_timed: Array  # Its way has a rule by the clock.
    dart_is_restricted: Array
    dart_kmh: Array
    dart_duration: Array
    dart_preference: Array
    junction_first_dart: Array
    junction_dart: Array
    junction_tags: Array


def build_junction_graph(layout: Layout, rules: Rules) -> JunctionGraph:
    point_way = owners(layout.roads.ways.first_point)
    dart_point = _cut_ways(layout, rules, point_way)
    dart_point, slopes = _passable(layout, rules, dart_point, layout.way_tags[point_way[dart_point[::2]]])
    edge_way = point_way[dart_point[::2]]
    edge_tags = layout.way_tags[edge_way]
    edge_length = np.diff(layout.roads.points.offset[dart_point])[::2]

    # Numbering junctions by first mention keeps the order of the ways, and so their locality.
    first_mention, dart_junction = by_first_mention(layout.point_node[dart_point])
    first_dart, junction_dart = grouped(dart_junction, len(first_mention))
    junction_tags = np.zeros(len(first_mention), np.uint32)
    np.maximum.at(junction_tags, dart_junction, layout.point_tags[dart_point])

    kmh, restricted = rules.ways["kmh"][edge_tags] * ~slopes.is_too_steep, rules.ways["restricted"][edge_tags]
    is_usual = (kmh > 0) & ~rules.ways["needs_a_time"][edge_tags]
    counts = np.where(is_usual.any(axis=1, keepdims=True), is_usual, kmh > 0)
    flags = rules.ways["flags"][edge_tags] | RESTRICTED * (restricted | ~counts).all(axis=1)
    flags |= OTHER_SIDE * layout.way_keeps_other_side[edge_way]
    return JunctionGraph(
        profile=rules.profile,
        edge_way=edge_way,
        edge_tags=edge_tags,
        edge_flags=flags.astype(np.uint16),
        edge_length=edge_length,
        dart_point=dart_point,
        dart_junction=dart_junction,
        dart_bearing=_bearings(layout, dart_point),
        dart_is_open=kmh.ravel() > 0,
        dart_is_usual=is_usual.ravel(),
        dart_is_contraflow=is_contraflow(flags, np.arange(len(dart_point), dtype=np.uint32)),
        dart_is_timed=np.isin(edge_tags, list(rules.timed_ways)).repeat(2),
        dart_is_restricted=restricted.ravel(),
        dart_kmh=kmh.ravel().astype(np.float32),
        dart_duration=dart_durations(layout, rules, edge_way, edge_length, slopes.slowness),
        dart_preference=(rules.ways["preference"][edge_tags] * slopes.preference).astype(np.float32).ravel(),
        junction_first_dart=first_dart,
        junction_dart=junction_dart,
        junction_tags=junction_tags,
    )


def stops_some(rules: Rules) -> Array:
    """For each tag set, whether a node with it turns back some requests: large vehicles, or those that shun tolls."""
    limits = np.minimum(rules.nodes["limits"], rules.nodes["local_limits"])
    return np.asarray(np.isfinite(limits.min(axis=1)) | rules.nodes["toll"].any(axis=1))


def _passable(layout: Layout, rules: Rules, dart_point: Array, edge_tags: Array) -> tuple[Array, SlopeEffects]:
    """Less the edges that are too steep in each of their directions."""
    slopes = slope_effects(layout, rules, dart_point, edge_tags)
    if not slopes.is_too_steep.any():
        return dart_point, slopes
    is_kept = ((rules.ways["kmh"][edge_tags] > 0) & ~slopes.is_too_steep).any(axis=1)
    if not is_kept.any():
        raise MapError(f"Every road is too steep for the {rules.profile.name} profile.")
    rules.dropped["stretches between junctions: left out: too steep"] += int((~is_kept).sum())
    return dart_point[is_kept.repeat(2)], SlopeEffects._make(each[is_kept] for each in slopes)


def _cut_ways(layout: Layout, rules: Rules, point_way: Array) -> Array:
    """The first and last point of each edge, in one flat array."""
    first_point = layout.roads.ways.first_point
    node = layout.point_node
    is_used = rules.is_usable[layout.way_tags][point_way]
    matters = (rules.nodes["permission"] != Permission.ALLOWED) | rules.nodes["wait_s"].any(axis=1) | stops_some(rules)
    matters |= rules.nodes["is_lift"]  # A step can start only at a junction.
    matters |= (rules.nodes["crossing_permission"] != Permission.ALLOWED) | (rules.nodes["crossing_penalty_s"] > 0)
    matters[list(rules.timed_nodes)] = True
    is_cut = (np.bincount(node[is_used], minlength=node.max() + 1) > 1)[node] | matters[layout.point_tags]
    is_cut[first_point[:-1]] = is_cut[first_point[1:] - 1] = True

    def edges() -> Array:
        cuts = np.flatnonzero(is_cut & is_used).astype(np.uint32)
        return np.column_stack([cuts[:-1], cuts[1:]]).compress(np.diff(point_way[cuts]) == 0, axis=0)

    ends = edges()
    loops = ends[node[ends[:, 0]] == node[ends[:, 1]]]
    is_cut[loops.sum(axis=1) // 2] = True  # Halving loops gives every edge two different junctions.
    while feels_slopes(layout, rules) and len(points := bulges(layout, edges())):
        is_cut[points] = True
    return edges().ravel()


def _bearings(layout: Layout, dart_point: Array) -> Array:
    points = layout.roads.points
    running = np.cumsum(np.maximum(np.diff(points.offset, prepend=0), 1), dtype=np.int64)
    first, last = dart_point[::2], dart_point[1::2]
    ahead = np.minimum(np.searchsorted(running, running[first] + _BEARING_REACH_CM), last)
    behind = np.maximum(np.searchsorted(running, running[last] - _BEARING_REACH_CM, "right") - 1, first)
    start = points.location[dart_point]
    towards = points.location[np.column_stack([ahead, behind]).ravel()]
    bearings = bearing_between(*start.T, *towards.T)
    return np.where((start == towards).all(axis=1), NO_BEARING, bearings).astype(np.int16)
