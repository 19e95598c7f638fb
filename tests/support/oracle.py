"""NetworkX's Dijkstra on the turn graph. It shares nothing with the engine but the stored network and the snaps."""

import math
from itertools import accumulate, pairwise
from typing import NamedTuple

import networkx as nx
import numpy as np
import shapely

_CLASS_TAGS = {
    "toll": ("toll", "yes"),
    "motorway": ("highway", "motorway"),
    "ferry": ("route", "ferry"),
    "tunnel": ("tunnel", "yes"),
    "unpaved": ("surface", "gravel"),
}


_AREA_MARGIN_CM = 20
_SLACK_CM = 2  # The engine may round the end of a closure the other way.
_SURCHARGES = {"time": (10, 360_000), "distance": (100, 5_000_000)}  # for each centimetre, and for each entry


class Road(NamedTuple):
    """A vertex that is not closed as a whole. Distances count from its start."""

    length: int
    cost: int
    progress: list  # pairs of a distance and a time, by which the cost is spread
    closed: list  # pairs of distances, as are the dear parts
    dear: list
    surcharge: tuple
    factors: list  # for each part, its start, its stop and its factor

    def is_open(self, start, stop):
        return not any(start < high - _SLACK_CM and low + _SLACK_CM < stop for low, high in self.closed)

    def time_to(self, along):
        (start, before), (stop, after) = next(pair for pair in pairwise(self.progress) if along <= pair[1][0])
        return before + (along - start) * (after - before) // (stop - start)

    def cost_to(self, along):
        per_cm, per_entry = self.surcharge
        dear = sum(per_cm * (min(high, along) - low) + per_entry * (low > 0) for low, high in self.dear if low < along)
        excess = sum(
            (factor - 1) * (self.time_to(min(high, along)) - self.time_to(min(low, along)))
            for low, high, factor in self.factors
        )
        whole = self.progress[-1][1]
        return self.cost * self.time_to(along) // whole + int(self.cost * excess / whole) + dear


class Costs(NamedTuple):
    """Of what is open: by vertex, and by the two vertices of a turn."""

    roads: dict
    turns: dict


def expected_costs(world, options, speeds, *, may_enter=False):
    """The metric of a request on a random map, worked out one vertex and one arc at a time."""
    network, by_time = world.engine.profile(None).network, options["metric"] == "time"
    vertices, turns, penalties = network.vertices, network.turns, network.penalties
    arc_penalty = dict(
        zip(penalties.arc.tolist(), (penalties.time if by_time else penalties.distance).tolist(), strict=True)
    )
    roads = [_road(world, vertex, options, speeds, may_enter) for vertex in range(len(vertices.dart))]
    costs = Costs({vertex: road for vertex, road in enumerate(roads) if road}, {})
    for vertex, road in costs.roads.items():
        for arc in range(turns.first_out[vertex], turns.first_out[vertex + 1]):
            head = turns.head.item(arc)
            next_dart = vertices.dart.item(head)
            if next_dart == vertices.dart[vertex] ^ 1 or _fits(_tags_where_it_starts(world, next_dart), options):
                was_inside = any(high == road.length for _, high in road.dear)
                enters = bool(roads[head]) and any(low == 0 for low, _ in roads[head].dear) and not was_inside
                waiting = turns.duration.item(arc) if by_time else 0
                costs.turns[vertex, head] = waiting + arc_penalty.get(arc, 0) + enters * road.surcharge[1]
    return costs


