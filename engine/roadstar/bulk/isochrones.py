"""The isochrones of many points."""

from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
from geopandas import GeoDataFrame

from roadstar.api.bulk_queries import IsochronesQuery
from roadstar.api.geometries import WGS84
from roadstar.bulk.call import Call
from roadstar.core.arrays import Array
from roadstar.isochrones.planning import outlines_round
from roadstar.query.snapped_points import SnappedPoints
from roadstar.spatial.snaps import NO_EDGE


def isochrones_frame(call: Call[IsochronesQuery]) -> GeoDataFrame:
    engine, points, limits = call.engine, call.points, call.query.limits
    shared = engine.held_for_all_threads(call.query)
    moment = call.query.depart_at or call.query.arrive_by
    is_local_time = isinstance(moment, datetime) and moment.utcoffset() is None

    def work(part: Array) -> list[Any] | None:
        query = call.query.with_fields(point=points.locations[part.item()].tolist(), **points.options_of(part))
        context = engine.held(query) if is_local_time else shared()
        snapped = SnappedPoints(context, query, strict=False)
        if snapped.snaps[0].edge == NO_EDGE:
            return None
        _, outlines = outlines_round(context, query, snapped)
        return [outline.shape() for outline in outlines]

    areas = np.full((points.size, len(limits)), None)
    with call.progress_bar(points.size, "points"):
        for part, shapes in call.in_parts(work, np.arange(points.size), size=1):
            if shapes is None:
                call.losses.add(part)
            else:
                areas[part.item()] = shapes

    labels = pd.RangeIndex(points.size) if points.origins.labels is None else points.origins.labels
    columns = {call.query.limit_name: np.tile(limits, points.size)}
    return GeoDataFrame(columns, index=labels.repeat(len(limits)), geometry=areas.ravel(), crs=WGS84)
