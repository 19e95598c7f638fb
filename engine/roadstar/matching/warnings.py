"""Telling the user where a trace was split, which of its points were left out, and why."""

from itertools import pairwise

import numpy as np

from roadstar.api.queries import Query
from roadstar.api.results import Notice
from roadstar.core.arrays import Record
from roadstar.core.errors import NoMatchError, NoRoadNearbyError, RoadstarError
from roadstar.core.sphere import metres_between
from roadstar.core.units import CM_PER_METRE
from roadstar.matching.candidates import reach_m
from roadstar.matching.decoding import Decoding
from roadstar.matching.states import AFRESH
from roadstar.query.context import Context
from roadstar.query.no_road import no_road_nearby


def warnings_of(query: Query, decoding: Decoding) -> list[Notice]:
    """In the order of the points."""
    chosen, observations = decoding.chosen, decoding.trellis.observations
    numbers = [-1, *chosen["observation"].tolist(), len(observations)]
    links = [None, *chosen["link"][1:].tolist(), None]
    warnings = []
    for (earlier, later), link in zip(pairwise(numbers), links, strict=True):
        if later - earlier > 1:
            warnings.append(_left_out(query, decoding, slice(earlier + 1, later)))
        if link == AFRESH:
            index = observations["first_point"].item(later)
            detail = f"The trace is split before {query.point_name(index)}: {_why_split(decoding, earlier, later)}."
            warnings.append(Notice("split", detail, index))
    return warnings


def no_match(context: Context, query: Query, first_constraint: Record, decoding: Decoding) -> RoadstarError:
    trellis = decoding.trellis
    if with_roads := np.flatnonzero(trellis.layers["has_road"]).tolist():
        cause = _why_split(decoding, *with_roads[:2]) if len(with_roads) > 1 else "only one place of it is near a road"
        return NoMatchError(f"No part of the trace follows the roads: {cause}.")
    constraint = first_constraint.copy()
    reach = reach_m(trellis.observations[0]["accuracy_m"])
    option = "`accuracy_m`" if reach < constraint["radius_m"] else "`radius_m`"
    constraint["radius_m"] = min(constraint["radius_m"], reach)
    error = no_road_nearby(context, query, 0, constraint, limited_by=option)
    return NoRoadNearbyError(f"No point of the trace is near a road. {error}")


def _left_out(query: Query, decoding: Decoding, numbers: slice) -> Notice:
    observations, has_road = decoding.trellis.observations[numbers], decoding.trellis.layers["has_road"][numbers]
    first, last = observations["first_point"].item(0), observations["stop_point"].item(-1) - 1
    subject = query.point_name(first) + (" is" if first == last else f" to {query.point_name(last)} are")
    cause = "no likely route passes there" if any(has_road) else "no usable road is near"
    return Notice("left_out", f"{subject} left out: {cause}.", first)


def _why_split(decoding: Decoding, earlier: int, later: int) -> str:
    start, end = decoding.trellis.observations[earlier], decoding.trellis.observations[later]
    metres = metres_between(start["lon"], start["lat"], end["lon"], end["lat"])
    seconds = end["first_time"] - start["last_time"]
    if end["earliest"] > earlier:
        return f"{seconds:,.0f} s pass between two points"
    if seconds and metres * CM_PER_METRE > decoding.model.top_speed * seconds:
        return f"it jumps {metres:,.0f} m in {round(seconds, 1):,g} s"
    return f"no legal route of a likely length spans a gap of {metres:,.0f} m"
