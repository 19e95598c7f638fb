"""Routing some pairs, and encoding their rows."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from roadstar.api.bulk_queries import PairsQuery
from roadstar.api.parsing import parse
from roadstar.api.point_sets import PointSet
from roadstar.bulk.pairs import Pairs, measure_names
from roadstar.bulk.points import CallPoints
from roadstar.core.arrays import Array
from roadstar.engine import Engine
from roadstar.storage.graph import Graph
from roadstar_cli.batch.formats import Format, Layout, Row


class Routed(NamedTuple):
    encoded: Any
    has_route: Array
    lacks_road: Array  # [origin or destination, pair]


class RoutesTask(NamedTuple):
    origins: Array
    destinations: Array
    labels: dict[str, list[str]]
    options: Mapping[str, Any]  # the fields of a query, other than its points
    output_format: Format

    def compute(self, engine: Engine) -> Routed:
        query = query_with(self.options)
        points = CallPoints(query, PointSet("origins", self.origins), PointSet("destinations", self.destinations))
        pairs = Pairs(engine, query, points)
        all_pairs = np.arange(pairs.count)
        found = pairs.paths(all_pairs)
        measures, lines = pairs.rows(all_pairs, found)

        values = zip(*self.labels.values(), *map(_with_gaps, measures), strict=True)
        tracks = [[row] for row in map(Row, values, lines)]
        encoded = self.output_format.encode(layout_for(self.labels, query, engine.graph), tracks)
        return Routed(encoded, found.has_route, found.lacks_road)


def query_with(options: Mapping[str, Any]) -> PairsQuery:
    return parse(PairsQuery, {**options, "sources": [(0, 0)]})


def layout_for(labels: Mapping[str, object], query: PairsQuery, graph: Graph) -> Layout:
    columns: dict[str, type] = {**dict.fromkeys(labels, str), **dict.fromkeys(measure_names(graph), float)}
    return Layout(columns, query.geometry)


def _with_gaps(measures: Array) -> list[float | None]:
    return [None if math.isnan(measure) else measure for measure in measures.tolist()]
