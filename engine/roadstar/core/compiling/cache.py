"""Keeping compiled kernels on disk, apart from those of the host program's own Numba code."""

import fcntl
import hashlib
import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import caching

from roadstar.core.compiling.sources import source_digest
from roadstar.core.folders import cache_folder

log = logging.getLogger("roadstar")
_is_loading_only = threading.Event()


class NotCompiledError(Exception):
    """A kernel is not in the cache."""


@contextmanager
def loading_only() -> Iterator[None]:
    """Meanwhile, in any thread, a kernel that would have to be compiled raises NotCompiledError."""
    _is_loading_only.set()
    try:
        yield
    finally:
        _is_loading_only.clear()


@contextmanager
def one_compiler_for(function: Callable[..., Any]) -> Iterator[None]:
    """To wait for a process that is compiling a module's kernel is quicker than to start again."""
    with ExitStack() as stack:
        if not _is_loading_only.is_set():
            with suppress(OSError):  # Where nothing can be kept, there is nothing to wait for.
                folder = _kernel_folder(function.__module__)
                folder.mkdir(parents=True, exist_ok=True)
                descriptor = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, descriptor)
                fcntl.flock(descriptor, fcntl.LOCK_EX)
                stack.callback(fcntl.flock, descriptor, fcntl.LOCK_UN)  # A child that was forked meanwhile shares it.
        yield


def _kernel_folder(module: str) -> Path:
    """A change to anything that shapes the machine code leads to another folder, so none is ever stale."""
    inputs = f"{source_digest(module)} {numba.__version__} {numba.config.BOUNDSCHECK}"
    root = Path(os.environ.get("ROADSTAR_KERNEL_DIR") or cache_folder() / "kernels")
    return root / hashlib.sha256(inputs.encode()).hexdigest()[:16]


class _Locator(caching.UserProvidedCacheLocator):  # type: ignore[misc]
    def get_cache_path(self) -> str:
        return str(self.folder)

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        # Unlike Numba's own locators this accepts a read-only folder, as in a container.
        locator = cls(function, file)
        locator.folder = _kernel_folder(function.__module__)
        return locator


class _CacheLayout(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _CacheLayout

    def load_overload(self, signature: object, context: object) -> object:
        # Numba would first set up its whole compiler, which takes longer than loading every kernel.
        compiled = self._load_overload(signature, context)
        if compiled is None:
            if _is_loading_only.is_set():
                raise NotCompiledError
            _say_once("Compiling kernels for this machine. That takes up to a minute, and only the first time.")
        return compiled

    def save_overload(self, signature: object, compiled: object) -> None:
        try:
            super().save_overload(signature, compiled)
        except OSError as error:
            _say_once(f"Kernels cannot be kept ({error.strerror}). Set ROADSTAR_CACHE_DIR to a writable folder.")


@cache
def _say_once(message: str) -> None:
    log.warning(message)
