"""All-or-nothing assignment: each trip adds its weight to every road of its route."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from geopandas import GeoDataFrame

from roadstar.api.bulk_queries import PairsQuery
from roadstar.api.geometries import WGS84
from roadstar.bulk.call import Call
from roadstar.bulk.pairs import Pairs
from roadstar.core.arrays import Array, spans
from roadstar.core.errors import InvalidRequestError, quoted
from roadstar.graph.edge_keys import keys_of
from roadstar.graph.lines import dart_lines


def flows_frame(call: Call[PairsQuery], weights: Any, sides: tuple[Any, Any]) -> GeoDataFrame:
    """`weights` may name a column of the origins or the destinations, which `sides` has as they were given."""
    pairs = Pairs(call.engine, call.query, call.points)
    roads, network = call.engine.graph.roads, pairs.network
    if isinstance(weights, str):
        weights = _column(sides, weights)
    weights = _read_weights(1 if weights is None else weights, pairs.count)

    flows = np.zeros(len(network.edges.dart_point))
    with call.progress_bar(pairs.count, "trips"):
        # The parts come in order, so the sums are the same on any number of cores.
        for part, found in call.in_parts(pairs.paths, pairs.order(), pairs.at_once):
            call.losses.add(pairs.positions(part)[found.lacks_road])
            call.losses.trips += int(np.count_nonzero(~found.has_route & ~found.lacks_road.any(axis=0)))
            first, stop = found.paths["first"], found.paths["stop"]
            darts = network.vertices.dart[found.vertices[spans(first, stop)]]
            np.add.at(flows, darts, weights[part].repeat(stop - first))

    used = np.flatnonzero(flows)
    columns = keys_of(roads, network, used)._asdict() | {"flow": flows[used]}
    return GeoDataFrame(columns, geometry=dart_lines(roads.points, network.edges, used), crs=WGS84)


def _column(sides: tuple[Any, Any], name: str) -> Any:
    """That of the origins, unless a single one goes with many destinations."""
    columns = [side[name] for side in sides if name in getattr(side, "columns", ())]
    if not columns:
        raise InvalidRequestError(f"weights: the origins have no column {quoted(name)}, and nor have the destinations")
    column = max(columns, key=len)
    return column.item() if len(column) == 1 else column


def _read_weights(given: Any, count: int) -> Array:
    try:
        weights = np.asarray(list(given) if isinstance(given, Iterator) else given, float)
    except (TypeError, ValueError):
        raise InvalidRequestError("weights: give a number for each trip") from None
    if weights.shape not in ((), (count,)):
        raise InvalidRequestError(f"weights: give one for each of the {count:,} trips, not {weights.size:,}")
    weights = np.broadcast_to(weights, count)
    if len(wrong := np.flatnonzero(~np.isfinite(weights) | (weights < 0))):
        raise InvalidRequestError(f"weights[{wrong[0]}]: give a number of 0 or more, not {weights[wrong[0]]}")
    return weights
