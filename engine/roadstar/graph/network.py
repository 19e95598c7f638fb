"""The roads that one profile may use, and the turns between them.

An *edge* is a stretch of one way between two junctions. A *dart* is an edge with a direction:
dart 2e runs along the way and dart 2e + 1 against it, so `dart ^ 1` turns round. A *vertex* is a
dart that may be travelled, and an *arc* is a legal turn from one vertex to the next. A dart has
further vertices where a restriction makes the next turn depend on earlier ones.
"""

from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike

from roadstar.core.arrays import Array, occurrences, spans
from roadstar.core.compiling.decorators import inline, int64, portable

# Bits of `Edges.flags`. Graphs store them, so each keeps its value.
TOLL = 1 << 0
MOTORWAY = 1 << 1
FERRY = 1 << 2
TUNNEL = 1 << 3
UNPAVED = 1 << 4
ROUNDABOUT = 1 << 5
LINK = 1 << 6  # a slip road
BRIDGE = 1 << 7
RESTRICTED = 1 << 8  # only for trips that start or end there
PUSHED = 1 << 9
OTHER_SIDE = 1 << 10  # Traffic keeps to the side that most of the map's does not.
STEPS = 1 << 11
CONTRAFLOW = 1 << 12  # The forward dart is only for pushing against a one-way. The next bit is for the backward one.
SQUARE = 1 << 14  # along the outline of one, or across it

AvoidableClass = Literal["toll", "motorway", "ferry", "tunnel", "unpaved", "steps"]
CLASS_FLAGS = dict(zip(get_args(AvoidableClass), (TOLL, MOTORWAY, FERRY, TUNNEL, UNPAVED, STEPS), strict=True))

# Directions of travel on an edge, as bits. That of a dart is `1 << (dart & 1)`.
FORWARD, BACKWARD = 1, 2
BOTH_DIRECTIONS = FORWARD | BACKWARD

NO_VERTEX = -1
NO_BEARING = -1  # The edge has no length, so it points nowhere.
# Hazardous goods count as a size of 1, so a ban on them is a limit of 0. Graphs store these in order.
SIZE_NAMES = ("height_m", "width_m", "length_m", "weight_t", "axle_load_t", "hazmat")
SIZE_SCALE = 1000  # Limits are whole millimetres and kilograms, so that equal sizes compare equal.
CLOSED = -1  # A limit that even a walker exceeds. Only a rule by the clock sets it.


class Edges(NamedTuple):
    """The junction graph. Edges are sorted by way."""

    way: Array  # uint32
    flags: Array  # uint16
    component: Array  # uint32: no route joins different components
    isolation: Array  # uint16: snapping counts the edge as this many metres further away
    dart_point: Array  # uint32: where the dart starts
    dart_junction: Array  # uint32: where the dart starts
    dart_bearing: Array  # int16: how the dart starts
    dart_first_vertex: Array  # uint32 [dart + 1]: the first is the one with no history
    junction_first_dart: Array  # uint32 [junction + 1]
    junction_dart: Array  # uint32: the darts that start at each junction

    def of_ways(self, ways: Array) -> tuple[Array, Array]:
        """The edges of these ways, and for each edge the position of its way in `ways`."""
        return occurrences(self.way, ways)

    def vertices(self, edges: Array) -> Array:
        return spans(self.dart_first_vertex[2 * edges], self.dart_first_vertex[2 * edges + 2])

    def max_vertices_at_a_junction(self) -> int:
        edge_vertices = np.diff(self.dart_first_vertex[::2])
        return int(np.bincount(self.dart_junction, edge_vertices.repeat(2)).max())


class Vertices(NamedTuple):
    dart: Array  # uint32
    length: Array  # int32: centimetres
    duration: Array  # int32: ticks, at the built speed
    preference: Array  # float32: the time metric's cost per tick


class Turns(NamedTuple):
    """The turn graph in compressed sparse rows, by tail and by head."""

    first_out: Array  # uint32 [vertex + 1]
    head: Array  # uint32 [arc]
    duration: Array  # int32 [arc]: ticks spent turning and waiting
    first_in: Array  # uint32 [vertex + 1]
    in_tail: Array  # uint32
    in_arc: Array  # uint32

    def tails_of(self, arcs: ArrayLike) -> Array:
        """The arcs take the type of `first_out`, of which NumPy would otherwise make a wider copy."""
        return np.searchsorted(self.first_out, np.asarray(arcs, np.uint32), "right") - 1


class Penalties(NamedTuple):
    """The arcs that cost more than they take, such as those into private roads."""

    arc: Array  # uint32
    time: Array  # int32: ticks
    distance: Array  # int32: centimetres


class SizeLimits(NamedTuple):
    """The few vertices and arcs that large vehicles cannot pass. Columns follow SIZE_NAMES, as far as they go."""

    vertex: Array  # uint32
    vertex_limit: Array  # int32 [row, size]
    arc: Array  # uint32
    arc_limit: Array  # int32 [row, size]


class LocalLimits(NamedTuple):
    """Limits with an exception for access. A vehicle that exceeds one pays a penalty to enter."""

    limits: SizeLimits
    penalty: Array  # int32: ticks, and centimetres
    waived_arcs: Array = np.empty(0, np.uint32)  # A search by the clock judges these for itself. None are stored.


class Network(NamedTuple):
    edges: Edges
    vertices: Vertices
    turns: Turns
    penalties: Penalties
    size_limits: SizeLimits
    local_limits: LocalLimits | None = None
    toll_arcs: Array = np.empty(0, np.uint32)  # They pass a toll booth.


@portable
def is_contraflow(edge_flags: Any, dart: Any) -> Any:
    """Of one dart, or of an array of them."""
    return edge_flags[dart // 2] & (CONTRAFLOW << (dart & 1)) > 0


@inline
def arc_between(turns: Turns, tail: int, head: int) -> int:
    """The arc from one vertex to another, which must exist."""
    arc = int64(turns.first_out[tail])
    while turns.head[arc] != head:
        arc += 1
    return int(arc)