def _road(world, vertex, options, speeds, may_enter):
    vertices, avoid = world.engine.profile(None).network.vertices, options.get("avoid", {})
    dart, length = vertices.dart.item(vertex), vertices.length.item(vertex)
    way, way_kmh = _way_of(world, dart), _reported_kmh(world, dart, speeds)
    if way_kmh == 0 or way in avoid.get("ways", []) or not _fits(world.way_tags[way], options):
        return None
    nodes, distances, line = line_of(world, dart)
    segment_kmh = {(speed["from_node"], speed["to_node"]): speed["kmh"] for speed in speeds if "way" not in speed}
    kmh = [segment_kmh.get(pair) for pair in pairwise(nodes)]
    closed = [segment for segment, speed in zip(pairwise(distances), kmh, strict=True) if speed == 0]
    avoided = _avoided_parts(world.way_tags[way], distances, line, avoid)

    pace = vertices.duration.item(vertex) / length if way_kmh is None else 3.6 / way_kmh
    paces = [3.6 / speed if speed else pace for speed in kmh]
    times = list(accumulate(np.diff(distances) * paces))
    duration = max(1, math.ceil(times[-1] - 1e-4))
    changes = [(distances[n + 1], int(times[n] + 1e-4)) for n in range(len(kmh) - 1) if kmh[n] or kmh[n + 1]]
    if (top_kmh := options.get("vehicle", {}).get("top_speed_kmh")) and "route" not in world.way_tags[way]:
        *changes, (_, duration) = _no_faster_than(top_kmh, [(0, 0), *changes, (length, duration)])
    cost, progress = length, [(0, 0), (length, length)]
    if options["metric"] == "time":
        cost = max(1, math.ceil(duration * vertices.preference.item(vertex)))
        progress = [(0, 0), *changes, (length, duration)] if changes else progress
    dear = avoided if may_enter else []
    closed += [] if may_enter else avoided
    factors = factors_along(world, dart, options.get("discourage", {}))
    return Road(length, cost, progress, closed, dear, _SURCHARGES[options["metric"]], factors)


def _no_faster_than(kmh, progress):
    elapsed = 0
    for (start, before), (stop, after) in pairwise(progress):
        elapsed += max(after - before, math.ceil((stop - start) * 3.6 / kmh - 1e-4))
        yield stop, elapsed


def factors_along(world, dart, discourage):
    """Parts that cover the dart, each with the product of its factors."""
    way, (_, distances, line) = _way_of(world, dart), line_of(world, dart)
    listed = [({"classes": [name]}, factor) for name, factor in discourage.get("classes", {}).items()]
    listed += [({"areas": [each["area"]]}, each["factor"]) for each in discourage.get("areas", [])]
    tags = world.way_tags[way]
    parts = [(*part, factor) for named, factor in listed for part in _avoided_parts(tags, distances, line, named)]
    parts += [(0, distances[-1], each["factor"]) for each in discourage.get("ways", []) if each["way"] == way]
    cuts = sorted({0, distances[-1], *(end for part in parts for end in part[:2])})
    return [
        (start, stop, math.prod(factor for low, high, factor in parts if low <= start < high))
        for start, stop in pairwise(cuts)
    ]


def line_of(world, dart):
    """Its nodes, how far along each lies, and their coordinates."""
    points = world.engine.graph.roads.points
    first, last = _point_of(world, [dart, dart ^ 1]).tolist()
    rows = np.linspace(first, last, abs(last - first) + 1).astype(int)
    distances = abs(points.offset[rows] - points.offset[first]).tolist()
    return points.node_id[rows].tolist(), distances, world.unwrapped(points.location[rows] / 1e7)


def _avoided_parts(tags, distances, line, avoid):
    if any(_CLASS_TAGS[name] in tags.items() for name in avoid.get("classes", [])):
        return [(0, distances[-1])]
    parts = []
    for area in avoid.get("areas", []):  # There is at most one, and it is convex.
        for (start, stop), ends in zip(pairwise(distances), pairwise(line), strict=True):
            segment = shapely.LineString(ends)
            inside = shapely.points(shapely.get_coordinates(segment.intersection(shapely.geometry.shape(area))))
            if len(inside):
                along = start + (stop - start) * shapely.line_locate_point(segment, inside, normalized=True)
                low, high = round(along.min()) - _AREA_MARGIN_CM, round(along.max()) + _AREA_MARGIN_CM
                low = parts.pop()[0] if parts and parts[-1][1] >= low else low
                parts.append((max(low, 0), min(high, distances[-1])))
    return parts


