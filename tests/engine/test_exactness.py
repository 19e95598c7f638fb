"""Every exact search, and every table, against an independent Dijkstra on random maps, preferences and traffic."""

import math
import random
from collections import Counter
from contextlib import suppress
from copy import copy
from dataclasses import replace
from itertools import combinations, pairwise, product

import networkx as nx
import numpy as np
import pytest

from roadstar import NoRouteError
from roadstar.api.queries import RouteQuery, TableQuery
from roadstar.cch import hub_labels
from roadstar.core.sphere import metres_between
from roadstar.query import allowance, metric_provider, path_finder
from roadstar.query.snapped_points import SnappedPoints
from roadstar.query.snapping import snap
from roadstar.routes.alternatives import find_alternatives
from roadstar.routes.connecting import connect
from roadstar.routes.itinerary import BlockedError, find_paths
from roadstar.spatial.snaps import SnapPolicy, read_snaps
from roadstar.tables import matrix
from roadstar.verification.checks import verify
from tests.support.oracle import Oracle, expected_costs, line_of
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
QUICK_SEEDS = 3
STATES = list(product(["time", "distance"], ["as built", "changed", "preferring"]))


@pytest.fixture(scope="module")
def worlds(tmp_path_factory):
    return [RandomMap(tmp_path_factory.mktemp("random"), seed) for seed in SEEDS]


@pytest.fixture(params=[pytest.param(seed, marks=[pytest.mark.slow] * (seed >= QUICK_SEEDS)) for seed in SEEDS])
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
        if state != "as built":
            speeds = world.random_speeds()
            options |= world.random_avoidance()
            monkeypatch.setattr(metric_provider, "_MAX_OVERLAY_VERTICES", world.random.choice([0, 10_000]))
            monkeypatch.setattr(path_finder, "_MAX_ONE_SIDED", world.random.choice([3, 10_000]))
        if state == "preferring":
            preferences = world.random_preferences()
            options |= preferences | {"vehicle": options["vehicle"] | preferences["vehicle"]}
            monkeypatch.setattr(allowance, "_MIN_ALLOWANCE", 10**9)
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
    except BlockedError:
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


def test_a_route_in_one_call_equals_one_made_step_by_step(case):
    world, options, _ = case
    for shape in [{}, {"simplify": True, "steps": True}, {"geometry": "none", "details": True}] * 3:
        points, outcomes = [world.point(), world.point()], []
        for trace in (False, True):  # A trace takes the full way.
            try:
                route = world.router.route(points, algorithm="ch", trace=trace, **shape, **options)
                outcomes.append((replace(route, trace=None), route.geometry))
            except NoRouteError as error:
                outcomes.append(str(error))
        assert outcomes[0] == outcomes[1]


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


@pytest.mark.parametrize(("rows", "columns"), [(1, 13), (18, 3), (17, 19), (3, 4)])
def test_table_cells_equal_routes(case, rows, columns, monkeypatch):
    monkeypatch.setattr(hub_labels, "_USUAL_HUBS", 1)
    monkeypatch.setattr(matrix, "_FAR_POINTS_AT_ONCE", 7)
    monkeypatch.setattr(metric_provider, "_MAX_SEARCHED_CELLS", 12)
    world, options, _ = case
    sources = [world.point() for _ in range(rows)]
    destinations = [sources[0], *(world.point() for _ in range(columns - 1))]
    query = TableQuery(sources=sources, destinations=destinations, **options)
    context = world.engine.context(query)
    snapped = SnappedPoints(context, query)
    sides = matrix.TableSide(snapped, np.arange(rows)), matrix.TableSide(snapped, np.arange(rows, rows + columns))
    cells = matrix.cells_between(context, *sides)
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
        for _ in range(30):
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
            snapped, (best_path,) = connect(context, query, path_finder.PathFinder(context, query))
            paths = find_alternatives(
                context, context.path_problem(snapped.departures(0), snapped.arrivals(1)), best_path, 3
            )
            assert [oracle.cost_of(path) / 100 for path in paths] == [other.cost for other in best.alternatives]
    assert found >= 30


