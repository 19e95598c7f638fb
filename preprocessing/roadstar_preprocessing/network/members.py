"""Finding the darts that a restriction's members name."""

from collections import defaultdict, deque
from typing import TypeAlias

import numpy as np

from roadstar.core.sphere import turn_angle
from roadstar.graph.roads import Roads
from roadstar_preprocessing.network.junctions import JunctionGraph
from roadstar_preprocessing.readers.extract import Relation

Darts: TypeAlias = tuple[int, ...]

# The angles that each word can mean. They decide where a way runs through its via node, and so has two arms.
MANOEUVRE_ANGLES = {
    "left_turn": range(-170, -20),
    "right_turn": range(21, 171),
    "straight_on": range(-45, 46),
    "u_turn": [*range(-180, -120), *range(121, 181)],
    "entry": range(-180, 181),
    "exit": range(-180, 181),
}


class UnusableError(Exception):
    """Says why a relation is dropped."""


class MemberFinder:
    def __init__(self, relations: list[Relation], roads: Roads, graph: JunctionGraph) -> None:
        way_ids = [member.id for relation in relations for member in relation.members if member.kind == "w"]
        edge_way_id = roads.ways.id[graph.edge_way]
        darts = np.flatnonzero(np.repeat(np.isin(edge_way_id, way_ids), 2))
        self._bearing = graph.dart_bearing
        start_nodes = roads.points.node_id[graph.dart_point[darts]]
        self._start_node = dict(zip(darts.tolist(), start_nodes.tolist(), strict=True))
        self._open_darts: defaultdict[int, list[int]] = defaultdict(list)
        darts = darts[graph.dart_is_open[darts] & ~graph.dart_is_contraflow[darts]]
        for dart, way_id in zip(darts.tolist(), edge_way_id[darts // 2].tolist(), strict=True):
            self._open_darts[way_id].append(dart)

    def paths(self, relation: Relation, manoeuvre: str) -> list[Darts]:
        def members(role: str, kind: str) -> list[int]:
            return [member.id for member in relation.members if member.role == role and member.kind == kind]

        from_ways, to_ways = members("from", "w"), members("to", "w")
        via_ways, via_nodes = members("via", "w"), members("via", "n")
        if not (from_ways and to_ways and (via_ways or len(via_nodes) == 1)):
            raise UnusableError("lacks a from, via or to member")
        paths = []
        for from_way in from_ways:
            for to_way in to_ways:
                if via_ways:
                    paths += self._along_ways(from_way, via_ways, to_way)
                else:
                    paths += self._through_node(from_way, via_nodes[0], to_way, manoeuvre)
        if paths:
            return paths
        if all(self._open_darts[way] for way in (*from_ways, *via_ways, *to_ways)):
            raise UnusableError("its members do not connect in a direction that can be travelled")
        raise UnusableError("a member is missing from the map, or closed to this profile")

    def _leaving(self, way: int, node: int) -> list[int]:
        return [dart for dart in self._open_darts[way] if self._start_node[dart] == node]

    def _through_node(self, from_way: int, node: int, to_way: int, manoeuvre: str) -> list[Darts]:
        arriving = [dart for dart in self._open_darts[from_way] if self._start_node[dart ^ 1] == node]
        pairs: list[Darts] = [(before, after) for before in arriving for after in self._leaving(to_way, node)]
        if len(pairs) == 1 and from_way != to_way:
            return pairs
        return [pair for pair in pairs if self._angle(*pair) in MANOEUVRE_ANGLES[manoeuvre]]

    def _angle(self, before: int, after: int) -> int:
        return int(turn_angle(self._bearing.item(before ^ 1) + 180, self._bearing.item(after)))

    def _along_ways(self, from_way: int, via_ways: list[int], to_way: int) -> list[Darts]:
        """Breadth first, since mappers list via ways in any order."""
        paths: list[Darts] = []
        for first in self._open_darts[from_way]:
            queue: deque[tuple[Darts, frozenset[int]]] = deque([((first,), frozenset(via_ways))])
            seen_edges = {first // 2}
            while queue:
                path, unvisited = queue.popleft()
                node = self._start_node[path[-1] ^ 1]
                if not unvisited and (exits := self._leaving(to_way, node)):
                    paths += [(*path, dart) for dart in exits]
                    break
                for way in via_ways:
                    for dart in self._leaving(way, node):
                        if dart // 2 not in seen_edges:
                            seen_edges.add(dart // 2)
                            queue.append(((*path, dart), unvisited - {way}))
        return paths
