"""Each search through `Router.route`, beside OSMnx and OSRM's Python binding, on the same random trips."""

from functools import partial
from importlib.util import find_spec

import numpy as np
from networkx import MultiDiGraph

from benchmarks.measure import seconds_each, side_by_side
from benchmarks.peers import osrm
from benchmarks.reporting import report, report_race
from benchmarks.setting import each_map, graph_of, routable_trips
from roadstar import Router
from roadstar.storage.manifest import read_manifest

SEARCHES = {
    "Dijkstra": {"algorithm": "dijkstra"},
    "A*, great circle": {"heuristic": "great_circle"},
    "A*, landmarks": {"heuristic": "landmarks"},
    "bidirectional A*, landmarks": {"algorithm": "bidirectional", "heuristic": "landmarks"},
    "A*, hierarchy": {"heuristic": "hierarchy"},
    "ch": {"algorithm": "ch"},
}
SLOW_SEARCHES = ("Dijkstra", "A*, great circle")
FAST_REPORTS = 5
LARGEST_FOR_OSMNX = 200_000  # junctions


def nearest_nodes(graph: MultiDiGraph, points: list[tuple[float, float]]) -> list[int]:
    nodes, places = list(graph), np.array([(data["x"], data["y"]) for _, data in graph.nodes(data=True)])
    return [nodes[np.hypot(*(places - point).T).argmin()] for point in points]


def osmnx_seconds(router: Router, trips: list[list[tuple[float, float]]]) -> float:
    """On the same roads and travel times, between nodes that were looked up beforehand."""
    import osmnx

    graph = router.to_networkx()
    pairs = [nearest_nodes(graph, trip) for trip in trips]
    return seconds_each(lambda pair: osmnx.shortest_path(graph, *pair, weight="travel_time"), pairs)


def settled_under_a_fast_report(router: Router, trips: list[list[tuple[float, float]]]) -> float:
    """The worst of a few ways that routes use, each at 130 km/h."""
    means = []
    for trip in trips[:FAST_REPORTS]:
        stretches = router.route(trip, details=True).legs[0].details
        faster = router.with_traffic([{"way": stretches[len(stretches) // 4].way_id, "kmh": 130}])
        means.append(np.mean([faster.route(each, heuristic="landmarks").search.settled for each in trips]))
    return max(means)


def compare_searches(router: Router, trips: list[list[tuple[float, float]]], is_city: bool) -> None:
    seconds, settled = {}, {}
    for name, options in SEARCHES.items():
        seconds[name] = seconds_each(partial(router.route, **options), trips, rounds=3)
        settled[name] = np.mean([router.route(trip, **options).search.settled for trip in trips])
        report(f"{name}, µs", seconds[name] * 1e6, note=f"{settled[name]:,.0f} settled")
    for count in (1, 3):
        report(f"{count} alternatives, µs", seconds_each(partial(router.route, alternatives=count), trips) * 1e6)
    saving = settled["Dijkstra"] / settled["A*, landmarks"]
    report("Dijkstra's settled over ALT's", saving, at_least=10 if is_city else None)
    speed_up, saving = (each["Dijkstra"] / each["A*, great circle"] for each in (seconds, settled))
    report("the great circle's speed-up over its saving", speed_up / saving, at_least=0.7)
    blunting = settled_under_a_fast_report(router, trips) / settled["A*, landmarks"]
    report("ALT's settled under one fast report, over those without", blunting, at_most=1.25)
    if is_city:
        theirs = osmnx_seconds(router, trips[:60])
        ours = seconds_each(partial(router.route, heuristic="landmarks"), trips[:60], 3)
        report_race("ALT", ours, "OSMnx", theirs, at_least=300)


def compare_with_osrm(router: Router, peer: osrm.Library, trips: list[list[tuple[float, float]]]) -> None:
    def their_lists(trip: list[tuple[float, float]]) -> object:
        route = peer.route(trip, overview="full", geometries="geojson")["routes"][0]
        return [list(point) for point in route["geometry"]["coordinates"]]

    contests = {
        "full polyline": (
            lambda trip: router.route(trip, geometry="polyline").geometry,
            partial(peer.route, overview="full"),
        ),
        "full coordinates": (
            lambda trip: router.route(trip).coordinates,
            partial(peer.route, overview="full", geometries="geojson"),
        ),
        "GeoJSON as Python lists": (lambda trip: router.route(trip).geometry, their_lists),
    }
    trips = [trip for trip in trips if peer.route(trip)]
    for name, contestants in contests.items():
        ours, theirs = side_by_side(*contestants, trips, rounds=5)
        report_race(name, ours, "OSRM", theirs, at_least=3)


if __name__ == "__main__":
    for path, work in each_map(__doc__):
        folder = graph_of(path, work)
        opened = Router.open(folder)
        sample = routable_trips(folder, 1000)
        is_small = read_manifest(folder).profiles["car"].junctions <= LARGEST_FOR_OSMNX
        compare_searches(opened, sample[: 300 if is_small else 50], is_small)
        if find_spec("osrm"):  # Its binding needs Python 3.12.
            compare_with_osrm(opened, osrm.Library(osrm.prepare(path, work)[0]), sample)
