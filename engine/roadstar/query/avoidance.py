"""What one request avoids, found on a profile's network."""

from typing import NamedTuple

import numpy as np

from roadstar.api.avoidance import Avoid
from roadstar.core.arrays import Array, distinct
from roadstar.graph.closures import NOTHING, Closure
from roadstar.graph.network import CLASS_FLAGS, TOLL, Network
from roadstar.graph.roads import Ways
from roadstar.graph.sections import united
from roadstar.query.areas import AreaSearch, FoundPolygon


class Avoidance(NamedTuple):
    class_flags: int = 0
    way_vertices: Array = NOTHING  # each once, in order
    polygons: tuple[FoundPolygon, ...] = ()
    in_areas: Closure = Closure()  # likewise


def find_avoided(avoid: Avoid, ways: Ways, search: AreaSearch) -> Avoidance:
    edges = search.edges
    avoidance = Avoidance(class_flags=sum(CLASS_FLAGS[name] for name in set(avoid.classes)))
    if avoid.ways:
        rows, _ = ways.with_ids(distinct(np.array(avoid.ways)))
        way_edges, _ = edges.of_ways(rows)
        avoidance = avoidance._replace(way_vertices=edges.vertices(distinct(way_edges)))
    if polygons := search.polygons("avoid.areas", avoid.areas):
        whole_edges = distinct(np.concatenate([polygon.roads.edges for polygon in polygons]))
        lists = [polygon.roads.sections for polygon in polygons]
        sections = lists[0] if len(lists) == 1 else united(*lists)
        in_areas = Closure(edges.vertices(whole_edges), sections=sections)
        avoidance = avoidance._replace(polygons=polygons, in_areas=in_areas)
    return avoidance


def of_classes(network: Network, class_flags: int) -> Closure:
    vertices = network.edges.vertices(np.flatnonzero(network.edges.flags & class_flags))
    return Closure(vertices, network.toll_arcs if class_flags & TOLL else NOTHING)
