import inspect
import json
import pickle
import re
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

import roadstar
from roadstar import InvalidRequestError, Router
from roadstar.api.queries import IsochroneQuery, NearestQuery, RouteQuery, TableQuery
from tests.support.trips import ACROSS_TOWN, town_points


@pytest.mark.parametrize(
    ("options", "algorithm", "heuristic", "bound"),
    [
        ({}, "ch", None, 1),
        ({"algorithm": "astar"}, "astar", "hierarchy", 1),
        ({"heuristic": "landmarks"}, "astar", "landmarks", 1),
        ({"weight": 1.5}, "astar", "hierarchy", 1.5),
        ({"algorithm": "dijkstra"}, "dijkstra", "zero", 1),
        ({"algorithm": "greedy", "heuristic": "great_circle"}, "greedy", "great_circle", None),
    ],
)
def test_a_route_says_how_it_was_found(town, options, algorithm, heuristic, bound):
    search = town.route(ACROSS_TOWN, **options).search
    assert (search.algorithm, search.heuristic, search.bound) == (algorithm, heuristic, bound)


def test_tighter_heuristics_settle_less(town):
    heuristics = ["zero", "great_circle", "landmarks", "hierarchy"]
    settled = [
        sum(town.route(trip, heuristic=name).search.settled for trip in pairwise(town_points(20)))
        for name in heuristics
    ]
    assert all(looser > 1.3 * tighter for looser, tighter in pairwise(settled))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"colour": "red"}, "colour: unknown field"),
        ({"profile": "boat"}, "profile: this graph has car, bike, foot, truck, wheelchair, but no 'boat'"),
        ({"algorithm": "ch", "heuristic": "landmarks"}, "heuristic: ch uses no heuristic"),
        ({"algorithm": "dijkstra", "weight": 2}, "weight: only astar"),
        ({"algorithm": "greedy", "heuristic": "zero"}, "cannot be zero"),
        ({"weight": 0.5}, "weight: Input should be greater"),
        ({"radius_m": float("nan")}, "radius_m"),
        ({"bearings": [None]}, "bearings: give one value for each of the 2 points"),
        ({"pass_through": [0]}, "pass_through"),
    ],
)
def test_bad_options_are_named(town, options, words):
    with pytest.raises(InvalidRequestError, match=words):
        town.route(ACROSS_TOWN, **options)


@pytest.mark.parametrize(
    "point",
    [
        (1,),
        (1, 2, 3),
        ("a", "b"),
        None,
        {"lon": 1},
        {"lon": 1, "lat": 2, "z": 3},
        (True, 1),
        (200, 0),
        (float("nan"), 0),
    ],
)
def test_bad_points_are_named(town, point):
    with pytest.raises(InvalidRequestError, match=r"points\[1\]"):
        town.route([ACROSS_TOWN[0], point])


def test_points_come_in_any_form(town):
    forms = [np.array(ACROSS_TOWN), map(tuple, ACROSS_TOWN), [{"lon": lon, "lat": lat} for lon, lat in ACROSS_TOWN]]
    assert [town.route(points) for points in forms] == [town.route(ACROSS_TOWN)] * 3


def test_either_metric_reports_true_duration_and_distance(town):
    fastest, shortest = (town.route(ACROSS_TOWN, metric=metric) for metric in ("time", "distance"))
    assert fastest.duration_s < shortest.duration_s
    assert shortest.cost == shortest.distance_m < fastest.distance_m


def test_legs_add_up_and_equal_their_own_routes(town):
    stops = town_points(4)
    route = town.route(stops)
    assert [leg.distance_m for leg in route.legs] == [town.route(pair).distance_m for pair in pairwise(stops)]
    assert route.duration_s == pytest.approx(sum(leg.duration_s for leg in route.legs))
    assert all(list(waypoint.location) in route.geometry["coordinates"] for waypoint in route.waypoints)
    json.dumps(route.geometry)


def test_a_trace_lists_the_settled_roads(town):
    wide, narrow = (
        town.route(ACROSS_TOWN, heuristic=name, trace=True).trace["coordinates"] for name in ("zero", "hierarchy")
    )
    assert len(wide) > 20 * len(narrow) > 0
    assert np.allclose(wide[0][0], ACROSS_TOWN[0], atol=0.003)


def test_threads_share_a_router(town):
    def ask(trip):
        return [town.route(trip, heuristic=name).cost for name in ("landmarks", "auto")], town.table(
            trip
        ).distances_m.tolist()

    trips = list(pairwise(town_points(150)))
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(ask, trips)) == list(map(ask, trips))


def test_the_network_comes_back_as_networkx(town):
    graph = town.to_networkx(profile="foot")
    start, end = list(graph)[10], list(graph)[-10]
    points = [(graph.nodes[node]["x"], graph.nodes[node]["y"]) for node in (start, end)]
    expected = town.route(points, profile="foot", metric="distance").distance_m
    assert nx.shortest_path_length(graph, start, end, weight="length") == pytest.approx(expected)


def test_the_package_imports_its_parts_on_demand():
    assert all(getattr(roadstar, name).__name__ == name for name in roadstar.__all__)
    code = "import roadstar, sys; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("method", "model", "default_depends"),
    [
        (Router.route, RouteQuery, "weight"),
        (Router.table, TableQuery, None),
        (Router.nearest, NearestQuery, None),
        (Router.isochrone, IsochroneQuery, "metric"),
    ],
)
def test_a_signature_shows_each_option_of_its_query_with_its_default(method, model, default_depends):
    _, *parameters, _ = inspect.signature(method).parameters.values()
    expected = {
        name: inspect.Parameter.empty if field.is_required() else None if name == default_depends else field.default
        for name, field in model.model_fields.items()
    }
    assert {parameter.name: parameter.default for parameter in parameters} == expected


def test_a_type_checker_sees_the_options(tmp_path):
    program = """
        from roadstar import Router
        router, trip = Router.open("graph"), [(1.0, 2.0), (3.0, 4.0)]
        router.route(trip, steps=True, avoid={"classes": ["toll"]}, vehicle={"height_m": 3}).duration_s + 1
        router.route(trip, stepps=True)
        router.table(trip, metric="fun")
        router.isochrone(trip[0], limits_s=[60], avoid={"class": []})
    """
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", "-c", textwrap.dedent(program)]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert re.findall(r"<string>:(\d+): error", report) == ["5", "6", "7"], report


def test_an_option_that_is_named_counts_as_chosen_even_at_its_default(town):
    assert town.route(ACROSS_TOWN, weight=1).search.algorithm == "astar"
    by_default, by_time, by_distance = (
        town.isochrone(ACROSS_TOWN[0], limits_m=[2500], **metric)
        for metric in ({}, {"metric": "time"}, {"metric": "distance"})
    )
    assert by_default == by_distance != by_time


@pytest.mark.parametrize("geometry", ["geojson", "polyline"])
def test_a_route_that_is_unpickled_from_read_only_buffers_keeps_its_geometry(town, geometry):
    route = town.route(ACROSS_TOWN, geometry=geometry)
    buffers = []
    pickled = pickle.dumps(route, protocol=5, buffer_callback=buffers.append)
    copy = pickle.loads(pickled, buffers=map(bytes, buffers))
    assert buffers
    assert copy.geometry == route.geometry
