"""Landmark tables for ALT.

A table holds 16-bit costs, in a unit that makes the map fit. Rounding exact costs would break the
triangle inequality, so each *arc* is rounded down instead, and the table is exact for those arcs.

Every component has its landmarks in the same columns, since no route joins two.
"""

import numpy as np

from roadstar.core.arrays import Array, frozen
from roadstar.core.threads import in_parallel, usable_cores
from roadstar.core.units import INFINITY
from roadstar.graph.network import Network
from roadstar.search.landmarks import Landmarks
from roadstar_preprocessing.indexes.dial import FAR, Adjacency, find_costs, new_search
from roadstar_preprocessing.indexes.landmark_selection import ChosenLandmarks

_DIAMETER_MARGIN = 1.15  # A sample misses the very ends of a map.
_MAX_THREADS = 6  # Each takes 45 bytes a junction.


def landmark_table(network: Network, arc_cost: Array, selection: ChosenLandmarks) -> Landmarks:
    turns, size, columns = network.turns, len(network.vertices.dart), len(selection.landmarks)
    # Costs past FAR all look alike, so the unit must span the map, and a penalty on top.
    penalised = arc_cost[network.penalties.arc]
    unit = int(_DIAMETER_MARGIN * selection.greatest_cost + penalised[penalised < INFINITY].max(initial=0)) // FAR + 1
    steps = np.minimum(arc_cost // unit, FAR).astype(np.uint16)
    forward = frozen(Adjacency(turns.first_out, turns.head, steps))
    backward = frozen(Adjacency(turns.first_in, turns.in_tail, steps[turns.in_arc]))
    table = np.empty((size, columns), np.uint16)

    def fill(own_columns: Array) -> None:
        search = new_search(size, entries=len(turns.head) + selection.landmarks.shape[1])
        for column in own_columns:
            leads_to_landmark = column < columns // 2
            find_costs(backward if leads_to_landmark else forward, selection.landmarks[column], search)
            table[:, column] = search.cost if leads_to_landmark else FAR - search.cost

    in_parallel(fill, np.array_split(np.arange(columns), min(usable_cores(), _MAX_THREADS)))
    return Landmarks(frozen(table), unit)
