"""Handing a network over to NetworkX."""

from typing import TYPE_CHECKING

import numpy as np

from roadstar.core.units import CM_PER_METRE, DEGREE, TICKS_PER_SECOND
from roadstar.graph.lines import edge_lines
from roadstar.graph.network import CLOSED, LINK, Network
from roadstar.graph.roads import ROAD_CLASSES, Roads

if TYPE_CHECKING:
    from networkx import MultiDiGraph


def junction_graph(roads: Roads, network: Network) -> "MultiDiGraph[int]":
    import networkx
    import shapely

    points, ways, texts = roads.points, roads.ways, roads.texts
    edges, vertices = network.edges, network.vertices
    graph: MultiDiGraph[int] = networkx.MultiDiGraph(crs="epsg:4326", simplified=True)

    junction_point = edges.dart_point[edges.junction_dart[edges.junction_first_dart[:-1]]]
    node_ids = points.node_id[junction_point].tolist()
    locations = (points.location[junction_point] / DEGREE).tolist()
    street_counts = np.diff(edges.junction_first_dart).tolist()
    for node_id, (x, y), street_count in zip(node_ids, locations, street_counts, strict=True):
        graph.add_node(node_id, x=x, y=y, street_count=street_count)

    lines = edge_lines(points, edges, np.arange(len(edges.way)))
    is_open = np.diff(edges.dart_first_vertex) > 0
    limits = network.size_limits
    is_open[vertices.dart[limits.vertex[(limits.vertex_limit == CLOSED).any(axis=1)]]] = False  # but at certain times
    for dart in np.flatnonzero(is_open).tolist():
        edge, is_backward = divmod(dart, 2)
        vertex = edges.dart_first_vertex[dart]
        way = edges.way[edge]
        labels = {"name": texts.read(ways.name[way]), "ref": texts.read(ways.ref[way])}
        graph.add_edge(
            node_ids[edges.dart_junction[dart]],
            node_ids[edges.dart_junction[dart ^ 1]],
            osmid=ways.id.item(way),
            highway=ROAD_CLASSES[ways.road_class[way]] + ("_link" if edges.flags[edge] & LINK else ""),
            oneway=not is_open[dart ^ 1],
            reversed=bool(is_backward),
            length=vertices.length.item(vertex) / CM_PER_METRE,
            travel_time=vertices.duration.item(vertex) / TICKS_PER_SECOND,
            geometry=shapely.LineString(lines[edge][::-1] if is_backward else lines[edge]),
            **{key: text for key, text in labels.items() if text},
        )
    return graph
