"""Keeping through traffic on the main road, where the slip roads beside it have a higher speed limit.

A slip road that can lead from a main road back to one is costed as a little slower than the faster of
the two. Its duration stays as mapped, and exits and entries that serve only other roads are left alone.
"""

import numpy as np

from roadstar.core.arrays import Array, members
from roadstar.graph.network import LINK
from roadstar_preprocessing.network.junctions import JunctionGraph
from roadstar_preprocessing.network.rules import Rules
from roadstar_preprocessing.network.turns import DartTurns

_MAX_SHARE_OF_MAIN_SPEED = 0.9  # Below 1, as a slip road on the inside of a bend is shorter.


def ramp_factors(graph: JunctionGraph, rules: Rules, turns: DartTurns) -> Array:
    """For each dart, a factor of 1 or more on its cost."""
    factors = np.ones(len(graph.dart_point), np.float32)
    if graph.profile.travel_mode != "driving":
        return factors
    is_link = (graph.edge_flags & LINK > 0).repeat(2)
    is_main = rules.ways["is_main_road"][graph.edge_tags].repeat(2)
    darts = np.flatnonzero(is_link | is_main)
    before = darts.repeat(np.diff(turns.first)[darts])
    after = turns.onto[members(turns.first, darts)]

    main_kmh = np.where(is_main, graph.dart_kmh, np.inf)
    left_kmh = _least_reaching(main_kmh, before[is_link[after]], after[is_link[after]])
    joined_kmh = _least_reaching(main_kmh, after[is_link[before]], before[is_link[before]])
    links = np.flatnonzero(is_link & graph.dart_is_open)
    top_kmh = _MAX_SHARE_OF_MAIN_SPEED * np.maximum(left_kmh[links], joined_kmh[links])
    factors[links] = np.maximum(graph.dart_kmh[links] / top_kmh, 1)
    return factors


def _least_reaching(values: Array, tails: Array, heads: Array) -> Array:
    """For each dart, the least value of any dart from which these steps lead to it."""
    least = values.copy()
    while (lowers := least[tails] < least[heads]).any():
        np.minimum.at(least, heads[lowers], least[tails[lowers]])
    return least
