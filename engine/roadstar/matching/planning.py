"""Answering a match query: decode the trace, lay out its track, place its points, and describe each matching."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from roadstar.api.results import Leg, Match, Matching, Search, Tracepoint
from roadstar.api.traces import MatchQuery
from roadstar.core.arrays import Array
from roadstar.core.cancellation import checkpoint
from roadstar.core.units import CM_PER_METRE, COST_SCALE, DEGREE, INFINITY, TICKS_PER_SECOND
from roadstar.graph.classes import in_metres
from roadstar.matching.confidence import confidences_of
from roadstar.matching.decoding import decode
from roadstar.matching.legs import outline_of, paths_between
from roadstar.matching.placing import places_on, read_places
from roadstar.matching.speeds import NO_SPEEDS, speeds_along
from roadstar.matching.trace import trace_of
from roadstar.matching.track import Track, track_of
from roadstar.matching.warnings import no_match, warnings_of
from roadstar.query.context import Context
from roadstar.query.graph import QueryGraph
from roadstar.routes.describing import describe_legs

_POINTS_AT_ONCE = 5000
_LONG_LEG = INFINITY // 2  # in centimetres or ticks. A shape could not count much further.


class _Common(NamedTuple):
    """What the matchings of one trace share."""

    context: Context
    query: MatchQuery
    track: Track
    times: Array
    is_stop: Array | None  # for each point
    tracepoints: list[Tracepoint | None]
    search: Search


def plan_match(context: Context, query: MatchQuery) -> Match:
    trace = trace_of(context, query)
    decoding = decode(context, trace)
    if not len(decoding.chosen):
        raise no_match(context, query, trace, decoding)
    track = track_of(context.graph, decoding)
    if len(track.segments) > context.budget.room_for_line(is_described=query.is_described):
        raise context.budget.line_too_long()
    places = places_on(context.graph, track, decoding, trace.coordinates)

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


def _stop_marks(query: MatchQuery) -> Array | None:
    if not query.stops:
        return None
    is_stop = np.zeros(len(query.points), np.bool_)
    is_stop[query.stops] = True
    return is_stop


def _matching(common: _Common, places: Array, confidence: float) -> Matching:
    context, query, track = common.context, common.query, common.track
    _add_tracepoints(context.graph, places, common.tracepoints)
    stops = _stops_among(places, common.is_stop)
    points, durations, readings, costs = (stops[field].tolist() for field in ("point", "duration", "reading", "cost"))
    legs = [
        Leg(
            (durations[end] - durations[end - 1]) / TICKS_PER_SECOND,
            (readings[end] - readings[end - 1]) / CM_PER_METRE,
            (costs[end] - costs[end - 1]) / COST_SCALE,
        )
        for end in range(1, len(stops))
    ]
    if query.is_described:
        paths = (paths_between(context.graph, track, start, end) for start, end in pairwise(stops))
        describe_legs(context.graph, query, legs, paths)

    outline = outline_of(context, track, stops, simplifies=query.simplify)
    has_speeds = query.needs_speeds and len(common.times)
    return Matching(
        duration_s=(durations[-1] - durations[0]) / TICKS_PER_SECOND,
        distance_m=(readings[-1] - readings[0]) / CM_PER_METRE,
        cost=(costs[-1] - costs[0]) / COST_SCALE,
        legs=legs,
        waypoints=[common.tracepoints[point] for point in points],
        search=common.search,
        _shapes=[] if query.geometry == "none" else outline.lines(),
        geometry_format=query.geometry,
        class_distances_m=in_metres(outline.class_distances.tolist()),
        confidence=confidence,
        _speeds=speeds_along(context.graph, track, places, common.times) if has_speeds else NO_SPEEDS,
    )


def _stops_among(places: Array, is_stop: Array | None) -> Array:
    """The places at which a matching's legs start and end."""
    ends_leg = np.zeros(len(places), np.bool_) if is_stop is None else is_stop[places["point"]]
    ends_leg[0] = ends_leg[-1] = True
    for field in ("reading", "duration"):
        if places[-1][field] > _LONG_LEG:
            ends_leg[1:] |= np.diff(places[field] // _LONG_LEG) > 0
    stops: Array = places[ends_leg]
    return stops


def _add_tracepoints(graph: QueryGraph, places: Array, tracepoints: list[Tracepoint | None]) -> None:
    """Those of one matching."""
    read_text, start = graph.read_text, int(places[0]["reading"])
    for first in range(0, len(places), _POINTS_AT_ONCE):
        checkpoint()
        for place in read_places(places[first : first + _POINTS_AT_ONCE]):
            tracepoints[place.point] = Tracepoint(
                (place.lon / DEGREE, place.lat / DEGREE),
                place.off_track / CM_PER_METRE,
                read_text(place.name),
                place.matching,
                (place.reading - start) / CM_PER_METRE,
                place.alternatives,
            )
