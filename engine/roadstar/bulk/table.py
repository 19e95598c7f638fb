"""A table between points that may have labels, a CRS, or gaps."""

from typing import Any

import numpy as np

from roadstar.api.parsing import parse
from roadstar.api.point_sets import read_point_set
from roadstar.api.queries import TableQuery
from roadstar.api.results import Table
from roadstar.bulk.losses import Losses
from roadstar.bulk.points import CallPoints
from roadstar.core.errors import NoRoadNearbyError
from roadstar.engine import Engine


def labelled_table(engine: Engine, fields: dict[str, Any]) -> tuple[Table, Losses]:
    sides = [name for name in ("sources", "destinations") if name in fields]
    sets = [read_point_set(name, fields[name], strict=bool(fields.get("strict", True))) for name in sides]
    query = parse(TableQuery, fields | {each.name: np.nan_to_num(each.locations).tolist() for each in sets})
    query = query.with_fields(**{each.name: each.locations.tolist() for each in sets})
    points = CallPoints(query, *sets)
    losses = Losses(engine, query, points, strict=query.strict)
    try:
        table = engine.table(query)
    except NoRoadNearbyError as error:
        raise losses.error_at(error.index) from None
    table._labels = points.labels
    losses.add(np.array([warning.index for warning in table.warnings if warning.code == "no_road_nearby"], int))
    return table, losses
