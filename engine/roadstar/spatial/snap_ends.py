"""The departures and the arrivals of each snap: the vertices by which a trip may leave it and reach it."""

from roadstar.core.arrays import Record
from roadstar.core.compiling.decorators import inline, int64
from roadstar.spatial.open_roads import OpenRoads, is_built, open_run
from roadstar.spatial.snaps import NO_EDGE, NO_JUNCTION, SnapGraph, Snapped


@inline
def list_ends(graph: SnapGraph, roads: OpenRoads, found: Snapped) -> None:
    edges = roads.edges
    count = found.first_end[0] = 0
    for group in range(2 * len(found.snaps)):
        snap = found.snaps[group // 2, 0]
        is_arriving = group % 2
        is_at_junction = snap.junction != NO_JUNCTION
        for slot in _dart_slots(roads, snap):
            # The darts of a junction leave it, so their reverses arrive.
            dart = edges.junction_dart[slot] ^ is_arriving if is_at_junction else slot
            is_allowed = is_at_junction or snap.directions >> (dart & 1) & 1
            if not (is_allowed and is_built(edges, dart)):
                continue
            first_vertex = edges.dart_first_vertex[dart]
            length = int64(roads.vertex_length[first_vertex])
            if is_at_junction:
                along = length if is_arriving else 0
            else:
                along = length - snap.offset if dart & 1 else snap.offset
            run = open_run(roads, first_vertex, dart, along)
            if run.start == run.stop:
                continue
            # A trip may arrive with any history, but it sets out with none.
            for vertex in range(first_vertex, edges.dart_first_vertex[dart + 1] if is_arriving else first_vertex + 1):
                end = found.ends[count]
                end.vertex = vertex
                end.distance = along
                end.cost = roads.vertex_cost[vertex] * along // length
                end.duration = graph.vertex_duration[vertex] * along // length
                end.open_from, end.open_to = run
                count += 1
        found.first_end[group + 1] = count


@inline
def _dart_slots(roads: OpenRoads, snap: Record) -> range:
    """At a junction, positions in `junction_dart`. In mid-edge, the two darts themselves."""
    if snap.edge == NO_EDGE:
        return range(0)
    if snap.junction == NO_JUNCTION:
        return range(2 * snap.edge, 2 * snap.edge + 2)
    first_dart = roads.edges.junction_first_dart
    return range(int64(first_dart[snap.junction]), int64(first_dart[snap.junction + 1]))
