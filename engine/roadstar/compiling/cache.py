"""Keeping compiled kernels on disk, apart from those of the host program's own Numba code."""

import hashlib
import logging
import os
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import caching

from roadstar.folders import cache_folder

log = logging.getLogger("roadstar")
_PROJECT_IMPORT = re.compile(r"^from (roadstar\w*\.[\w.]+) import", re.MULTILINE)


@cache
def _source_digest(module: str) -> str:
    """Changes with the module and with all of the project that it imports. Numba would watch one file only."""
    source = Path(str(sys.modules[module].__file__)).read_text(encoding="utf-8")
    imported = "".join(map(_source_digest, _PROJECT_IMPORT.findall(source)))
    return hashlib.sha256(f"{source}{imported}{numba.__version__}{numba.config.BOUNDSCHECK}".encode()).hexdigest()


class _Locator(caching.UserProvidedCacheLocator):  # type: ignore[misc]
    def get_cache_path(self) -> str:
        return str(self.folder)

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        # Unlike Numba's own locators this accepts a read-only folder, as in a container.
        locator = cls(function, file)
        locator.folder = Path(os.environ.get("ROADSTAR_KERNEL_DIR") or cache_folder() / "kernels")
        locator.folder /= _source_digest(function.__module__)[:16]
        return locator


class _CacheLayout(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _CacheLayout

    def load_overload(self, signature: object, context: object) -> object:
        # Numba would first set up its whole compiler, which takes longer than loading every kernel.
        compiled = self._load_overload(signature, context)
        if compiled is None:
            _say_once("Compiling kernels for this machine. That takes up to two minutes, and only the first time.")
        return compiled

    def save_overload(self, signature: object, compiled: object) -> None:
        try:
            super().save_overload(signature, compiled)
        except OSError as error:
            _say_once(f"Kernels cannot be kept ({error.strerror}). Set ROADSTAR_CACHE_DIR to a writable folder.")


@cache
def _say_once(message: str) -> None:
    log.warning(message)
