"""Keeping a worker's memory flat, in ways that never hold the GIL for long."""

import gc

from roadstar.api.results import Match, Route
from roadstar.core.heap import trim_heap
from roadstar.guidance.step_table import TabledLeg

_OBJECTS_PER_COLLECTION = 20_000  # At Python's default of 700, every reply with steps sets off a collection.
# How many collections of the middle generation come before a full one: in a pause, and at the latest.
_FULL_WHEN_IDLE, _FULL_WHEN_BUSY = 10, 1000


def keep_collections_short() -> None:
    """A full one walks every object, so it waits until no long request holds a million of them."""
    gc.freeze()  # Numba's objects are as many.
    gc.set_threshold(_OBJECTS_PER_COLLECTION, 0, _FULL_WHEN_BUSY)


def release_free_memory(*, is_idle: bool) -> None:
    _, _, since_full_collection = gc.get_count()
    if since_full_collection >= _FULL_WHEN_IDLE and is_idle:
        gc.collect()
    trim_heap()


def take_apart(result: Route | Match) -> None:
    """Freeing a very long one all at once would hold the GIL throughout."""
    routes = result.matchings if isinstance(result, Match) else [result]
    while routes:
        for leg in routes.pop().legs:
            leg.annotations = None
            if isinstance(leg, TabledLeg):
                leg.tables.clear()
            for items in (leg.steps, leg.details):
                while items:
                    items.pop()
