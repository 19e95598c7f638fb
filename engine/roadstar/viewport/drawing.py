"""Choosing what a viewport shows: the most important lines first, until a budget is spent."""

import weakref
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from roadstar.core.arrays import Array
from roadstar.graph.roads import ROAD_CLASSES, Roads
from roadstar.storage.graph import ProfileGraph
from roadstar.traffic.metric import LiveCosts
from roadstar.viewport.congestion import pieces_by_condition
from roadstar.viewport.layers import Layer, Lines, Pieces, Viewport

MAX_POINTS_READ = 1_000_000
MAX_POINTS_DRAWN = 100_000
MAX_NAMED_LINES = 4_000
_FIRST_DRAWN = ("motorway", "trunk", "primary", "ferry")
_BY_IMPORTANCE = (*_FIRST_DRAWN, *(name for name in ROAD_CLASSES if name not in _FIRST_DRAWN))


class Drawing(NamedTuple):
    features: list[dict[str, Any]]
    is_complete: bool


class _Selection(NamedTuple):
    lines: dict[str, Lines]  # by the name of their layer
    is_complete: bool


class _TrafficLayers(NamedTuple):
    source: "weakref.ref[Array]"  # An array of the traffic that they show, which they must not keep alive.
    layers: dict[str, Layer]


class ViewportIndex:
    """It indexes a class of roads when a viewport first needs it. Threads that race only repeat that work."""

    def __init__(self, roads: Roads) -> None:
        self._roads = roads
        self._road_layers: dict[tuple[str, str], Layer] = {}
        self._traffic_layers: dict[str, _TrafficLayers] = {}

    def roads(self, profile: ProfileGraph, viewport: Viewport) -> Drawing:
        """A feature for each class. Where the lines are few enough to label, one for each class and name."""
        selection = _select(self._layers_by_class(profile), viewport)
        line_count = sum(len(lines.way) for lines in selection.lines.values())
        with_names = selection.is_complete and line_count <= MAX_NAMED_LINES
        features = []
        for road_class, lines in selection.lines.items():
            names = self._roads.ways.name[lines.way] if with_names else np.zeros_like(lines.way)
            by_name = defaultdict(list)
            for name, line in zip(names.tolist(), lines.coordinates(), strict=True):
                by_name[name].append(line)
            features += [
                _feature(group, road_class=road_class, name=self._roads.texts.read(name))
                for name, group in by_name.items()
            ]
        return Drawing(features, selection.is_complete)

    def traffic(self, profile: ProfileGraph, traffic: LiveCosts | None, viewport: Viewport) -> Drawing:
        """A feature for each condition."""
        if traffic is None:
            return Drawing([], is_complete=True)
        indexed = self._traffic_layers.get(profile.name)
        if indexed is None or indexed.source() is not traffic.closed_vertices:
            indexed = _TrafficLayers(weakref.ref(traffic.closed_vertices), self._layers_by_condition(profile, traffic))
            self._traffic_layers[profile.name] = indexed
        selection = _select(indexed.layers.items(), viewport)
        features = [_feature(lines.coordinates(), traffic=name) for name, lines in selection.lines.items()]
        return Drawing(features, selection.is_complete)

    def _layers_by_class(self, profile: ProfileGraph) -> Iterator[tuple[str, Layer]]:
        edges = profile.network.edges
        for name in _BY_IMPORTANCE:
            if (profile.name, name) not in self._road_layers:
                is_of_class = self._roads.ways.road_class == ROAD_CLASSES.index(name)
                pieces = Pieces.of_edges(edges, np.flatnonzero(is_of_class[edges.way]))
                self._road_layers[profile.name, name] = Layer(self._roads.points, pieces)
            yield name, self._road_layers[profile.name, name]

    def _layers_by_condition(self, profile: ProfileGraph, traffic: LiveCosts) -> dict[str, Layer]:
        by_condition = pieces_by_condition(self._roads.points, profile.network, traffic)
        return {name: Layer(self._roads.points, pieces) for name, pieces in by_condition.items()}


def _select(layers: Iterable[tuple[str, Layer]], viewport: Viewport) -> _Selection:
    """A layer is shown whole or not at all, unless the map would be empty without a part of it."""
    selected: dict[str, Lines] = {}
    may_read, may_draw = MAX_POINTS_READ, MAX_POINTS_DRAWN
    for name, layer in layers:
        rows, is_whole = layer.rows_in(viewport, MAX_POINTS_READ // 2)
        readable = rows[np.cumsum(layer.sizes(rows)) <= may_read]
        is_whole &= len(readable) == len(rows)
        if selected and not is_whole:
            return _Selection(selected, is_complete=False)

        lines = layer.thinned(readable, viewport)
        drawable = lines.within(may_draw)
        is_whole &= len(drawable.way) == len(lines.way)
        if len(drawable.way) and (is_whole or not selected):
            selected[name] = drawable
        if not is_whole:
            return _Selection(selected, is_complete=False)
        may_read -= int(layer.sizes(rows).sum())
        may_draw -= len(lines.degrees)
    return _Selection(selected, is_complete=True)


def _feature(lines: list[Array], **properties: str) -> dict[str, Any]:
    return {"type": "Feature", "properties": properties, "geometry": {"type": "MultiLineString", "coordinates": lines}}
