"""One thread's copy of a metric's arc costs, in which an overlay has made a few dearer.

Searches then read them like any others. It is copied once, and mended between requests.
"""

import weakref
from collections.abc import Callable

import numpy as np

from roadstar.core.arrays import Array, frozen
from roadstar.core.units import INFINITY
from roadstar.graph.closures import NOTHING
from roadstar.graph.metric import ArcCosts


class RaisedCosts:
    def __init__(self, arcs: int) -> None:
        self._costs = np.zeros(arcs, np.int32)
        self._original: Callable[[], Array | None] = lambda: None  # Weak, so that old traffic can be freed.
        self._raised = NOTHING

    def of(self, original: Array, extra: ArcCosts) -> Array:
        """They hold until the next call."""
        stale = self._raised if self._original() is original else slice(None)
        self._costs[stale] = original[stale]
        self._original, self._raised = weakref.ref(original), extra.arcs
        self._costs[extra.arcs] = np.minimum(original[extra.arcs] + extra.costs, INFINITY)
        return frozen(self._costs)
