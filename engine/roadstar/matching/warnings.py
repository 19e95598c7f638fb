"""Telling the user where a trace was split, which of its points were left out, and why."""

import numpy as np

from roadstar.api.queries import Query
from roadstar.api.results import Notice
from roadstar.core.errors import NoMatchError, NoRoadNearbyError, RoadstarError
from roadstar.core.sphere import metres_between
from roadstar.core.units import CM_PER_METRE
from roadstar.matching.decoding import Decoding, reach_m
from roadstar.matching.states import AFRESH
from roadstar.matching.trace import Trace
from roadstar.query.context import Context
from roadstar.query.snapped_points import no_road_nearby


def warnings_of(query: Query, decoding: Decoding) -> list[Notice]:
    """In the order of the points."""
    chosen, observations = decoding.chosen, decoding.trellis.observations
    numbers = np.concatenate([[-1], chosen["observation"], [len(observations)]])
    is_split = np.concatenate([[False], chosen["link"][1:] == AFRESH, [False]])
    warnings = []
    for row in np.flatnonzero(is_split | (np.diff(numbers) > 1)).tolist():
        earlier, later = numbers[row : row + 2].tolist()
        if later - earlier > 1:
            warnings.append(_left_out(query, decoding, slice(earlier + 1, later)))
        if is_split[row]:
            index = int(observations[later]["first_point"])
            detail = f"The trace is split before {query.point_name(index)}: {_why_split(decoding, earlier, later)}."
            warnings.append(Notice("split", detail, index))
    return warnings


def no_match(context: Context, query: Query, trace: Trace, decoding: Decoding) -> RoadstarError:
    trellis = decoding.trellis
    if trellis.layers["has_road"].any():
        with_roads = np.flatnonzero(trellis.layers["has_road"]).tolist()
        cause = _why_split(decoding, *with_roads[:2]) if len(with_roads) > 1 else "only one place of it is near a road"
        return NoMatchError(f"No part of the trace follows the roads: {cause}.")
    constraint = trace.constraints[0].copy()
    constraint["radius_m"] = min(constraint["radius_m"], reach_m(trace.accuracies_m[0]))
    error = no_road_nearby(context, query, 0, constraint, limited_by="`accuracy_m`")
    return NoRoadNearbyError(f"No point of the trace is near a road. {error}")


def _left_out(query: Query, decoding: Decoding, numbers: slice) -> Notice:
    observations, has_road = decoding.trellis.observations[numbers], decoding.trellis.layers["has_road"][numbers]
    first, last = int(observations[0]["first_point"]), int(observations[-1]["stop_point"]) - 1
    subject = query.point_name(first) + (" is" if first == last else f" to {query.point_name(last)} are")
    cause = "no likely route passes there" if has_road.any() else "no usable road is near"
    return Notice("left_out", f"{subject} left out: {cause}.", first)


def _why_split(decoding: Decoding, earlier: int, later: int) -> str:
    observations = decoding.trellis.observations
    start, end = observations[earlier], observations[later]
    metres = metres_between(start["lon"], start["lat"], end["lon"], end["lat"])
    seconds = end["first_time"] - start["last_time"]
    if end["earliest"] > earlier:
        return f"{seconds:,.0f} s pass between two points, which is more than `max_gap_s`"
    if seconds and metres * CM_PER_METRE > decoding.model.top_speed * seconds:
        return f"it jumps {metres:,.0f} m in {seconds:,.3g} s"
    return f"no legal route of a likely length spans a gap of {metres:,.0f} m"
