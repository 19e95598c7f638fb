"""The departures and the arrivals of each snap: the vertices by which a trip may leave it and reach it."""

from roadstar.core.arrays import Array, Record
from roadstar.core.compiling.decorators import inline, int64, kernel
from roadstar.spatial.snaps import NO_EDGE, NO_JUNCTION, OpenRoads, is_open


@kernel
def list_ends(
    roads: OpenRoads, vertex_length: Array, vertex_duration: Array, snaps: Array, first_end: Array, ends: Array
) -> None:
    """A ragged array with two runs for each snap: its departures, then its arrivals."""
    edges = roads.edges
    count = first_end[0] = 0
    for run in range(2 * len(snaps)):
        snap = snaps[run // 2]
        is_arriving = run % 2
        is_at_junction = snap.junction != NO_JUNCTION
        for slot in _dart_slots(roads, snap):
            # The darts of a junction leave it, so their reverses arrive.
            dart = edges.junction_dart[slot] ^ is_arriving if is_at_junction else slot
            is_allowed = is_at_junction or snap.directions >> (dart & 1) & 1
            if not (is_allowed and is_open(roads, dart)):
                continue
            # A trip may arrive with any history, but it sets out with none.
            first_vertex = edges.dart_first_vertex[dart]
            for vertex in range(first_vertex, edges.dart_first_vertex[dart + 1] if is_arriving else first_vertex + 1):
                length = vertex_length[vertex]
                if is_at_junction:
                    along = length if is_arriving else 0
                else:
                    along = length - snap.offset if dart & 1 else snap.offset
                end = ends[count]
                end.vertex = vertex
                end.distance = along
                end.cost = roads.vertex_cost[vertex] * along // length
                end.duration = vertex_duration[vertex] * along // length
                count += 1
        first_end[run + 1] = count


@inline
def _dart_slots(roads: OpenRoads, snap: Record) -> range:
    """At a junction, positions in `junction_dart`. In mid-edge, the two darts themselves."""
    if snap.edge == NO_EDGE:
        return range(0)
    if snap.junction == NO_JUNCTION:
        return range(2 * snap.edge, 2 * snap.edge + 2)
    first_dart = roads.edges.junction_first_dart
    return range(int64(first_dart[snap.junction]), int64(first_dart[snap.junction + 1]))
