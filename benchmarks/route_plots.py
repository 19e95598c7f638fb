"""Thirty bike routes and thirty walks beside Valhalla's, drawn for a person to judge. Ours are blue."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from matplotlib import pyplot
from matplotlib.collections import LineCollection
from routingpy.utils import decode_polyline6

from benchmarks.peers.valhalla import Valhalla
from benchmarks.reporting import report
from benchmarks.setting import each_map, graph_of, nearby_trips
from roadstar import Router
from roadstar.storage.reading import open_graph

ROWS, COLUMNS = 5, 6
KINDS = {"bike": ("bicycle", 6000), "foot": ("pedestrian", 2500)}  # Valhalla's name, and the longest trip in metres
MUCH_LONGER = 1.15
WIGGLE_DEGREES = 1.2e-4  # 13 m


def roads_of(folder: Path) -> list[Any]:
    roads = open_graph(folder).roads
    return np.split(roads.points.location / 1e7, roads.ways.first_point[1:-1])


def corner_count(line: Any) -> int:
    """Turns of a radian or more, once wiggles are smoothed out."""
    flat = shapely.LineString(line * [np.cos(np.radians(line[0, 1])), 1]).simplify(WIGGLE_DEGREES)
    sides = np.diff(shapely.get_coordinates(flat) @ [1, 1j])
    return int((np.abs(np.angle(sides[1:] / sides[:-1])) >= 1).sum())


def draw(axes: Any, roads: list[Any], ours: Any, theirs: Any) -> None:
    both = np.concatenate([ours, theirs])
    low, high = both.min(axis=0) - 0.001, both.max(axis=0) + 0.001
    near = [road for road in roads if (road.max(axis=0) > low).all() and (road.min(axis=0) < high).all()]
    axes.add_collection(LineCollection(near, colors="silver", linewidths=0.4))
    axes.plot(*theirs.T, color="darkorange", linewidth=2.5)
    axes.plot(*ours.T, color="blue", linewidth=1, marker="o", markevery=[0])
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), xticks=[], yticks=[])
    axes.set_aspect(1 / np.cos(np.radians(low[1])))


def compare(folder: Path, peer: Valhalla, profile: str) -> None:
    router, roads, (costing, max_m) = Router.open(folder), roads_of(folder), KINDS[profile]
    figure, grid = pyplot.subplots(ROWS, COLUMNS, figsize=(20, 16), layout="tight")
    ratios, corners = [], np.zeros(2)
    for number, (axes, trip) in enumerate(zip(grid.flat, nearby_trips(folder, grid.size, max_m), strict=True)):
        if answer := peer.route(trip, costing=costing):
            ours, (leg,) = router.route(trip), json.loads(answer)["trip"]["legs"]
            their_km = leg["summary"]["length"]
            lines = ours.coordinates, np.array(decode_polyline6(leg["shape"]))
            draw(axes, roads, *lines)
            corners += list(map(corner_count, lines))
            axes.set_title(f"{number}: {ours.distance_m / 1000:.2f} km, Valhalla {their_km:.2f}")
            ratios.append(ours.distance_m / 1000 / their_km)
    picture = folder.with_suffix(".png")
    figure.savefig(picture, dpi=90)
    report(f"{profile}: median length, as a share of Valhalla's", float(np.median(ratios)), note=str(picture))
    report(f"{profile}: corners, as a share of Valhalla's", corners[0] / corners[1])
    report(f"{profile}: routes that are much longer", sum(np.greater(ratios, MUCH_LONGER)), note=f"of {len(ratios)}")
    report(f"{profile}: routes that are much shorter", sum(np.less(ratios, 1 / MUCH_LONGER)))


if __name__ == "__main__":
    for path, work in each_map(__doc__):
        for name in KINDS:
            compare(graph_of(path, work, name), Valhalla(path, work), name)
