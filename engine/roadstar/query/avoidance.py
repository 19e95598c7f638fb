"""What one request avoids, found on a profile's network."""

from typing import NamedTuple

import numpy as np

from roadstar.api.areas import polygons_of
from roadstar.api.avoidance import Avoid
from roadstar.core.arrays import Array, distinct
from roadstar.core.cancellation import checkpoint
from roadstar.core.errors import SearchLimitError
from roadstar.graph.closures import NOTHING, Closure
from roadstar.graph.network import CLASS_FLAGS, TOLL, Edges, Network
from roadstar.graph.roads import Ways
from roadstar.graph.sections import united
from roadstar.spatial.polygons import Inside, roads_inside
from roadstar.spatial.range_search import RangeSearch


class AvoidedPolygon(NamedTuple):
    area: int  # its place in `avoid.areas`
    roads: Inside


class Avoidance(NamedTuple):
    class_flags: int = 0
    way_vertices: Array = NOTHING  # each once, in order
    polygons: tuple[AvoidedPolygon, ...] = ()
    in_areas: Closure = Closure()  # likewise


def find_avoided(avoid: Avoid, ways: Ways, edges: Edges, search: RangeSearch, work_limit: int) -> Avoidance:
    avoidance = Avoidance(class_flags=sum(CLASS_FLAGS[name] for name in set(avoid.classes)))
    if avoid.ways:
        rows, _ = ways.with_ids(distinct(np.array(avoid.ways)))
        way_edges, _ = edges.of_ways(rows)
        avoidance = avoidance._replace(way_vertices=edges.vertices(distinct(way_edges)))
    if polygons := _find_polygons(avoid, edges, search, work_limit):
        whole_edges = distinct(np.concatenate([polygon.roads.edges for polygon in polygons]))
        lists = [polygon.roads.sections for polygon in polygons]
        sections = lists[0] if len(lists) == 1 else united(*lists)
        in_areas = Closure(edges.vertices(whole_edges), sections=sections)
        avoidance = avoidance._replace(polygons=polygons, in_areas=in_areas)
    return avoidance


def of_classes(network: Network, class_flags: int) -> Closure:
    vertices = network.edges.vertices(np.flatnonzero(network.edges.flags & class_flags))
    return Closure(vertices, network.toll_arcs if class_flags & TOLL else NOTHING)


def _find_polygons(avoid: Avoid, edges: Edges, search: RangeSearch, work_limit: int) -> tuple[AvoidedPolygon, ...]:
    found = []
    work = 0
    try:
        for index, area in enumerate(avoid.areas):
            for polygon in polygons_of([area]):
                checkpoint()
                roads = roads_inside(polygon, edges, search, max(0, work_limit - work))
                found.append(AvoidedPolygon(index, roads))
                work += roads.work
    except SearchLimitError:
        raise SearchLimitError(
            f"avoid.areas: finding their roads takes more work than the limit of {work_limit:,} vertices allows. "
            "Give fewer areas, smaller ones, or simpler outlines."
        ) from None
    return tuple(found)
