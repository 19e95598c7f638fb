"""A route for each pair."""

import numpy as np
from geopandas import GeoDataFrame

from roadstar.api.bulk_queries import PairsQuery
from roadstar.api.geometries import WGS84
from roadstar.bulk.call import Call
from roadstar.bulk.pairs import Pairs, RouteRows, measure_names
from roadstar.core.arrays import Array


def routes_frame(call: Call[PairsQuery]) -> GeoDataFrame:
    pairs = Pairs(call.engine, call.query, call.points)

    def work(part: Array) -> tuple[RouteRows, Array]:
        found = pairs.paths(part)
        return pairs.rows(part, found), pairs.positions(part)[found.lacks_road]

    names = measure_names(call.engine.graph)
    columns = RouteRows(np.empty((len(names), pairs.count)), np.full(pairs.count, None))
    with call.progress_bar(pairs.count, "routes"):
        for part, (rows, without_road) in call.in_parts(work, pairs.order(), pairs.at_once):
            call.losses.add(without_road)
            for column, values in zip(columns, rows, strict=True):
                column[..., part] = values

    labels = (each.labels for each in call.points.sets if each.size == pairs.count and each.labels is not None)
    measures = dict(zip(names, columns.measures, strict=True))
    return GeoDataFrame(measures, index=next(labels, None), geometry=columns.geometry, crs=WGS84)
