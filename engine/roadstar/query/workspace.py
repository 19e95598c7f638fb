"""The scratch memory of one thread's queries on one profile.

It starts zeroed, so the system provides only the pages that queries touch.
"""

from typing import NamedTuple

import numpy as np

from roadstar.cch.hub_labels import LabelScratch
from roadstar.cch.query import HierarchyScratch
from roadstar.cch.upward_search import new_upward_search
from roadstar.core.arrays import Array
from roadstar.graph.closures import OPEN, TAIL_CLOSED, TURN_CLOSED, Overlay
from roadstar.graph.ends import END
from roadstar.graph.shapes import SHAPE
from roadstar.query.raised_costs import RaisedCosts
from roadstar.search.inputs import new_side
from roadstar.spatial.rtree import STACK_SIZE
from roadstar.spatial.snapping import PENDING_BOX
from roadstar.spatial.snaps import SNAP, Snapped
from roadstar.storage.manifest import ProfileMetadata
from roadstar.timing.moves import MOVE

_PLAIN_ROUTE_POINTS = 10_000


class RouteScratch(NamedTuple):
    """What a plain route uses of a workspace."""

    snapped: Snapped
    pending_boxes: Array
    closed_vertices: Array
    closed_arcs: Array
    seeds: Array
    path: Array
    search: HierarchyScratch
    shape: Array
    simplifying: Array
    line: Array


class Workspace:
    def __init__(self, profile: ProfileMetadata) -> None:
        size = profile.vertices
        self.forward = new_side(size)
        self.backward = new_side(size)
        self.settled = np.zeros(2 * size + 1, np.uint32)  # Each side may settle every vertex.
        self.seeds = np.zeros(profile.max_ends * (profile.max_ends + 1), END)  # and goals
        self.path = np.zeros(2 * size + 2, np.uint32)  # An alternative joins two paths.
        self.searched_path = self.path[1:]  # A search's path starts after the vertex of departure.

        # Only one kind of search runs at a time, so they can share the memory above.
        forward, backward = self.forward.potentials.search, self.backward.potentials.search
        self.hierarchy_scratch = HierarchyScratch(forward, backward, self.searched_path)
        self.label_scratch = LabelScratch(forward, stack=self.path)
        self.via_search = new_upward_search(size)  # The search for plateaus needs both of the others to last.
        self.edge_lengths = np.zeros(profile.edges, np.int32)
        self.junction_marks = np.zeros(2 * profile.edges, np.bool_)

        self.elapsed = np.zeros(size, np.int64)
        self.moves = np.zeros((profile.max_ends + 1) ** 2, MOVE)
        self.corridor = np.zeros(size, np.bool_)

        self.rank_row = np.zeros(size, np.uint32)
        self.pending_boxes = np.zeros(STACK_SIZE, PENDING_BOX)
        self.edge_marks = np.zeros(profile.edges, np.bool_)

        self._max_ends = profile.max_ends
        self._usual_rooms = {points: self.new_room_for_snaps(points) for points in (1, 2)}

        self.closed_vertices = np.zeros(size, np.bool_)
        self.closed_arcs = np.zeros(profile.arcs, np.uint8)
        self._overlay: Overlay | None = None
        self.raised_arc_costs = RaisedCosts(profile.arcs)
        self.raised_through_costs = RaisedCosts(profile.arcs)

        self.route_scratch = RouteScratch(
            snapped=self._usual_rooms[2],
            pending_boxes=self.pending_boxes,
            closed_vertices=self.closed_vertices,
            closed_arcs=self.closed_arcs,
            seeds=self.seeds,
            path=self.path,
            search=self.hierarchy_scratch,
            shape=np.zeros(_PLAIN_ROUTE_POINTS, SHAPE),
            simplifying=np.zeros((4, _PLAIN_ROUTE_POINTS), np.int32),
            line=np.zeros(_PLAIN_ROUTE_POINTS, SHAPE),
        )

    def set_overlay(self, overlay: Overlay | None) -> None:
        """Reopen what the previous query closed, and close this."""
        if overlay is not self._overlay:
            self._mark(self._overlay, is_closed=False)
            self._mark(overlay, is_closed=True)
            self._overlay = overlay

    def room_for_snaps(self, points: int) -> Snapped:
        """Most queries reuse one, since making it takes about as long as snapping does."""
        return self._usual_rooms.get(points) or self.new_room_for_snaps(points)

    def new_room_for_snaps(self, points: int, choices: int = 1) -> Snapped:
        return Snapped(
            snaps=np.empty((points, choices), SNAP),
            closed_snaps=np.empty((points, 1), SNAP),
            first_end=np.empty(2 * points + 1, np.uint32),
            ends=np.empty(2 * points * self._max_ends, END),
        )

    def _mark(self, overlay: Overlay | None, *, is_closed: bool) -> None:
        if overlay:
            self.closed_vertices[overlay.closure.vertices] = is_closed
            self.closed_arcs[overlay.exits] = TAIL_CLOSED if is_closed else OPEN
            self.closed_arcs[overlay.closure.arcs] = TURN_CLOSED if is_closed else OPEN
