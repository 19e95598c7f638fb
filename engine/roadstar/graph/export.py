"""Handing a network over to NetworkX."""

from typing import TYPE_CHECKING

import numpy as np

from roadstar.core.units import CM_PER_METRE, DEGREE, TICKS_PER_SECOND
from roadstar.graph.edge_keys import are_open, keys_of
from roadstar.graph.lines import dart_lines
from roadstar.graph.network import LINK, Network
from roadstar.graph.roads import ROAD_CLASSES, Roads

if TYPE_CHECKING:
    from networkx import MultiDiGraph


def junction_graph(roads: Roads, network: Network) -> "MultiDiGraph[int]":
    import networkx

    points, ways, texts = roads.points, roads.ways, roads.texts
    edges, vertices = network.edges, network.vertices
    graph: MultiDiGraph[int] = networkx.MultiDiGraph(crs="epsg:4326", simplified=True)

    junction_point = edges.dart_point[edges.junction_dart[edges.junction_first_dart[:-1]]]
    node_ids = points.node_id[junction_point].tolist()
    locations = (points.location[junction_point] / DEGREE).tolist()
    street_counts = np.diff(edges.junction_first_dart).tolist()
    for node_id, (x, y), street_count in zip(node_ids, locations, street_counts, strict=True):
        graph.add_node(node_id, x=x, y=y, street_count=street_count)

    is_open = are_open(network, np.arange(len(edges.dart_point)))
    darts = np.flatnonzero(is_open)
    keys = np.column_stack(keys_of(roads, network, darts)).tolist()
    for dart, (u, v, key), line in zip(darts.tolist(), keys, dart_lines(points, edges, darts), strict=True):
        edge, is_backward = divmod(dart, 2)
        vertex = edges.dart_first_vertex[dart]
        way = edges.way[edge]
        labels = {"name": texts.read(ways.name[way]), "ref": texts.read(ways.ref[way])}
        graph.add_edge(
            u,
            v,
            key,
            osmid=ways.id.item(way),
            highway=ROAD_CLASSES[ways.road_class[way]] + ("_link" if edges.flags[edge] & LINK else ""),
            oneway=not is_open[dart ^ 1],
            reversed=bool(is_backward),
            length=vertices.length.item(vertex) / CM_PER_METRE,
            travel_time=vertices.duration.item(vertex) / TICKS_PER_SECOND,
            geometry=line,
            **{key: text for key, text in labels.items() if text},
        )
    return graph
