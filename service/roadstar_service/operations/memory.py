"""Keeping a worker's memory flat, in ways that never hold the GIL for long."""

import ctypes
import gc

from roadstar.api.results import Route

_OBJECTS_PER_COLLECTION = 20_000  # At Python's default of 700, every reply with steps sets off a collection.
# How many collections of the middle generation come before a full one: in a pause, and at the latest.
_FULL_WHEN_IDLE, _FULL_WHEN_BUSY = 10, 1000
_LARGEST_BLOCK_ON_HEAP, _SPARE_HEAP = 32 << 20, 128 << 20  # bytes
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from malloc.h
_C_LIBRARY = ctypes.CDLL(None)


def use_one_heap() -> None:
    """Before any thread starts. glibc would give each a heap, whose top it does not trim."""
    _call_glibc("mallopt", _M_ARENA_MAX, 1)
    # One large reply then reuses the pages of the last, until `release_free_memory` gives them back.
    _call_glibc("mallopt", _M_MMAP_THRESHOLD, _LARGEST_BLOCK_ON_HEAP)
    _call_glibc("mallopt", _M_TRIM_THRESHOLD, _SPARE_HEAP)


def keep_collections_short() -> None:
    """A full one walks every object, so it waits until no long request holds a million of them."""
    gc.freeze()  # Numba's objects are as many.
    gc.set_threshold(_OBJECTS_PER_COLLECTION, 0, _FULL_WHEN_BUSY)


def release_free_memory(*, is_idle: bool) -> None:
    _, _, since_full_collection = gc.get_count()
    if since_full_collection >= _FULL_WHEN_IDLE and is_idle:
        gc.collect()
    _call_glibc("malloc_trim", 0)  # Otherwise the heap would stay as large as its largest job.


def take_apart(route: Route) -> None:
    """Freeing a very long one all at once would hold the GIL throughout."""
    for leg in route.legs:
        leg.annotations = None
        for items in (leg.steps, leg.details):
            while items:
                items.pop()


def _call_glibc(name: str, *arguments: int) -> None:
    if function := getattr(_C_LIBRARY, name, None):
        function(*arguments)
