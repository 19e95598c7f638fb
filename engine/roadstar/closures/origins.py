"""The ends that a point would have without closures. An exploration starts from them to find out what is in the way."""

import numpy as np

from roadstar.core.arrays import Array, members
from roadstar.graph.ends import END, ends_at
from roadstar.graph.network import Network
from roadstar.query.snapped_points import SnappedPoints
from roadstar.spatial.snaps import NO_JUNCTION, Snap


def ends_where_snapped(network: Network, snapped: SnappedPoints, index: int, *, is_forward: bool) -> Array:
    """Its own, and those of the roads that are closed right there."""
    own = snapped.departures(index) if is_forward else snapped.arrivals(index)
    snap = snapped.snaps[index]
    if snap.junction == NO_JUNCTION and snapped.is_directed(index):
        return own
    closed = _closed_ends(network, snap, snap.junction, is_forward)
    return np.concatenate([own, closed[~np.isin(closed["vertex"], own["vertex"])]], dtype=END)


def ends_where_given(network: Network, snapped: SnappedPoints, index: int, *, is_forward: bool) -> Array:
    if closed := snapped.closed_snaps.get(index):
        return _closed_ends(network, closed, NO_JUNCTION, is_forward)
    return ends_where_snapped(network, snapped, index, is_forward=is_forward)


def _closed_ends(network: Network, snap: Snap, junction: int, is_forward: bool) -> Array:
    """One on each road through a place, with a run that reaches neither junction."""
    edges = network.edges
    if junction == NO_JUNCTION:
        darts = np.array([2 * snap.edge, 2 * snap.edge + 1])
    else:
        darts = edges.junction_dart[members(edges.junction_first_dart, np.array([junction]))] ^ (not is_forward)
    ends = ends_at(members(edges.dart_first_vertex, darts))
    lengths, is_backward = network.vertices.length[ends["vertex"]], network.vertices.dart[ends["vertex"]] % 2
    if junction == NO_JUNCTION:
        ends["distance"] = np.where(is_backward, lengths - snap.offset, snap.offset)
    elif not is_forward:
        ends["distance"] = lengths
    ends["open_from"] = ends["open_to"] = -1
    return ends
