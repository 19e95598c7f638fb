"""Small graphs with known answers, through the compiled loop."""

import numpy as np
import pytest

from roadstar.api.queries import RouteQuery
from roadstar.core.arrays import frozen, grouped, offsets
from roadstar.core.compiling.decorators import kernel
from roadstar.core.units import INFINITY
from roadstar.graph.ends import SearchEnds, ends_at
from roadstar.graph.network import Turns
from roadstar.graph.paths import OUT_OF_WORK
from roadstar.search.best_first import Priority, best_first
from roadstar.search.frontier import UNSEEN
from roadstar.search.heuristics import LANDMARKS, Heuristic, Landmarks
from roadstar.search.inputs import SearchGraph, SearchScratch, new_side

UNDIRECTED = {"SA": 4, "SB": 3, "SG": 20, "AC": 5, "AD": 12, "BD": 7, "CG": 6, "DG": 3}
BOTH_WAYS = UNDIRECTED | {name[::-1]: cost for name, cost in UNDIRECTED.items()}
ESTIMATES = {"S": 11, "A": 9, "B": 8, "C": 5, "D": 3, "G": 0}


@kernel
def search(graph, heuristic, priority, ends, scratch):
    return best_first(graph, heuristic, priority, ends, scratch)


@pytest.fixture
def a_star(town):
    """Gives the cost from S to G, the path, the order of settling, and all that was queued."""
    bounds = town._engine.context(RouteQuery(points=[(0, 0), (0, 0)])).graph.heuristic(LANDMARKS).bounds

    def run(costs, estimates, work=99):
        names, arcs = list(estimates), sorted(costs, key=lambda arc: list(estimates).index(arc[0]))
        tail, head = (np.array([names.index(arc[end]) for arc in arcs], np.uint32) for end in (0, 1))
        first_in, in_arc = grouped(head, len(names))
        turns = Turns(
            offsets(np.bincount(tail, minlength=len(names))),
            head,
            np.zeros(len(arcs), np.int32),
            first_in,
            tail[in_arc],
            in_arc,
        )
        graph = SearchGraph(
            frozen(turns), frozen(np.array([costs[arc] for arc in arcs], np.int32)), np.zeros(len(arcs), bool)
        )
        # With one column that is zero at the goal, a landmark table is any heuristic at all.
        table = frozen(np.array([[estimate] for estimate in estimates.values()], np.uint16))
        heuristic = Heuristic(LANDMARKS, bounds._replace(landmarks=Landmarks(table, 1.0)))
        ends = SearchEnds(ends_at([names.index("S")]), ends_at([names.index("G")]), INFINITY)
        side = new_side(len(names))
        scratch = SearchScratch(side, side, settled=np.zeros(work, np.uint32), path=np.zeros(9, np.uint32))
        result = search(graph, heuristic, Priority(1.0, 1.0), ends, scratch)
        if result.path_length == OUT_OF_WORK:
            return None
        queued = np.flatnonzero(side.frontier.labels["slot"] != UNSEEN)
        lists = scratch.path[: result.path_length], scratch.settled[: result.settled], queued
        return result.cost, *("".join(names[vertex] for vertex in vertices) for vertices in lists)

    return run


def test_the_goal_counts_when_it_leaves_the_queue_and_ties_go_to_the_smaller_estimate(a_star):
    assert a_star(BOTH_WAYS, ESTIMATES) == (13, "SBDG", "SBDG", "SABDG")


def test_a_vertex_reopens_under_an_inconsistent_heuristic(a_star):
    costs = {"SA": 1, "SB": 2, "AC": 1, "BC": 1, "CG": 10}
    assert a_star(costs, {"S": 0, "A": 11, "B": 5, "C": 0, "G": 0})[:3] == (12, "SACG", "SBCACG")


def test_the_search_stops_at_its_work_limit(a_star):
    assert a_star(BOTH_WAYS, ESTIMATES, work=3) is None
    assert a_star(BOTH_WAYS, ESTIMATES, work=4)[0] == 13
