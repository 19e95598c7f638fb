"""How much ALT settles with the built landmarks, and with two simpler kinds of table."""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from benchmarks.reporting import report
from benchmarks.setting import each_map, graph_of, routable_trips
from roadstar.api.queries import RouteQuery
from roadstar.core.arrays import Array, frozen, owners
from roadstar.engine import Engine
from roadstar.query.bounds import Bounds, Deferred
from roadstar.query.graph import QueryGraph
from roadstar.routes.planning import plan_route
from roadstar_preprocessing.indexes.dial import FAR
from roadstar_preprocessing.indexes.landmark_selection import find_candidates


def farthest_table(built: QueryGraph, node_of_vertex: Array) -> Array:
    """Each landmark is as far as can be from those before it. Vertices that share a node share a row."""
    network, (table, unit) = built.network, built.bounds.landmarks.get()
    tail, head = node_of_vertex[owners(network.turns.first_out)], node_of_vertex[network.turns.head]
    cost, size = built.metric.arc_cost // unit, node_of_vertex.max() + 1
    order = np.argsort(cost)
    cheapest = order[np.unique(tail[order].astype(np.int64) * size + head[order], return_index=True)[1]]
    graph = csr_array((cost[cheapest], (tail[cheapest], head[cheapest])), shape=(size, size))
    first, vertices = find_candidates(network)
    largest = np.diff(first).argmax()
    candidates = node_of_vertex[vertices[first[largest] : first[largest + 1]]]

    to, out = [], []
    remoteness = dijkstra(graph, indices=candidates[0])
    for _ in range(table.shape[1] // 2):
        landmark = candidates[np.nan_to_num(remoteness[candidates], posinf=0).argmax()]
        to.append(dijkstra(graph.T, indices=landmark))
        out.append(dijkstra(graph, indices=landmark))
        remoteness = np.min(np.add(to, out), axis=0)
    return frozen(np.vstack([np.minimum(to, FAR), FAR - np.minimum(out, FAR)]).T[node_of_vertex].astype(np.uint16))


if __name__ == "__main__":
    for path, work in each_map(__doc__):
        folder = graph_of(path, work)
        queries = [RouteQuery(points=trip, heuristic="landmarks") for trip in routable_trips(folder, 300)]
        context = Engine.open(folder).context(queries[0])
        built, roads = context.graph, context.graph.network
        landmarks = built.bounds.landmarks.get()
        tables = {
            "selection by trial, per vertex (built)": landmarks.table,
            "farthest selection, per vertex": farthest_table(built, np.arange(len(roads.vertices.dart))),
            "farthest selection, per junction": farthest_table(built, roads.edges.dart_junction[roads.vertices.dart]),
        }
        for name, rows in tables.items():
            bounds = Bounds(built.bounds.great_circle, Deferred(partial(landmarks._replace, table=rows)))
            varied = replace(context, graph=replace(built, bounds=bounds))
            settled = [plan_route(varied, query).search.settled for query in queries]
            report(f"settled: {name}", np.mean(settled))
