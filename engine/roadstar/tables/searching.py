"""The cells of a small table under an overlay, which no hub label would see. Each is a search of its own."""

from itertools import product

import numpy as np

from roadstar.api.queries import RouteQuery
from roadstar.core.arrays import Array
from roadstar.core.cancellation import checkpoint
from roadstar.core.units import CM_PER_METRE, INFINITY, TICKS_PER_SECOND
from roadstar.graph.paths import Path
from roadstar.query.context import Context
from roadstar.query.path_finder import PathFinder
from roadstar.tables.cells import Cells, new_cells
from roadstar.tables.sides import TableSide

_USUAL_SEARCH = RouteQuery.model_construct(points=[])


def searched_cells(context: Context, sources: TableSide, targets: TableSide) -> Cells:
    cells = new_cells(len(sources.indices), len(targets.indices))
    finder = PathFinder(context, _USUAL_SEARCH)
    for (row, source), (column, target) in product(enumerate(sources.indices), enumerate(targets.indices)):
        checkpoint()
        path = _path(finder, sources.snapped.departures(source), targets.snapped.arrivals(target))
        cells.cost[row, column] = path.cost if path else INFINITY
        cells.duration_s[row, column] = path.duration / TICKS_PER_SECOND if path else np.nan
        cells.distance_m[row, column] = path.distance / CM_PER_METRE if path else np.nan
    return cells


def _path(finder: PathFinder, departures: Array, arrivals: Array) -> Path | None:
    return finder.between(departures, arrivals) if len(departures) and len(arrivals) else None
