"""Every exact search, and every table, against an independent Dijkstra on random maps, avoidances and traffic."""

import math
import random
from copy import copy
from itertools import combinations, pairwise, product

import networkx as nx
import numpy as np
import pytest

from roadstar import NoRouteError
from roadstar.api.queries import RouteQuery, TableQuery
from roadstar.cch import hub_labels
from roadstar.query import metric_provider, path_finder
from roadstar.query.snapped_points import SnappedPoints
from roadstar.routes.alternatives import find_alternatives
from roadstar.routes.itinerary import find_paths
from roadstar.tables import planning
from roadstar.verification.checks import verify
from tests.support.oracle import Oracle, expected_costs
from tests.support.random_map import RandomMap

HEURISTICS = ["zero", "great_circle", "landmarks", "hierarchy"]
EXACT_SEARCHES = [
    {"algorithm": "auto"},
    {"algorithm": "ch"},
    {"algorithm": "dijkstra"},
    *(
        {"algorithm": algorithm, "heuristic": heuristic}
        for algorithm, heuristic in product(["astar", "bidirectional"], HEURISTICS)
    ),
]


SEEDS = range(16)
STATES = list(product(["time", "distance"], ["as built", "changed"]))


@pytest.fixture(scope="module")
def worlds(tmp_path_factory):
    return [RandomMap(tmp_path_factory.mktemp("random"), seed) for seed in SEEDS]


@pytest.fixture(params=SEEDS)
def world(request, worlds):
    return worlds[request.param]


@pytest.fixture(params=STATES, ids=" ".join)
def make_case(request, monkeypatch):
    """From a map to that map under some traffic, the options of every request, and an oracle for them."""
    metric, state = request.param

    def make(world):
        world = copy(world)
        world.random = random.Random(request.node.name + str(world.seed))  # The same whichever tests ran before.
        options, speeds = {"metric": metric, "radius_m": None}, []
        if state == "changed":
            speeds = world.random_speeds()
            options |= world.random_avoidance()
            monkeypatch.setattr(metric_provider, "_MAX_OVERLAY_VERTICES", world.random.choice([0, 10_000]))
            monkeypatch.setattr(path_finder, "_MAX_ONE_SIDED", world.random.choice([3, 10_000]))
        world.router = world.router.with_traffic(speeds) if speeds else world.router
        world.engine = world.router._engine
        return world, options, Oracle(world.engine.profile(None).network, expected_costs(world, options, speeds))

    return make


@pytest.fixture
def case(world, make_case):
    return make_case(world)


def search(world, points, **options):
    """The snaps, and the paths between them or None."""
    query = RouteQuery(points=points, **options)
    context = world.engine.context(query)
    snapped = SnappedPoints(context, query)
    try:
        return snapped.snaps, find_paths(path_finder.PathFinder(context, query), snapped, query)
    except NoRouteError:
        return snapped.snaps, None


def test_exact_searches_equal_dijkstra(case):
    world, options, oracle = case
    for _ in range(12):
        points = [world.point(), world.point()]
        expected = oracle.cost(*search(world, points, **options)[0])
        for choice in EXACT_SEARCHES:
            _, paths = search(world, points, **options, **choice)
            assert (paths[0].cost if paths else math.inf) == expected, choice
            assert not paths or oracle.cost_of(paths[0]) == expected, choice


def test_inexact_searches_keep_their_promises(case):
    world, options, oracle = case
    for heuristic, weight in product(HEURISTICS[1:], [1.1, 2, 10]):
        points = [world.point(), world.point()]
        snaps, weighted = search(world, points, **options, heuristic=heuristic, weight=weight)
        _, greedy = search(world, points, **options, heuristic=heuristic, algorithm="greedy")
        best = oracle.cost(*snaps)
        assert (weighted is None) == (greedy is None) == (best == math.inf)
        if weighted:
            assert best <= oracle.cost_of(weighted[0]) == weighted[0].cost <= weight * best
            assert best <= oracle.cost_of(greedy[0]) == greedy[0].cost


def test_passing_through_points_is_exact(case):
    world, options, oracle = case
    for choice in EXACT_SEARCHES:
        snaps, paths = search(world, [world.point() for _ in range(4)], pass_through=[1, 2], **options, **choice)
        if all(a.junction != b.junction or a.junction < 0 for a, b in pairwise(snaps)):
            assert (sum(path.cost for path in paths) if paths else math.inf) == oracle.cost(*snaps), choice


