"""What a leg is made of, by way and by segment."""

import math
from itertools import pairwise

import numpy as np

from roadstar.api.results import Annotations, Stretch
from roadstar.core.arrays import Array
from roadstar.core.units import CM_PER_METRE, TICKS_PER_SECOND
from roadstar.graph.network import CLASS_FLAGS
from roadstar.graph.paths import Path
from roadstar.graph.roads import ROAD_CLASSES
from roadstar.graph.segment_times import durations_along
from roadstar.query.graph import QueryGraph


def stretches(graph: QueryGraph, path: Path, shape: Array, first_index: int) -> list[Stretch]:
    """`first_index` is where the leg starts in the route's whole line."""
    network, ways = graph.network, graph.roads.ways
    darts = network.vertices.dart[path.vertices[shape["position"][1:]]]  # of each segment
    directed_ways = network.edges.way[darts // 2].astype(np.int64) * 2 + darts % 2
    rows = np.flatnonzero(np.diff(directed_ways, prepend=-1, append=-1))
    found = []
    for first, last in pairwise(rows.tolist()):
        edge, is_backward = divmod(darts.item(first), 2)
        way = network.edges.way[edge]
        flags = network.edges.flags.item(edge)
        limit = ways.speed_limit.item(way, is_backward)
        found.append(
            Stretch(
                way_id=ways.id.item(way),
                direction="backward" if is_backward else "forward",
                name=graph.roads.texts.read(ways.name[way]),
                road_class=ROAD_CLASSES[ways.road_class[way]],
                classes=[name for name, flag in CLASS_FLAGS.items() if flags & flag],
                speed_limit_kmh=round(limit, 1) if 0 < limit < math.inf else None,
                duration_s=int(shape["duration"][last] - shape["duration"][first]) / TICKS_PER_SECOND,
                distance_m=int(shape["distance"][last] - shape["distance"][first]) / CM_PER_METRE,
                from_index=first_index + first,
                to_index=first_index + last,
            )
        )
    return found


def annotations(graph: QueryGraph, path: Path, shape: Array) -> Annotations:
    """A segment's duration leaves out the turn onto it, so its speed means what a traffic report's does."""
    lengths = graph.network.vertices.length[path.vertices]
    entered_at = np.cumsum(lengths) - lengths - path.skipped_distance
    positions = shape["position"][1:]

    def elapsed_at(rows: Array) -> Array:
        along = rows["distance"] - entered_at[positions]
        return durations_along(graph.weighted, graph.segment_times, path.vertices[positions], along)

    durations = elapsed_at(shape[1:]) - elapsed_at(shape[:-1])
    return Annotations(
        node_ids=graph.roads.points.node_id[shape["point"]].tolist(),
        durations_s=(durations / TICKS_PER_SECOND).tolist(),
        distances_m=(np.diff(shape["distance"]) / CM_PER_METRE).tolist(),
        turn_durations_s=((np.diff(shape["duration"]) - durations) / TICKS_PER_SECOND).tolist(),
    )
