"""The junction graph while it is being cut into cells."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import inline
from roadstar.core.sphere import RADIANS_PER_UNIT, wrapped
from roadstar.graph.roads import Points
from roadstar_preprocessing.network.junctions import JunctionGraph

DIRECTIONS = 4


class Partition(NamedTuple):
    """A *cell* is one range of positions in every projection order. Threads may work on different cells."""

    projection_order: Array  # [direction, position]: junctions, sorted along the direction within each cell
    first_slot: Array  # [junction]: its darts within its cell fill `first_slot` to `stop_slot`
    stop_slot: Array
    slot_dart: Array
    slot_neighbour: Array
    is_first_side: Array  # [junction]: the result of a cut
    # Scratch memory for finding one.
    flow: Array  # [dart]
    role: Array  # [junction]
    level: Array  # [junction]
    queue: Array  # [position]
    trail: Array  # [position]


def single_cell(points: Points, graph: JunctionGraph) -> Partition:
    first_slot, darts = graph.junction_first_dart, graph.junction_dart
    lon, lat = points.location[graph.dart_point[darts[first_slot[:-1]]]].T.astype(np.float64)
    east = wrapped(lon - lon[0]) * np.cos(lat.mean() * RADIANS_PER_UNIT)
    angles = np.arange(DIRECTIONS) * np.pi / DIRECTIONS
    orders = [np.argsort(east * np.cos(angle) + lat * np.sin(angle)) for angle in angles]
    size = len(lon)
    return Partition(
        projection_order=np.array(orders, np.uint32),
        first_slot=first_slot[:-1],
        stop_slot=first_slot[1:].copy(),
        slot_dart=darts.copy(),
        slot_neighbour=graph.dart_junction[darts ^ 1],
        is_first_side=np.zeros(size, np.bool_),
        flow=np.zeros(len(darts), np.int8),
        role=np.zeros(size, np.int8),
        level=np.zeros(size, np.int32),
        queue=np.zeros(size, np.uint32),
        trail=np.zeros(size, np.uint32),
    )


@inline
def slots_of(partition: Partition, junction: int) -> range:
    return range(partition.first_slot[junction], partition.stop_slot[junction])