def _way_of(world, dart):
    return world.engine.graph.roads.ways.id.item(world.engine.profile(None).network.edges.way[dart // 2])


def _point_of(world, dart):
    return world.engine.profile(None).network.edges.dart_point[dart]


def _tags_where_it_starts(world, dart):
    return world.node_tags[world.engine.graph.roads.points.node_id[_point_of(world, dart)]]


def _fits(tags, options):
    return options.get("vehicle", {}).get("height_m", 1.7) <= float(tags.get("maxheight", math.inf))


def _reported_kmh(world, dart, speeds):
    way, directions = _way_of(world, dart), ("both", "backward" if dart % 2 else "forward")
    on_the_way = (speed for speed in speeds if speed.get("way") == way and speed["direction"] in directions)
    return next((speed["kmh"] for speed in on_the_way), None)


class Oracle:
    def __init__(self, network, costs):
        self._network, self.roads, self._turns = network, costs.roads, costs.turns
        self.graph = nx.DiGraph()
        self.graph.add_nodes_from(range(len(network.vertices.dart)))
        for (tail, head), cost in costs.turns.items():
            road = self.roads[tail]
            if not road.closed:
                self.graph.add_edge(tail, head, weight=road.cost_to(road.length) + cost)

    def cost(self, *snaps):
        """The least cost through the snaps, keeping direction at those in the middle; infinite if there is no way."""
        if len(snaps) == 2 and snaps[0].junction == snaps[1].junction >= 0:
            return 0
        costs = dict.fromkeys(self.positions(snaps[0], leaving=True), 0)
        for snap in snaps[1:]:
            costs = self._onward(costs, self.positions(snap, leaving=False))
        return min(costs.values(), default=math.inf)

    def cost_of(self, path):
        """What a path adds up to. It fails on an illegal turn, and on a closure."""
        vertices = path.vertices.tolist()
        stops = self._network.vertices.length[vertices].tolist()
        stops[-1] = path.skipped_distance + path.distance - sum(stops[:-1])
        starts = [path.skipped_distance] + [0] * (len(vertices) - 1)
        cost = sum(self._turns[turn] for turn in pairwise(vertices))
        for vertex, start, stop in zip(vertices, starts, stops, strict=True):
            assert self.roads[vertex].is_open(start, stop)
            cost += self.roads[vertex].cost_to(stop) - self.roads[vertex].cost_to(start)
        return cost

    def positions(self, snap, leaving):
        edges, darts = self._network.edges, self._network.vertices.dart.tolist()
        for vertex, road in self.roads.items():
            dart = darts[vertex]
            if leaving and edges.dart_first_vertex[dart] != vertex:
                continue
            if snap.junction < 0 and dart // 2 == snap.edge:
                along = road.length - snap.offset if dart % 2 else snap.offset
            elif edges.dart_junction[dart if leaving else dart ^ 1] == snap.junction:
                along = 0 if leaving else road.length
            else:
                continue
            is_open_behind = along > 0 and road.is_open(along - 5, along)
            if is_open_behind or (along < road.length and road.is_open(along, along + 5)):
                yield vertex, along

    def _onward(self, costs, positions):
        entries = {}
        for (vertex, along), cost in costs.items():
            road = self.roads[vertex]
            if road.is_open(along, road.length):
                at_junction = cost + road.cost_to(road.length) - road.cost_to(along)
                for head, turn in ((head, turn) for (tail, head), turn in self._turns.items() if tail == vertex):
                    entries[head] = min(entries.get(head, math.inf), at_junction + turn)
        self.graph.add_node("start")
        self.graph.add_weighted_edges_from(("start", head, cost) for head, cost in entries.items())
        entered = nx.single_source_dijkstra_path_length(self.graph, "start")
        self.graph.remove_node("start")

        onward = {}
        for vertex, along in positions:
            road = self.roads[vertex]
            ways_there = [
                cost - road.cost_to(start)
                for (same, start), cost in costs.items()
                if same == vertex and start <= along and road.is_open(start, along)
            ]
            if vertex in entered and road.is_open(0, along):
                ways_there.append(entered[vertex])
            if ways_there:
                onward[vertex, along] = min(ways_there) + road.cost_to(along)
        return onward
