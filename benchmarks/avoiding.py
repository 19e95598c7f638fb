"""Avoidances, preferences and isochrones through `Router`, beside Valhalla's Python binding."""

import math
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import shapely

from benchmarks.measure import side_by_side
from benchmarks.peers.valhalla import Valhalla
from benchmarks.reporting import report, report_race
from benchmarks.setting import each_map, graph_of, random_points, routable_trips
from roadstar import NoRouteError, Router

HALF_KM_IN_DEGREES = 0.5 / 111.195


def square_round(lon: float, lat: float) -> list[Any]:
    east = HALF_KM_IN_DEGREES / math.cos(math.radians(lat))
    square = shapely.box(lon - east, lat - HALF_KM_IN_DEGREES, lon + east, lat + HALF_KM_IN_DEGREES)
    return list(shapely.get_coordinates(square).tolist())


def blocked_trips(router: Router, peer: Valhalla, trips: list[Any]) -> list[Any]:
    """Trips with a 1 km square on the middle of their best path, which both routers can get round."""
    blocked = []
    for trip in trips:
        line = shapely.LineString(router.route(trip).coordinates)
        ring = square_round(*line.interpolate(0.5, normalized=True).coords[0])
        square = shapely.Polygon(ring)
        with suppress(NoRouteError):
            if not square.intersects(shapely.MultiPoint(trip)) and peer.route(trip, exclude_polygons=[ring]):
                router.route(trip, avoid={"areas": [square]})
                blocked.append((trip, ring))
    return blocked


def isochrone_agreement(router: Router, centres: list[Any], points: Any) -> float:
    """The share of road points, among those in an isochrone's bounding box, that it puts where the table does."""
    agree = []
    for centre, durations in zip(centres, router.table(centres, points).durations_s, strict=True):
        area = shapely.geometry.shape(router.isochrone(centre, limits_s=[900])["features"][0]["geometry"])
        is_near = shapely.contains_xy(area.envelope, *points.T) | (durations <= 900)
        agree.append((shapely.contains_xy(area, *points.T) == (durations <= 900))[is_near])
    return float(np.concatenate(agree).mean())


def compare(router: Router, peer: Valhalla, trips: list[Any]) -> None:
    def race(subject: str, ours: Any, theirs: Any, cases: list[Any], target: float) -> None:
        our_s, their_s = side_by_side(ours, theirs, cases, rounds=3)
        report_race(subject, our_s, "Valhalla", their_s, at_least=target)

    def around(case: Any) -> object:
        trip, ring = case
        area = {"type": "Polygon", "coordinates": [ring]}
        return router.route(trip, geometry="polyline6", avoid={"areas": [area]}).geometry

    def their_around(case: Any) -> object:
        trip, ring = case
        return peer.route(trip, exclude_polygons=[ring])

    def on_small_roads(trip: Any) -> object:
        with suppress(NoRouteError):
            return router.route(trip, geometry="polyline6", avoid={"classes": ["motorway", "toll"]}).geometry
        return None

    def through_or_around(case: Any) -> object:
        trip, ring = case
        zone = {"area": {"type": "Polygon", "coordinates": [ring]}, "factor": 3}
        return router.route(trip, geometry="polyline6", discourage={"areas": [zone]}).geometry

    def discouraging(trip: Any) -> object:
        return router.route(trip, geometry="polyline6", discourage={"classes": {"motorway": 2, "toll": 3}}).geometry

    def slowly(trip: Any) -> object:
        return router.route(trip, geometry="polyline6", vehicle={"top_speed_kmh": 60}).geometry

    their_small_roads = partial(peer.route, costing_options={"auto": {"use_highways": 0, "use_tolls": 0}})
    isochrone, centres = partial(router.isochrone, limits_s=[900]), [start for start, _ in trips[:20]]
    blocked, into_zones = blocked_trips(router, peer, trips), [(trip, square_round(*trip[1])) for trip in trips]
    their_discouraging = partial(peer.route, costing_options={"auto": {"use_highways": 0.2, "use_tolls": 0.1}})
    race("around a 1 km area", around, their_around, blocked, 10)
    race("discouraging that area", through_or_around, their_around, blocked, 10)
    race("discouraging 1 km round the end", through_or_around, lambda case: peer.route(case[0]), into_zones, 10)
    race("discouraging motorways and tolls", discouraging, their_discouraging, trips, 10)
    race("at 60 km/h", slowly, partial(peer.route, costing_options={"auto": {"top_speed": 60}}), trips, 10)
    race("without motorways and tolls", on_small_roads, their_small_roads, trips, 20)
    race("15-minute isochrone", isochrone, lambda centre: peer.isochrone(centre, 15), centres, 3)


if __name__ == "__main__":
    for path, work in each_map(__doc__):
        folder = graph_of(path, work)
        opened = Router.open(folder)
        compare(opened, Valhalla(path, work), routable_trips(folder, 150))
        share = isochrone_agreement(opened, random_points(folder, 10, 1), np.array(random_points(folder, 5000, 2)))
        report("% of road points on the table's side of an isochrone", 100 * share, at_least=95)