def test_points_snap_to_the_nearest_open_place_and_say_if_that_is_not_the_nearest(case):
    world, options, oracle = case
    darts = world.engine.profile(None).network.vertices.dart
    places, is_open = [], []
    for vertex, dart in enumerate(darts.tolist()):
        _, distances, line = line_of(world, dart)
        along = np.linspace(1, distances[-1] - 1, 200)
        places += zip(*(np.interp(along, distances, axis) for axis in zip(*line, strict=True)), strict=True)
        is_open += [vertex in oracle.roads and oracle.roads[vertex].is_open(cm - 3, cm + 3) for cm in along]

    query = TableQuery(sources=[world.point() for _ in range(20)], **options)
    context = world.engine.context(query)
    found = snap(context, SnappedPoints(context, query).request._replace(policy=SnapPolicy()))
    for point, snapped in zip(query.sources, read_snaps(found.snaps.ravel()), strict=True):
        metres = metres_between(*np.multiply(point, 1e7), *np.multiply(places, 1e7).T)
        nearest, nearest_open = metres.min(), metres[is_open].min()
        assert list(oracle.positions(snapped, leaving=True)) + list(oracle.positions(snapped, leaving=False))
        assert nearest_open - 1 < snapped.distance_m < nearest_open + 0.15
        assert snapped.is_moved or nearest_open - nearest < 1
        assert not snapped.is_moved or snapped.distance_m > nearest - 1


@pytest.mark.parametrize("except_for_stops", [False, True])
def test_cells_equal_routes_where_points_are_moved_or_served(worlds, make_case, except_for_stops):
    codes = Counter()
    for world, options, _ in map(make_case, worlds):
        options |= {"avoid": options.get("avoid", {}) | {"except_for_stops": except_for_stops}, "radius_m": 500}
        points = [world.point() for _ in range(6)]
        table = world.router.table(points, **options)
        measures = table.durations_s if options["metric"] == "time" else table.distances_m
        for (row, source), (column, destination) in product(enumerate(points), repeat=2):
            try:
                route = world.router.route([source, destination], **options)
            except NoRouteError:
                assert np.isnan(measures[row, column])
                continue
            codes.update(warning.code for warning in route.warnings)
            measure = route.duration_s if options["metric"] == "time" else route.distance_m
            assert measures[row, column] == measure or (world.is_regular and measures[row, column] >= 0)
    assert min(codes["cut_off"], codes["on_closed_road"]) >= (10 if "vehicle" in options else 0)


def test_routes_between_moved_points_equal_dijkstra(worlds, make_case):
    moved = 0
    for world, options, oracle in map(make_case, worlds):
        for choice in EXACT_SEARCHES:
            query = RouteQuery(points=[world.point(), world.point()], **options, **choice)
            context = world.engine.context(query)
            with suppress(NoRouteError):
                snapped, (path,) = connect(context, query, path_finder.PathFinder(context, query))
                assert path.cost == oracle.cost_of(path) == oracle.cost(*snapped.snaps) or not path.distance
                moved += len(snapped.relocations)
    assert moved >= (20 if "vehicle" in options else 1)


def test_entering_what_is_avoided_costs_what_dijkstra_says(world):
    """The two may round the end of an area differently, by a centimetre."""
    world = copy(world)
    world.random = random.Random(world.seed)
    speeds, options = world.random_speeds(), world.random_avoidance()
    options |= {"metric": world.random.choice(["time", "distance"]), "radius_m": None}
    options["avoid"]["except_for_stops"] = True
    engine = world.router.with_traffic(speeds)._engine
    oracle = Oracle(engine.profile(None).network, expected_costs(world, options, speeds, may_enter=True))
    for choice in EXACT_SEARCHES * 2:
        query = RouteQuery(points=[world.point(), world.point()], **options, **choice)
        context = engine.context(query).entering()
        snapped = SnappedPoints(context, query)
        try:
            cost = find_paths(path_finder.PathFinder(context, query), snapped, query)[0].cost
        except BlockedError:
            cost = math.inf
        assert cost == pytest.approx(oracle.cost(*snapped.snaps), abs=400)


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
