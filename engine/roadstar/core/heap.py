"""Telling the C library how to manage its heap. Where it is not glibc, nothing happens."""

import ctypes

_LARGEST_BLOCK_ON_HEAP, _SPARE_HEAP = 32 << 20, 128 << 20  # bytes
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from malloc.h
_C_LIBRARY = ctypes.CDLL(None)


def use_one_heap() -> None:
    """For a whole program, before any thread starts. glibc would give each a heap, whose top it does not trim."""
    _call_glibc("mallopt", _M_ARENA_MAX, 1)
    # One large job then reuses the pages of the last, until `trim_heap` gives them back.
    _call_glibc("mallopt", _M_MMAP_THRESHOLD, _LARGEST_BLOCK_ON_HEAP)
    _call_glibc("mallopt", _M_TRIM_THRESHOLD, _SPARE_HEAP)


def trim_heap() -> None:
    """Hand what has been freed back to the system. Otherwise the heap would stay as large as its largest job."""
    _call_glibc("malloc_trim", 0)


def _call_glibc(name: str, *arguments: int) -> None:
    if function := getattr(_C_LIBRARY, name, None):
        function(*arguments)
