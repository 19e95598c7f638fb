import math
from datetime import timedelta
from types import SimpleNamespace

import numpy as np
import pytest

from roadstar import NoRoadNearbyError, NoRouteError, Router
from roadstar.query import timed_costs
from roadstar.traffic.metric import apply_reports
from roadstar.updates.reading import read_speeds
from roadstar.verification import checks
from tests.support.timed_map import PRESENT_S, Live, TimedMap, TimedOracle

pytestmark = pytest.mark.slow

ROUNDING_S = 0.35  # The engine rounds the time on each road up to a tick.
PREFERRING = [("time", 1.7, 1), ("time", 3, 1), ("distance", 1.7, 1)]


@pytest.fixture(scope="module", params=range(1, 11))
def timed_map(request, tmp_path_factory):
    return TimedMap(tmp_path_factory.mktemp("timed"), request.param)


@pytest.fixture
def world(timed_map, request):
    timed_map.random.seed(request.node.name)
    return timed_map


def location_of(world, node):
    points = world.engine.graph.roads.points
    return tuple(points.location[points.node_id == node][0] / 1e7)


def random_trip(world):
    return world.random.sample(sorted({node for nodes in world.way_nodes.values() for node in nodes}), 2)


def under_live_traffic(world, monkeypatch):
    chance, ways = world.random, sorted(world.way_nodes)[1:]
    eight = world.time(0).replace(tzinfo=world.engine.graph.time_zones.zone(0)).timestamp()
    monkeypatch.setattr(timed_costs, "time", SimpleNamespace(time=lambda: eight + PRESENT_S))
    kmh = {way: chance.choice([0, 4, 20, 120]) for way in chance.sample(ways, len(ways) // 4)}
    closed_until = {way: chance.choice([-30, 45, 100, math.inf]) for way, speed in kmh.items() if not speed}
    reports = read_speeds([{"way": way, "kmh": speed} for way, speed in kmh.items()]).reports.copy()
    reports["expires_at"] = [eight + closed_until.get(way, 600) for way in reports["id"].tolist()]
    traffic = apply_reports(world.engine.graph.roads, world.engine.profile(None), reports)
    live = Live({way: speed for way, speed in kmh.items() if speed}, closed_until)
    return Router(world.engine.with_traffic({"car": traffic})), live


def route_or_none(router, points, **options):
    try:
        return router.route(points, snapping="any", radius_m=0.5, **options)
    except NoRouteError:
        return None


@pytest.mark.parametrize("has_traffic", [False, True])
@pytest.mark.parametrize(("option", "direction"), [("depart_at", 1), ("arrive_by", -1)])
def test_every_heuristic_equals_an_independent_dijkstra(world, monkeypatch, has_traffic, option, direction):
    router, live = under_live_traffic(world, monkeypatch) if has_traffic else (world.router, Live({}, {}))
    compared = 0
    for metric, height_m, prefers in [("time", 1.7, 0), ("time", 3, 0), ("distance", 1.7, 0), *PREFERRING]:
        own = world.random_preferences() if prefers else {"vehicle": {}}
        own["vehicle"]["height_m"] = height_m
        oracle = TimedOracle(world, live, by_time=metric == "time", discourage=own.get("discourage"), **own["vehicle"])
        for _ in range(12):
            nodes, seconds = random_trip(world), world.random.randint(-200, 150) + 0.37
            points = [location_of(world, node) for node in nodes]
            options = {option: world.time(seconds), "metric": metric, **own}
            expected = oracle.best(*nodes, seconds, direction)
            try:
                route = route_or_none(router, points, **options)
            except NoRoadNearbyError:
                route = None
            if route is None or route.warnings:
                assert expected is None
                continue
            compared += 1
            assert route.cost == pytest.approx(expected[0], abs=ROUNDING_S * (1 + 2 * prefers))
            assert metric == "distance" or route.duration_s == pytest.approx(expected[1], abs=ROUNDING_S)
            for heuristic in ("zero", "landmarks", "great_circle"):
                other = route_or_none(router, points, heuristic=heuristic, **options)
                assert (other.cost, other.duration_s) == (route.cost, route.duration_s)
    assert compared


def test_the_graph_is_sound(world):
    assert list(checks.verify(world.directory))


@pytest.mark.parametrize("option", ["depart_at", "arrive_by"])
def test_the_parts_of_a_route_add_up(world, option):
    for _ in range(15):
        options = world.random_avoidance() | {"continue_straight": world.random.random() < 0.5, "alternatives": 2}
        options["avoid"]["except_for_stops"] = world.random.random() < 0.5
        points = [world.point() for _ in range(world.random.choice([2, 4]))]
        time = world.time(world.random.randint(-200, 150))
        try:
            best = world.router.route(points, **{option: time}, **options, steps=True, annotations=True)
        except (NoRouteError, NoRoadNearbyError):
            continue
        for route in (best, *best.alternatives):
            assert (route.departure if option == "depart_at" else route.arrival).replace(tzinfo=None) == time
            assert abs(route.arrival - route.departure - timedelta(seconds=route.duration_s)) <= timedelta(seconds=0.5)
            assert [leg.arrival for leg in route.legs[:-1]] == [leg.departure for leg in route.legs[1:]]
            for leg in route.legs:
                parts = np.array(leg.annotations.durations_s + leg.annotations.turn_durations_s)
                assert parts.min() >= 0 and parts.sum() == pytest.approx(leg.duration_s)
                assert sum(step.duration_s for step in leg.steps) == pytest.approx(leg.duration_s)


def test_far_from_any_change_a_table_agrees_with_routes(world):
    """At 08:30 some rules hold, and nothing changes for half an hour."""
    corners = sorted({node for ends in world.ways for node in ends})
    time, points = world.time(1800), [location_of(world, node) for node in world.random.choices(corners, k=6)]
    table = world.router.table(points, depart_at=time)
    moved = {warning.index for warning in table.warnings}
    for (row, column), duration_s in np.ndenumerate(table.durations_s):
        if not moved & {row, column} and not math.isnan(duration_s):
            route = world.router.route([points[row], points[column]], depart_at=time)
            assert route.duration_s == pytest.approx(duration_s, abs=ROUNDING_S)
