"""Keeping a worker's memory flat."""

import ctypes


def release_free_memory() -> None:
    """glibc keeps what each thread frees for that thread, so every one would hold on to its largest job."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
