"""A path through the turn graph, with its two ends in mid-edge."""

from typing import NamedTuple

import numpy as np

from roadstar.arrays import Array
from roadstar.compiling.decorators import int64, kernel
from roadstar.errors import TooLargeError
from roadstar.graph.metric import Metric
from roadstar.graph.network import Turns, Vertices, arc_between
from roadstar.snapping.ends import cheapest_at
from roadstar.units import INFINITY


class Path(NamedTuple):
    vertices: Array  # Each is travelled for some way, unless the whole path has no length.
    cost: int
    duration: int
    distance: int
    skipped_duration: int  # of the first vertex, before the start
    skipped_distance: int
    departure: int  # which of the search's departures it takes


@kernel
def complete_path(
    turns: Turns,
    vertices: Vertices,
    metric: Metric,
    departures: Array,
    seeds: Array,
    arrivals: Array,
    path: Array,
    length: int,
) -> tuple[int, int, int, int, int, int, int]:
    """Put the departure before a search's path, `path[1 : length + 1]`, and measure it.

    Gives the range of `path` that is really travelled, then the fields of a Path from `duration` on.
    """
    seed, arrival = seeds[cheapest_at(seeds, path[1])], arrivals[cheapest_at(arrivals, path[length])]
    departure = departures[seed.departure]
    path[0] = departure.vertex
    duration, distance = seed.duration + arrival.duration, seed.distance + arrival.distance
    for position in range(1, length):
        vertex = path[position]
        duration += metric.vertex_duration[vertex] + turns.duration[arc_between(turns, vertex, path[position + 1])]
        distance += vertices.length[vertex]
    stop = length + (arrival.distance > 0)
    if seed.distance == 0 and stop > 1:  # It starts at a junction, with a turn.
        return 1, stop, duration, distance, -int64(seed.duration), 0, int64(seed.departure)
    return 0, stop, duration, distance, int64(departure.duration), int64(departure.distance), int64(seed.departure)


def direct_path(departures: Array, departure: int, arrival: Array) -> Path:
    """Along one vertex, with no turn."""
    vertex, start_cost, start_duration, start_distance, _ = departures[departure].item()
    _, cost, duration, distance, _ = arrival.item()
    measures = cost - start_cost, duration - start_duration, distance - start_distance
    return Path(np.array([vertex], np.uint32), *measures, start_duration, start_distance, departure)


def joined(paths: list[Path]) -> Path:
    """Paths that each go on where the one before ended, as one."""
    if max(sum(path.distance for path in paths), sum(path.duration for path in paths)) >= INFINITY:
        raise TooLargeError("A leg may be 21,474 km or 248 days long at most. Make some of its points stops.")
    moving = [path for path in paths if path.distance] or paths[:1]
    vertices = [moving[0].vertices, *(path.vertices[path.skipped_distance > 0 :] for path in moving[1:])]
    return moving[0]._replace(
        vertices=np.concatenate(vertices),
        cost=sum(path.cost for path in paths),
        duration=sum(path.duration for path in paths),
        distance=sum(path.distance for path in paths),
    )
