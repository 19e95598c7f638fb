"""The scratch memory of one thread's queries on one profile.

It starts zeroed, so the system provides only the pages that queries touch.
"""

import numpy as np

from roadstar.cch.hub_labels import LabelScratch
from roadstar.cch.query import HierarchyScratch
from roadstar.graph.closures import Closure
from roadstar.graph.ends import END
from roadstar.search.inputs import new_side
from roadstar.spatial.rtree import STACK_SIZE
from roadstar.spatial.snapping import PENDING_BOX
from roadstar.spatial.snaps import SNAP, Snapped
from roadstar.storage.manifest import ProfileMetadata


class Workspace:
    def __init__(self, profile: ProfileMetadata) -> None:
        size = profile.vertices
        self.forward = new_side(size)
        self.backward = new_side(size)
        self.settled = np.zeros(2 * size + 1, np.uint32)  # Each side may settle every vertex.
        self.seeds = np.zeros(profile.max_ends**2, END)
        self.path = np.zeros(2 * size + 2, np.uint32)  # An alternative joins two paths.
        self.searched_path = self.path[1:]  # A search's path starts after the vertex of departure.

        # Only one kind of search runs at a time, so they can share the memory above.
        forward, backward = self.forward.potentials.search, self.backward.potentials.search
        self.hierarchy_scratch = HierarchyScratch(forward, backward, self.searched_path)
        self.label_scratch = LabelScratch(forward, stack=self.path)

        self.rank_row = np.zeros(size, np.uint32)
        self.pending_boxes = np.zeros(STACK_SIZE, PENDING_BOX)
        self.edge_marks = np.zeros(profile.edges, np.bool_)

        self._max_ends = profile.max_ends
        self._usual_rooms = {(points, 1): self._new_room(points, 1) for points in (1, 2)}

        self.closed_vertices = np.zeros(size, np.bool_)
        self.closed_arcs = np.zeros(profile.arcs, np.bool_)
        self._overlay: Closure | None = None

    def set_overlay(self, overlay: Closure | None) -> None:
        """Reopen what the previous query closed, and close this."""
        if overlay is not self._overlay:
            self._mark(self._overlay, is_closed=False)
            self._mark(overlay, is_closed=True)
            self._overlay = overlay

    def room_for_snaps(self, points: int, choices: int) -> Snapped:
        """Most queries reuse one, since making it takes about as long as snapping does."""
        return self._usual_rooms.get((points, choices)) or self._new_room(points, choices)

    def _new_room(self, points: int, choices: int) -> Snapped:
        return Snapped(
            snaps=np.empty((points, choices), SNAP),
            first_end=np.empty(2 * points + 1, np.uint32),
            ends=np.empty(2 * points * self._max_ends, END),
        )

    def _mark(self, closure: Closure | None, *, is_closed: bool) -> None:
        if closure:
            self.closed_vertices[closure.vertices] = is_closed
            self.closed_arcs[closure.arcs] = is_closed
