"""Why a place is closed to a request, in words."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.units import INFINITY
from roadstar.graph.network import CLASS_FLAGS, CLOSED, SIZE_NAMES, SIZE_SCALE, TOLL
from roadstar.graph.sections import NO_SECTIONS, SECTION, sections
from roadstar.graph.vehicles import sizes_of
from roadstar.query.context import Context
from roadstar.spatial.snaps import Snap

_MAX_NAMED = 4


class Cause(NamedTuple):
    words: str
    yields_to_stops: bool = False  # `except_for_stops` lifts it.


class _Sections:
    """A list that can be searched by dart, though its sections may overlap."""

    def __init__(self, rows: Array) -> None:
        self._order = np.argsort(rows["dart"], kind="stable")
        self._rows = rows[self._order]
        self._darts = self._rows["dart"].astype(np.int64)

    def overlapping(self, dart: int, start: int, stop: int) -> list[int]:
        """As many as could be named."""
        first, after = np.searchsorted(self._darts, [dart, dart + 1])
        rows = self._rows[first:after]
        overlaps = (rows["start"] <= stop) & (start <= rows["stop"])
        positions: list[int] = self._order[first:after][overlaps][:_MAX_NAMED].tolist()
        return positions


class Causes:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._network = context.graph.network
        self._heeds_classes_and_areas = context.graph.surcharges is None

    def at(self, closed: Snap) -> Iterator[Cause]:
        """Of a snap on a closed road."""
        edges = self._network.edges
        for dart in (2 * closed.edge, 2 * closed.edge + 1):
            if closed.directions >> (dart & 1) & 1:
                vertex = edges.dart_first_vertex.item(dart)
                along = self._network.vertices.length.item(vertex) - closed.offset if dart & 1 else closed.offset
                yield from self.on_vertex(vertex, along, along)

    def on_arc(self, arc: int) -> Iterator[Cause]:
        """Of the turn, and of the road before it."""
        tail = int(self._network.turns.tails_of(arc))
        yield from self.on_vertex(tail)
        way = self._way_of(tail)
        if self._class_flags & TOLL and _holds(self._network.toll_arcs, arc):
            yield Cause("the avoided class toll", yields_to_stops=True)
        limits = self._network.size_limits
        yield from self._too_large(limits.arc, limits.arc_limit, arc, way)

    def on_vertex(self, vertex: int, start: int = 0, stop: int = INFINITY) -> Iterator[Cause]:
        """Of the section between two distances along it."""
        dart, way = self._network.vertices.dart.item(vertex), self._way_of(vertex)
        areas, area_of_section = self._areas
        for section in areas.overlapping(dart, start, stop):
            yield Cause(f"the avoided area avoid.areas[{area_of_section[section]}]", yields_to_stops=True)
        for name, flag in CLASS_FLAGS.items():
            if flag & self._class_flags & self._network.edges.flags.item(dart // 2):
                yield Cause(f"the avoided class {name}", yields_to_stops=True)
        if _holds(self._context.avoidance.way_vertices, vertex):
            yield Cause(f"the avoided way {way}")
        limits = self._network.size_limits
        yield from self._too_large(limits.vertex, limits.vertex_limit, vertex, way)
        traffic = self._context.graph.traffic
        if traffic and (_holds(traffic.closed_vertices, vertex) or self._reported.overlapping(dart, start, stop)):
            yield Cause(f"a traffic closure on way {way}")

    def _too_large(self, limited: Array, limits: Array, item: int, way: int) -> Iterator[Cause]:
        if not _holds(limited, item):
            return
        own_limits = limits[np.searchsorted(limited, limited.dtype.type(item))].tolist()
        if CLOSED in own_limits:
            yield Cause(f"a time restriction on way {way}")
            return
        for name, size, limit in zip(SIZE_NAMES, self._sizes, own_limits, strict=False):
            if limit < size:
                yield Cause(f"{_size_words(name, size, limit)} on way {way}")

    def _way_of(self, vertex: int) -> int:
        edge = self._network.vertices.dart[vertex] // 2
        return int(self._context.graph.roads.ways.id[self._network.edges.way[edge]])

    @property
    def _class_flags(self) -> int:
        return self._context.avoidance.class_flags * self._heeds_classes_and_areas

    @cached_property
    def _sizes(self) -> list[float]:
        vehicle = self._context.vehicle
        own = vehicle.sizes if vehicle else {}
        sizes: list[float] = sizes_of(self._context.graph.profile.vehicle | own).tolist()
        return sizes

    @cached_property
    def _areas(self) -> tuple[_Sections, Array]:
        """All that lies in any, and the area of each section."""
        lists, areas = [NO_SECTIONS], [0]
        for area, roads in self._context.avoidance.polygons * self._heeds_classes_and_areas:
            lists += [roads.sections, *(sections(2 * roads.edges + back, 0, INFINITY) for back in (0, 1))]
            areas += [area] * 3
        return _Sections(np.concatenate(lists, dtype=SECTION)), np.repeat(areas, list(map(len, lists)))

    @cached_property
    def _reported(self) -> _Sections:
        traffic = self._context.graph.traffic
        return _Sections(traffic.closed_sections if traffic else NO_SECTIONS)


def listed(causes: Iterable[Cause]) -> str:
    names = list(dict.fromkeys(cause.words for cause in causes)) or ["a closure"]
    if len(names) > _MAX_NAMED:
        names[_MAX_NAMED - 1 :] = ["others"]
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def _holds(sorted_values: Array, value: int) -> bool:
    position = np.searchsorted(sorted_values, sorted_values.dtype.type(value))
    return bool(position < len(sorted_values) and sorted_values[position] == value)


def _size_words(name: str, size: float, limit: float) -> str:
    if name == "hazmat":
        return "a ban on the vehicle's hazardous goods (hazmat)"
    noun, _, unit = name.rpartition("_")
    size, limit = size / SIZE_SCALE, limit / SIZE_SCALE
    return f"the vehicle's {noun.replace('_', ' ')} of {size:g} {unit} against a limit of {limit:g} {unit}"
