"""A matching's legs as paths, so that they can be described as a route's are. A U-turn in mid-street starts another."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, Record, record_reader, record_type
from roadstar.core.compiling.decorators import inline, int64, kernel
from roadstar.graph.classes import NO_CLASS_DISTANCES
from roadstar.graph.paths import Path
from roadstar.matching.states import ONWARD
from roadstar.matching.track import Track, location_at, totals_at
from roadstar.query.graph import LineGraph, QueryGraph
from roadstar.routes.drawing import DrawnPath, draw_between


class _Piece(NamedTuple):
    """A path, as a range of the track's passages."""

    leg: int
    first: int
    stop: int
    duration: int
    distance: int
    skipped_duration: int
    skipped_distance: int
    start_lon: int
    start_lat: int
    end_lon: int
    end_lat: int


class _Position(NamedTuple):
    segment: int
    reading: int


_PIECE = record_type(**dict.fromkeys(_Piece._fields, np.int64))
_read_pieces = record_reader(_Piece, _PIECE)


def paths_of_legs(graph: QueryGraph, track: Track, stops: Array) -> Iterator[list[DrawnPath]]:
    first, last = track.segments["passage"][stops["segment"][[0, -1]]].tolist()
    vertices = track.passages["vertex"][first : last + 1].astype(np.uint32)

    def drawn(piece: _Piece) -> DrawnPath:
        own = vertices[piece.first - first : piece.stop - first]
        skipped = piece.skipped_duration, piece.skipped_distance
        path = Path(own, 0, piece.duration, piece.distance, *skipped, 0, NO_CLASS_DISTANCES)
        ends = (piece.start_lon, piece.start_lat), (piece.end_lon, piece.end_lat)
        return DrawnPath(path, draw_between(graph, path, ends), None)

    pieces = np.empty(len(stops) + len(vertices), _PIECE)
    for _, group in groupby(_read_pieces(pieces[: _cut(graph.line_graph, track, stops, pieces)]), attrgetter("leg")):
        of_leg = list(group)
        yield list(map(drawn, [piece for piece in of_leg if piece.distance] or of_leg[:1]))


@kernel
def _cut(roads: LineGraph, track: Track, stops: Array, pieces: Array) -> int:
    count = 0
    for leg in range(len(stops) - 1):
        start, end = _Position(stops[leg].segment, stops[leg].reading), stops[leg + 1]
        for number in range(start.segment + 1, end.segment + 1):
            before, segment = track.segments[number - 1], track.segments[number]
            if segment.passage != before.passage and track.passages[segment.passage].link != ONWARD:
                _fill(roads, track, start, _Position(number - 1, before.stop), pieces[count])
                pieces[count].leg = leg
                count += 1
                start = _Position(number, segment.start)
        _fill(roads, track, start, _Position(end.segment, end.reading), pieces[count])
        pieces[count].leg = leg
        count += 1
    return count


@inline
def _fill(roads: LineGraph, track: Track, start: _Position, end: _Position, piece: Record) -> None:
    passages, start_segment, end_segment = track.passages, track.segments[start.segment], track.segments[end.segment]
    first, last = int64(start_segment.passage), int64(end_segment.passage)
    departs_at = totals_at(roads, passages[first], start.reading - passages[first].reading).duration
    piece.duration = totals_at(roads, passages[last], end.reading - passages[last].reading).duration - departs_at
    piece.distance = end.reading - start.reading
    piece.start_lon, piece.start_lat = location_at(roads.points.location, start_segment, start.reading)
    piece.end_lon, piece.end_lat = location_at(roads.points.location, end_segment, end.reading)

    # A vertex at either end that is travelled for no distance is left out, but the turn there takes its time.
    if last > first and passages[last].reading == end.reading:
        last -= 1
    if last > first and passages[first + 1].reading == start.reading:
        first += 1
    piece.first, piece.stop = first, last + 1
    piece.skipped_duration = departs_at - passages[first].duration
    piece.skipped_distance = start.reading - passages[first].reading
