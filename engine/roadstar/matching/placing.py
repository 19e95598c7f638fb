"""Giving each point of a trace its *place* on the track. Places never go backwards, even where the points do."""

from struct import Struct
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, Record, record_type
from roadstar.core.compiling.decorators import inline, int64, kernel, subroutine
from roadstar.core.sphere import METRES_PER_UNIT, nearest_share, wrapped
from roadstar.core.units import CM_PER_METRE, DEGREE
from roadstar.matching.decoding import Decoding
from roadstar.matching.observations import SAME_PLACE_ERRORS, STRAY_FACTOR
from roadstar.matching.states import AFRESH, least_score
from roadstar.matching.track import Track, location_at, totals_at
from roadstar.matching.viterbi import rows_in
from roadstar.query.graph import LineGraph, QueryGraph

PLACE = record_type(
    point=np.int64,  # of the trace
    matching=np.int64,
    segment=np.int64,
    reading=np.int64,
    duration=np.int64,
    cost=np.int64,
    lon=np.int64,  # in fixed point
    lat=np.int64,
    off_track=np.int64,  # the centimetres from the point
    name=np.int64,  # a text
    alternatives=np.int64,  # the other states of its observation that were nearly as good as the best
)
unpack_places = Struct("q" * len(PLACE.descr)).iter_unpack  # It is several times as fast as `tolist`.
_NEARLY_AS_GOOD = 3.0  # in score: a twentieth as likely


class _Roads(NamedTuple):
    lines: LineGraph
    edge_way: Array
    way_name: Array


class _Point(NamedTuple):
    degrees: Array
    east_scale: float


class _Window(NamedTuple):
    """The readings between which a point may be placed, and the first segment that holds any of them."""

    start: int
    stop: int
    first_segment: int
    last_passage: int


def places_on(graph: QueryGraph, track: Track, decoding: Decoding, coordinates: Array) -> Array:
    """Of those points that are not left out."""
    roads = _Roads(graph.line_graph, graph.network.edges.way, graph.roads.ways.name)
    places = np.empty(len(coordinates), PLACE)
    return places[: _place_all(roads, track, decoding, coordinates, places)]


@kernel
def _place_all(roads: _Roads, track: Track, decoding: Decoding, coordinates: Array, places: Array) -> int:
    chosen, anchors = decoding.chosen, track.anchors
    count = segment = reading = 0
    matching = -1
    for number, state in enumerate(chosen):
        observation, anchor = decoding.trellis.observations[state.observation], anchors[number]
        is_first = state.link == AFRESH
        is_last = number + 1 == len(chosen) or chosen[number + 1].link == AFRESH
        matching += is_first
        alternatives = _count_alternatives(decoding, state)
        for point in range(observation.first_point, observation.stop_point):
            # A lone point lies where its state does. So do the two that end a matching.
            is_alone = observation.stop_point - observation.first_point == 1
            starts = is_first and point == observation.first_point
            ends = is_last and point == observation.stop_point - 1
            if is_alone or starts or ends:
                while track.segments[segment].passage < anchor.passage:
                    segment += 1
                window = _Window(anchor.reading, anchor.reading, segment, anchor.passage)
            else:
                latest = anchor if is_last else anchors[number + 1]
                leeway = int64(STRAY_FACTOR * SAME_PLACE_ERRORS * observation.accuracy_m * CM_PER_METRE)
                stop = min(anchor.reading + leeway, latest.reading)
                window = _Window(max(anchor.reading - leeway, reading), stop, segment, latest.passage)

            place = places[count]
            place.point = point
            place.matching = matching
            place.alternatives = alternatives
            _place(roads, track, window, _Point(coordinates[point], observation.east_scale), place)
            segment, reading = place.segment, place.reading
            count += 1
    return count


@subroutine
def _place(roads: _Roads, track: Track, window: _Window, point: _Point, place: Record) -> None:
    """At the nearest spot within a window."""
    location = roads.lines.points.location
    lon, lat = point.degrees[0] * DEGREE, point.degrees[1] * DEGREE
    least = np.inf
    for number in range(window.first_segment, len(track.segments)):
        segment = track.segments[number]
        if segment.start > window.stop or segment.passage > window.last_passage:
            break
        if segment.stop < window.start:
            continue
        tail, head = location[segment.tail], location[segment.head]
        x, y = wrapped(lon - tail[0]) * point.east_scale, (lat - tail[1]) * METRES_PER_UNIT
        end_x, end_y = wrapped(head[0] - tail[0]) * point.east_scale, (head[1] - tail[1]) * METRES_PER_UNIT
        length = segment.head_reading - segment.tail_reading

        nearest = segment.tail_reading + int64(np.rint(length * nearest_share(x, y, end_x, end_y)))
        reading = min(max(nearest, segment.start, window.start), segment.stop, window.stop)
        share = (reading - segment.tail_reading) / length
        squared_distance = (x - share * end_x) ** 2 + (y - share * end_y) ** 2
        if squared_distance < least:
            least = squared_distance
            place.segment, place.reading = number, reading

    place.lon, place.lat = location_at(location, track.segments[place.segment], place.reading)
    passage = track.passages[track.segments[place.segment].passage]
    _, place.duration, place.cost = totals_at(roads.lines, passage, place.reading - passage.reading)
    place.off_track = np.rint(np.sqrt(least) * CM_PER_METRE)
    place.name = roads.way_name[roads.edge_way[roads.lines.graph.vertices.dart[passage.vertex] // 2]]


@inline
def _count_alternatives(decoding: Decoding, chosen: Record) -> int:
    states = decoding.trellis.states[rows_in(decoding.trellis.layers[chosen.observation])]
    worst = least_score(states) + _NEARLY_AS_GOOD
    count = 0
    for state in states:
        count += state.score <= worst and state.vertex != chosen.vertex
    return count
