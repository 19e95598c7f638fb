"""The paths of pairs with a time. Each follows the clock, and so is a search of its own."""

import numpy as np

from roadstar.api.queries import POINT_OPTIONS, RouteQuery, TableQuery
from roadstar.bulk.paths import PairPaths
from roadstar.core.errors import NoRoadNearbyError, NoRouteError
from roadstar.engine import Engine
from roadstar.query.budget import UNLIMITED
from roadstar.query.context import Context
from roadstar.query.timed_path_finder import TimedPathFinder
from roadstar.routes.connecting import needs_entry
from roadstar.routes.timed_connecting import Connection, connect_by_the_clock
from roadstar.spatial.snaps import NO_EDGE


def timed_paths_between(engine: Engine, query: TableQuery) -> PairPaths:
    count = len(query.sources)
    found, points = PairPaths.none(count), query.all_points
    found.snaps["edge"] = np.where(np.isnan(points)[:, 0], NO_EDGE, 0).reshape(2, count)
    template = RouteQuery.model_construct(**query.common_fields())
    for_each_point = {"points": points} | {name: getattr(query, name) for name in POINT_OPTIONS}

    vertices, size = [found.vertices], 0
    for pair in np.flatnonzero(~found.lacks_road.any(axis=0)).tolist():
        route = template.with_fields(
            **{name: values and values[pair::count] for name, values in for_each_point.items()}
        )
        try:
            snapped, (path,), _ = engine.by_the_clock(_connect, engine.when(route), UNLIMITED, route)
        except NoRoadNearbyError as error:
            found.snaps["edge"][error.index, pair] = NO_EDGE
        except NoRouteError:
            continue
        else:
            vertices.append(path.vertices if path.distance else path.vertices[:0])
            found.paths[pair] = size, size + len(vertices[-1]), path.duration, path.distance, path.skipped_distance
            found.snaps[:, pair] = snapped.records
            size += len(vertices[-1])
    return found._replace(vertices=np.concatenate(vertices))


def _connect(context: Context, query: RouteQuery) -> Connection:
    if context.entering and needs_entry(context, query):
        context = context.entering()
    assert context.timing
    return connect_by_the_clock(context, query, TimedPathFinder(context, query, context.timing))
