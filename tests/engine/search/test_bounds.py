"""The heuristics under traffic that makes roads faster."""

import numpy as np
import pytest

from roadstar.api.queries import RouteQuery
from roadstar.core.errors import SearchLimitError
from roadstar.core.units import INFINITY, TICKS_PER_SECOND
from roadstar.query.budget import Budget
from roadstar.search import landmarks
from roadstar.verification.heuristics import heuristic_fault
from tests.support.trips import ACROSS_TOWN, town_points


def faster(town, count):
    ways = np.random.default_rng(count).choice(town._engine.graph.roads.ways.id, count).tolist()
    return town.with_traffic([{"way": way, "kmh": 130} for way in ways])


def settled(router, heuristic):
    points = town_points(60)
    return sum(router.route(points[i : i + 2], heuristic=heuristic).search.settled for i in range(0, 60, 2))


def test_one_fast_road_leaves_the_landmarks_sharp(town):
    assert settled(faster(town, 1), "landmarks") <= 1.25 * settled(town, "landmarks")


@pytest.mark.parametrize("count", [1, 10, 300])
@pytest.mark.parametrize("visits", [0, 30], ids=["scaled", "repaired"])
def test_every_heuristic_stays_consistent(town, monkeypatch, count, visits):
    monkeypatch.setattr(landmarks, "_MAX_VISITS_PER_VERTEX", visits)
    assert heuristic_fault(faster(town, count)._engine.context(RouteQuery(points=ACROSS_TOWN)).graph) is None


@pytest.mark.parametrize("heuristic", ["landmarks", "great_circle"])
def test_a_quick_attempt_does_not_prepare_one(town, heuristic):
    engine, query = faster(town, 10)._engine, RouteQuery(points=ACROSS_TOWN, heuristic=heuristic)
    with pytest.raises(SearchLimitError, match="yet to be prepared"):
        engine.route(query, Budget(may_customise=False))
    assert engine.route(query).cost == engine.route(query, Budget(may_customise=False)).cost


def test_a_road_that_is_usually_closed_leaves_the_landmarks_sharp_and_still_serves_when_open(draw):
    picture = "p-q-r-s-a---b-t\n        |   |\n\n\n\n        c---d"
    ways = {name: {} for name in ["pq", "qr", "rs", "sa", "acdb"]} | {"bt": {"access": "destination"}}
    town = draw(picture, ways | {"ab": {"access": "no", "access:conditional": "yes @ (Su 10:00-12:00)"}}, landmarks=4)
    graph = town.router._engine.context(RouteQuery(points=[town["p"], town["t"]])).graph
    table, unit = graph.bounds.landmarks.get()
    exits = np.flatnonzero(graph.metric.arc_cost == INFINITY)
    tails, heads = graph.network.turns.tails_of(exits), graph.network.turns.head[exits]
    way_round_s = town.trip("a", "b").duration_s
    assert unit < TICKS_PER_SECOND * 10
    assert unit * (table[tails].astype(int) - table[heads]).max() > way_round_s * TICKS_PER_SECOND / 2
    assert town.route("p", "t", heuristic="landmarks") == "pqrsacdbt"
    assert town.route("p", "t", heuristic="landmarks", depart_at="2027-03-07T11:00") == "pqrsabt"
