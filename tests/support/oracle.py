"""NetworkX's Dijkstra on the turn graph. It shares nothing with the engine but the stored network and the snaps."""

import math
from itertools import pairwise
from typing import NamedTuple

import networkx as nx
import shapely

_CLASS_TAGS = {
    "toll": ("toll", "yes"),
    "motorway": ("highway", "motorway"),
    "ferry": ("route", "ferry"),
    "tunnel": ("tunnel", "yes"),
    "unpaved": ("surface", "gravel"),
}


class Costs(NamedTuple):
    """Of what is open: by vertex, and by the two vertices of an arc."""

    vertices: dict
    arcs: dict


def expected_costs(world, options, speeds):
    """The metric of a request on a random map, worked out one vertex and one arc at a time."""
    network, by_time = world.engine.profile(None).network, options["metric"] == "time"
    vertices, turns, penalties = network.vertices, network.turns, network.penalties
    arc_penalty = dict(
        zip(penalties.arc.tolist(), (penalties.time if by_time else penalties.distance).tolist(), strict=True)
    )
    costs = Costs({}, {})
    for vertex, dart in enumerate(vertices.dart.tolist()):
        kmh = _reported_kmh(world, dart, speeds)
        if kmh == 0 or _is_avoided(world, dart, options):
            continue
        length = vertices.length.item(vertex)
        duration = vertices.duration.item(vertex) if kmh is None else math.ceil(length * 3.6 / kmh - 1e-4)
        cost = max(1, math.ceil(duration * vertices.preference.item(vertex))) if by_time else length
        costs.vertices[vertex] = cost
        for arc in range(turns.first_out[vertex], turns.first_out[vertex + 1]):
            head = turns.head.item(arc)
            next_dart = vertices.dart.item(head)
            if next_dart == dart ^ 1 or _fits(_tags_where_it_starts(world, next_dart), options):
                costs.arcs[vertex, head] = cost + (turns.duration.item(arc) if by_time else 0) + arc_penalty.get(arc, 0)
    return costs


def _way_of(world, dart):
    return world.engine.graph.roads.ways.id.item(world.engine.profile(None).network.edges.way[dart // 2])


def _point_of(world, dart):
    return world.engine.profile(None).network.edges.dart_point[dart]


def _tags_where_it_starts(world, dart):
    return world.node_tags[world.engine.graph.roads.points.node_id[_point_of(world, dart)]]


def _fits(tags, options):
    return options.get("vehicle", {"height_m": 1.7})["height_m"] <= float(tags.get("maxheight", math.inf))


def _reported_kmh(world, dart, speeds):
    way, directions = _way_of(world, dart), ("both", "backward" if dart % 2 else "forward")
    return next((speed["kmh"] for speed in speeds if speed["way"] == way and speed["direction"] in directions), None)


def _is_avoided(world, dart, options):
    way, avoid = _way_of(world, dart), options.get("avoid", {})
    tags = world.way_tags[way]
    ends = world.engine.graph.roads.points.location[_point_of(world, [dart, dart ^ 1])] / 1e7
    line = shapely.LineString(world.unwrapped(ends))
    return (
        way in avoid.get("ways", [])
        or any(_CLASS_TAGS[name] in tags.items() for name in avoid.get("classes", []))
        or any(shapely.geometry.shape(area).intersects(line) for area in avoid.get("areas", []))
        or not _fits(tags, options)
    )


class Oracle:
    def __init__(self, network, costs):
        self._network, self._vertex_cost = network, costs.vertices
        self.graph = nx.DiGraph()
        self.graph.add_nodes_from(range(len(network.vertices.dart)))
        self.graph.add_weighted_edges_from((tail, head, cost) for (tail, head), cost in costs.arcs.items())

    def cost(self, *snaps):
        """The least cost through the snaps, keeping direction at those in the middle; infinite if there is no way."""
        if len(snaps) == 2 and snaps[0].junction == snaps[1].junction >= 0:
            return 0
        costs = dict.fromkeys(self._positions(snaps[0], leaving=True), 0)
        for snap in snaps[1:]:
            costs = self._onward(costs, self._positions(snap, leaving=False))
        return min(costs.values(), default=math.inf)

    def cost_of(self, path):
        """What a path adds up to. It raises KeyError on an illegal turn."""
        vertices = path.vertices.tolist()
        along = path.skipped_distance + path.distance - sum(self._network.vertices.length[vertices[:-1]].tolist())
        whole = sum(self.graph.edges[arc]["weight"] for arc in pairwise(vertices))
        return whole - self._share(vertices[0], path.skipped_distance) + self._share(vertices[-1], along)

    def _share(self, vertex, along):
        return self._vertex_cost[vertex] * along // int(self._network.vertices.length[vertex])

    def _positions(self, snap, leaving):
        edges, vertices = self._network.edges, self._network.vertices
        for vertex, (dart, length) in enumerate(zip(vertices.dart.tolist(), vertices.length.tolist(), strict=True)):
            if vertex not in self._vertex_cost or (leaving and edges.dart_first_vertex[dart] != vertex):
                continue
            if snap.junction < 0 and dart // 2 == snap.edge:
                yield vertex, length - snap.offset if dart % 2 else snap.offset
            elif edges.dart_junction[dart if leaving else dart ^ 1] == snap.junction:
                yield vertex, 0 if leaving else length

    def _onward(self, costs, positions):
        entries = {}
        for (vertex, along), cost in costs.items():
            for head, arc in self.graph[vertex].items():
                entries[head] = min(entries.get(head, math.inf), cost + arc["weight"] - self._share(vertex, along))
        self.graph.add_node("start")
        self.graph.add_weighted_edges_from(("start", head, cost) for head, cost in entries.items())
        entered = nx.single_source_dijkstra_path_length(self.graph, "start")
        self.graph.remove_node("start")

        onward = {}
        for vertex, along in positions:
            straight_on = [
                cost - self._share(vertex, start)
                for (same, start), cost in costs.items()
                if same == vertex and start <= along
            ]
            if (least := min([entered.get(vertex, math.inf), *straight_on])) < math.inf:
                onward[vertex, along] = least + self._share(vertex, along)
        return onward