@pytest.mark.parametrize(("rows", "columns"), [(1, 9), (18, 3), (17, 19)])
def test_table_cells_equal_routes(case, rows, columns, monkeypatch):
    monkeypatch.setattr(hub_labels, "_USUAL_HUBS", 1)
    monkeypatch.setattr(planning, "_FAR_POINTS_AT_ONCE", 7)
    world, options, _ = case
    sources = [world.point() for _ in range(rows)]
    destinations = [sources[0], *(world.point() for _ in range(columns - 1))]
    query = TableQuery(sources=sources, destinations=destinations, **options)
    context = world.engine.context(query)
    cells = planning.cells_between(
        context, SnappedPoints(context, query), np.arange(rows), np.arange(rows, rows + columns)
    )
    differing_ties = 0
    for (row, source), (column, destination) in product(enumerate(sources), enumerate(destinations)):
        _, paths = search(world, [source, destination], algorithm="dijkstra", **options)
        measured = cells.duration_s[row, column], cells.distance_m[row, column]
        if paths is None:
            assert np.isnan(measured).all()
        else:
            assert cells.cost[row, column] == paths[0].cost
            differing_ties += measured != (paths[0].duration / 100, paths[0].distance / 100)
    assert differing_ties <= (rows * columns if world.is_regular else 0)


def test_alternatives_are_found_legal_cheap_and_distinct(worlds, make_case):
    found = 0
    for world, options, oracle in map(make_case, worlds):
        for _ in range(20):
            query = RouteQuery(points=[world.point(), world.point()], alternatives=3, **options)
            try:
                best = world.engine.route(query)
            except NoRouteError:
                continue
            if not best.alternatives:
                continue
            found += len(best.alternatives)
            assert all(best.cost <= other.cost <= 1.3 * best.cost for other in best.alternatives)
            for a, b in combinations([best, *best.alternatives], 2):
                assert world.shared_metres(a, b) <= 0.75 * min(a.distance_m, b.distance_m) + 1

            context = world.engine.context(query)
            snapped = SnappedPoints(context, query)
            (best_path,) = find_paths(path_finder.PathFinder(context, query), snapped, query)
            paths = find_alternatives(context, snapped, best_path, 3)
            assert [oracle.cost_of(path) / 100 for path in paths] == [other.cost for other in best.alternatives]
    assert found >= 30


def test_the_graph_verifies(world):
    assert len(list(verify(world.directory))) == 4


@pytest.mark.parametrize("seed", range(100, 112))
def test_restrictions_forbid_what_they_say_and_nothing_more(tmp_path, seed):
    """The oracle here starts from the map itself: a state is the last few nodes."""
    world = RandomMap(tmp_path, seed, plain=True)

    def is_legal(nodes):
        steps_are_open = all(step in world.open_steps for step in pairwise(nodes))
        return steps_are_open and not any(
            nodes[start : start + len(ban)] == ban for ban in world.bans for start in range(len(nodes))
        )

    states, pending = nx.DiGraph(), [(node,) for node in world.places]
    while pending:
        state = pending.pop()
        for node in world.next_nodes(state[-1]):
            if state[-2:-1] != (node,) and is_legal(longer := (*state, node)):
                pending += [longer[-4:]] * (longer[-4:] not in states)
                states.add_edge(state, longer[-4:], weight=math.dist(world.places[state[-1]], world.places[node]))

    node_at = {world.sketch.location(*place): node for node, place in world.places.items()}
    for start in world.random.sample([state for state in states if len(state) == 1], 4):
        without_u_turns = {}
        for state, metres in nx.single_source_dijkstra_path_length(states, start).items():
            without_u_turns.setdefault(state[-1], metres)
        for end, metres in without_u_turns.items():
            points = [world.sketch.location(*world.places[node]) for node in (start[0], end)]
            route = world.router.route(points, metric="distance", radius_m=0.5)
            assert route.distance_m <= metres * 1.001 + 0.5
            assert end == start[0] or is_legal(tuple(node_at[tuple(point)] for point in route.geometry["coordinates"]))
