"""A *layer* of a map: lines of one kind, indexed by their boxes, and thinned to the scale of a viewport."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, offsets, spans
from roadstar.core.units import DEGREE
from roadstar.graph.network import Edges
from roadstar.graph.roads import Points

_BLOCK = 128  # Ways follow a space-filling curve, so a run of lines has a tight box.
_CELL_PIXELS = 2
_ROUNDING_PIXELS = 0.25
_MAX_DECIMALS = 7
_MIN_COSINE = 0.05
_HALF_TURN = 180 * DEGREE


class Viewport(NamedTuple):
    """In degrees. West exceeds east across the antimeridian."""

    west: float
    south: float
    east: float
    north: float
    width_px: int

    @property
    def pixel(self) -> tuple[float, float]:
        """The degrees of longitude and of latitude that one pixel spans, on a Mercator map."""
        width = self.east - self.west + (360 if self.west > self.east else 0)
        across = max(width / self.width_px, 1 / DEGREE)
        cosine = math.cos(math.radians((self.south + self.north) / 2))
        return across, across * max(cosine, _MIN_COSINE)

    def meets(self, boxes: Array) -> Array:
        west, south, east, north = boxes.T / DEGREE
        join = np.logical_or if self.west > self.east else np.logical_and
        meets: Array = join(east >= self.west, west <= self.east) & (north >= self.south) & (south <= self.north)
        return meets


class Lines(NamedTuple):
    way: Array
    first_point: Array  # [line + 1]
    degrees: Array  # [point, (lon, lat)]

    def coordinates(self) -> list[Array]:
        return [self.degrees[start:stop] for start, stop in pairwise(self.first_point.tolist())]

    def within(self, max_points: int) -> "Lines":
        """As many of the first lines as fit."""
        count = int((self.first_point[1:] <= max_points).sum())
        return Lines(self.way[:count], self.first_point[: count + 1], self.degrees)


class Pieces(NamedTuple):
    """Parts of ways, each from one point to a later one, in the order of their points."""

    way: Array
    first: Array
    last: Array

    @classmethod
    def of_edges(cls, edges: Edges, chosen: Array) -> "Pieces":
        return cls(edges.way[chosen], edges.dart_point[2 * chosen], edges.dart_point[2 * chosen + 1])


class Layer:
    """Pieces that follow one another on a way become one line, and each line has a row."""

    def __init__(self, points: Points, pieces: Pieces) -> None:
        way, first, last = pieces
        starts_line = np.ones(len(way), np.bool_)
        starts_line[1:] = first[1:] != last[:-1]
        ends_line = np.roll(starts_line, -1)
        self._location = points.location
        self._way = way[starts_line]
        self._first = first[starts_line]
        self._stop = last[ends_line] + 1

        locations = self._location[spans(self._first, self._stop)]
        self._boxes = _boxes_round(locations, locations, offsets(self._stop - self._first)[:-1])
        crosses_antimeridian = self._boxes[:, 2].astype(np.int64) - self._boxes[:, 0] > _HALF_TURN
        self._boxes[crosses_antimeridian, ::2] = -_HALF_TURN, _HALF_TURN
        block_starts = np.arange(0, len(self._way), _BLOCK)
        self._block_boxes = _boxes_round(self._boxes[:, :2], self._boxes[:, 2:], block_starts)

    def rows_in(self, viewport: Viewport, max_rows: int) -> tuple[Array, bool]:
        """The lines whose boxes meet a viewport, and whether that is all: it looks at no more than `max_rows`."""
        blocks = np.flatnonzero(viewport.meets(self._block_boxes))
        starts = blocks[: max_rows // _BLOCK] * _BLOCK
        rows = spans(starts, np.minimum(starts + _BLOCK, len(self._way)))
        return rows[viewport.meets(self._boxes[rows])], len(starts) == len(blocks)

    def sizes(self, rows: Array) -> Array:
        sizes: Array = self._stop[rows] - self._first[rows]
        return sizes

    def thinned(self, rows: Array, viewport: Viewport) -> Lines:
        """Keeps a line's ends, and its first point in each cell of a grid. A line within one cell vanishes."""
        first = offsets(self.sizes(rows))
        degrees = self._location[spans(self._first[rows], self._stop[rows])] / DEGREE
        cells = np.floor(degrees / np.multiply(viewport.pixel, _CELL_PIXELS))
        is_kept = np.ones(len(degrees), np.bool_)
        is_kept[1:] = (cells[1:, 0] != cells[:-1, 0]) | (cells[1:, 1] != cells[:-1, 1])
        is_kept[first[:-1]] = True
        is_shown = np.add.reduceat(is_kept, first[:-1]) > 1
        is_kept[first[1:] - 1] = True
        is_kept &= np.repeat(is_shown, np.diff(first))

        decimals = min(_MAX_DECIMALS, math.ceil(-math.log10(viewport.pixel[1] * _ROUNDING_PIXELS)))
        sizes = np.add.reduceat(is_kept, first[:-1])[is_shown]
        return Lines(self._way[rows[is_shown]], offsets(sizes), degrees[is_kept].round(max(decimals, 0)))


def _boxes_round(lows: Array, highs: Array, starts: Array) -> Array:
    return np.hstack([np.minimum.reduceat(lows, starts), np.maximum.reduceat(highs, starts)])
