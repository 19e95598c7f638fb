"""Answering a match query: decode the trace, lay out its track, place its points, and describe each matching."""

from collections.abc import Iterator
from itertools import pairwise
from operator import sub
from typing import NamedTuple

import numpy as np

from roadstar.api.results import Leg, Match, Matching, Search, Tracepoint
from roadstar.api.traces import MatchQuery
from roadstar.core.arrays import Array
from roadstar.core.cancellation import checkpoint
from roadstar.core.compiling.decorators import kernel
from roadstar.core.units import CM_PER_METRE, COST_SCALE, DEGREE, INFINITY, TICKS_PER_SECOND
from roadstar.graph.classes import in_metres
from roadstar.matching.candidates import finder_for
from roadstar.matching.confidence import confidences_of
from roadstar.matching.decoding import Decoding, decode
from roadstar.matching.legs import paths_of_legs
from roadstar.matching.outline import outline_of
from roadstar.matching.placing import PLACE, places_on, unpack_places
from roadstar.matching.speeds import NO_SPEEDS, speeds_along
from roadstar.matching.trace import Trace, trace_of
from roadstar.matching.track import Track, track_of
from roadstar.matching.warnings import no_match, warnings_of
from roadstar.query.context import Context
from roadstar.query.graph import QueryGraph
from roadstar.query.snapping import snap_request
from roadstar.routes.climbing import add_hills, no_elevation
from roadstar.routes.describing import describe_legs

_POINTS_AT_ONCE = 5000
_LONG_LEG = INFINITY // 2  # in centimetres or ticks. A shape could not count much further.


class _Common(NamedTuple):
    """What the matchings of one trace share."""

    context: Context
    query: MatchQuery
    track: Track
    times: Array
    is_stop: Array  # for each point
    tracepoints: list[Tracepoint | None]
    search: Search


class Followed(NamedTuple):
    """A trace, and where it went."""

    trace: Trace
    decoding: Decoding
    track: Track
    places: Array


def follow(context: Context, query: MatchQuery) -> Followed:
    coordinates, constraints, *_ = snap_request(context, query)
    finder = finder_for(context, constraints)
    trace = trace_of(query, coordinates, finder)
    decoding = decode(context, trace, finder)
    if not len(decoding.chosen):
        raise no_match(context, query, constraints[0], decoding)
    track = track_of(context.graph, decoding)
    if len(track.segments) > context.budget.room_for_line(is_described=query.is_described):
        raise context.budget.line_too_long()
    return Followed(trace, decoding, track, places_on(context.graph, track, decoding, trace.coordinates))


def plan_match(context: Context, query: MatchQuery) -> Match:
    trace, decoding, track, places = follow(context, query)
    count = int(places[-1]["matching"]) + 1
    cuts = [0, len(places)] if count == 1 else np.searchsorted(places["matching"], range(count + 1)).tolist()
    search = Search("viterbi", None, decoding.settled, None)
    common = _Common(context, query, track, trace.times, _stop_marks(query), [None] * len(query.points), search)
    matchings = [
        _matching(common, places[first:stop], confidence)
        for (first, stop), confidence in zip(pairwise(cuts), confidences_of(decoding, track, count), strict=True)
    ]
    is_whole = count == 1 and len(places) == len(query.points)
    return Match(matchings, common.tracepoints, [] if is_whole else warnings_of(query, decoding))


def _stop_marks(query: MatchQuery) -> Array:
    is_stop = np.zeros(len(query.points), np.bool_)
    if query.stops:
        is_stop[query.stops] = True
    return is_stop


def _matching(common: _Common, places: Array, confidence: float) -> Matching:
    context, query, track = common.context, common.query, common.track
    _add_tracepoints(context.graph, places, common.tracepoints)
    stops = _stops_among(places, common.is_stop)
    points, durations, readings, costs = (stops[field].tolist() for field in ("point", "duration", "reading", "cost"))
    legs = [
        Leg(duration / TICKS_PER_SECOND, distance / CM_PER_METRE, cost / COST_SCALE)
        for duration, distance, cost in zip(*map(_differences, (durations, readings, costs)), strict=True)
    ]
    if query.is_described:
        describe_legs(context.graph, query, legs, paths_of_legs(context.graph, track, stops))

    outline = outline_of(context, track, stops, simplifies=query.simplify)
    has_speeds = query.needs_speeds and len(common.times)
    matching = Matching(
        duration_s=(durations[-1] - durations[0]) / TICKS_PER_SECOND,
        distance_m=(readings[-1] - readings[0]) / CM_PER_METRE,
        cost=(costs[-1] - costs[0]) / COST_SCALE,
        legs=legs,
        waypoints=[common.tracepoints[point] for point in points],
        search=common.search,
        _shapes=[] if query.geometry == "none" else [outline.line],
        geometry_format=query.geometry,
        class_distances_m=in_metres(outline.class_distances),
        confidence=confidence,
        _stop_rows=outline.stop_rows,
        _speeds=speeds_along(context.graph, track, places, common.times) if has_speeds else NO_SPEEDS,
    )
    if context.graph.relief:
        add_hills(matching, query, context.graph.relief, outline.climb)
    elif query.elevation:
        raise no_elevation()
    return matching


def _differences(totals: list[int]) -> Iterator[int]:
    return map(sub, totals[1:], totals)


def _stops_among(places: Array, is_stop: Array) -> Array:
    """The places at which a matching's legs start and end."""
    stops = np.empty(len(places), PLACE)
    return stops[: _copy_stops(places, is_stop, stops)]


@kernel
def _copy_stops(places: Array, is_stop: Array, stops: Array) -> int:
    stops[0] = places[0]
    count = 1
    for number in range(1, len(places)):
        place, start = places[number], stops[count - 1]
        is_long = max(place.reading - start.reading, place.duration - start.duration) > _LONG_LEG
        if is_stop[place.point] or is_long or number == len(places) - 1:
            stops[count] = place
            count += 1
    return count


def _add_tracepoints(graph: QueryGraph, places: Array, tracepoints: list[Tracepoint | None]) -> None:
    """Those of one matching."""
    read_text, start = graph.read_text, places["reading"].item(0)
    for first in range(0, len(places), _POINTS_AT_ONCE):
        checkpoint()
        for row in unpack_places(places[first : first + _POINTS_AT_ONCE].tobytes()):
            point, matching, _, reading, _, _, lon, lat, off_track, name, alternatives = row
            location, distance_m = (lon / DEGREE, lat / DEGREE), off_track / CM_PER_METRE
            along_m = (reading - start) / CM_PER_METRE
            tracepoints[point] = Tracepoint(location, distance_m, read_text(name), matching, along_m, alternatives)
