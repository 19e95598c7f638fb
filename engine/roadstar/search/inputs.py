"""What a best-first search reads, and the memory that it works in."""

from typing import NamedTuple

from roadstar.cch.potentials import Potentials, new_potentials
from roadstar.core.arrays import Array
from roadstar.graph.network import Turns
from roadstar.search.frontier import Frontier, new_frontier


class SearchGraph(NamedTuple):
    turns: Turns
    arc_cost: Array
    closed_arcs: Array  # the overlay: closed for this request only


class Side(NamedTuple):
    """The state of a search in one direction."""

    frontier: Frontier
    potentials: Potentials


class SearchScratch(NamedTuple):
    forward: Side
    backward: Side
    settled: Array  # It receives the vertices in order, and the search gives up when it is full.
    path: Array


def new_side(size: int) -> Side:
    return Side(new_frontier(size), new_potentials(size))
