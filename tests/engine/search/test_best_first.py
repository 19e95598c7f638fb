"""Small graphs with known answers, through the compiled loop."""

import numpy as np
import pytest

from roadstar.arrays import frozen, grouped, offsets
from roadstar.graph.network import Turns
from roadstar.hierarchy.potentials import new_potentials
from roadstar.queries.models import RouteQuery
from roadstar.search.best_first import OUT_OF_WORK, Arcs, Order, best_first
from roadstar.search.frontier import UNSEEN, new_frontier
from roadstar.search.heuristics import LANDMARKS, Landmarks
from roadstar.snapping.ends import END
from roadstar.units import INFINITY

UNDIRECTED = {"SA": 4, "SB": 3, "SG": 20, "AC": 5, "AD": 12, "BD": 7, "CG": 6, "DG": 3}
BOTH_WAYS = UNDIRECTED | {name[::-1]: cost for name, cost in UNDIRECTED.items()}
ESTIMATES = {"S": 11, "A": 9, "B": 8, "C": 5, "D": 3, "G": 0}


@pytest.fixture
def a_star(town):
    """Gives the cost from S to G, the path, the order of settling, and all that was queued."""
    conditions, _ = town._engine.prepare(RouteQuery(points=[(0, 0), (0, 0)]))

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
        graph = Arcs(frozen(turns), frozen(np.array([costs[arc] for arc in arcs], np.int32)), np.zeros(len(arcs), bool))
        # With one column that is zero at the goal, a landmark table is any heuristic at all.
        table = frozen(np.array([[estimate] for estimate in estimates.values()], np.uint16))
        heuristics = conditions.heuristics._replace(landmarks=Landmarks(table, 1.0))
        ends = np.zeros(2, END)
        ends["vertex"] = names.index("S"), names.index("G")
        frontier, settled, path = new_frontier(len(names)), np.zeros(work, np.uint32), np.zeros(9, np.uint32)
        order = Order(LANDMARKS, 1.0, 1.0)
        cost, length, count = best_first(
            graph, heuristics, order, ends[:1], ends[1:], INFINITY, frontier, new_potentials(1), settled, path
        )
        if length == OUT_OF_WORK:
            return None
        queued = np.flatnonzero(frontier.labels["slot"] != UNSEEN)
        return cost, *(
            "".join(names[vertex] for vertex in vertices) for vertices in (path[:length], settled[:count], queued)
        )

    return run


def test_the_goal_counts_when_it_leaves_the_queue_and_ties_go_to_the_smaller_estimate(a_star):
    assert a_star(BOTH_WAYS, ESTIMATES) == (13, "SBDG", "SBDG", "SABDG")


def test_a_vertex_reopens_under_an_inconsistent_heuristic(a_star):
    costs = {"SA": 1, "SB": 2, "AC": 1, "BC": 1, "CG": 10}
    assert a_star(costs, {"S": 0, "A": 11, "B": 5, "C": 0, "G": 0})[:3] == (12, "SACG", "SBCACG")


def test_the_search_stops_at_its_work_limit(a_star):
    assert a_star(BOTH_WAYS, ESTIMATES, work=3) is None
    assert a_star(BOTH_WAYS, ESTIMATES, work=4)[0] == 13
