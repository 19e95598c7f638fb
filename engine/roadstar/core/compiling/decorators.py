"""The decorators that compile functions with Numba.

Kernels run without Numba's memory manager. They cannot allocate, so callers pass in the arrays to
fill; in return no array is ever reference-counted in a hot loop.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable

from roadstar.core.compiling.argument_types import CheckedCall
from roadstar.core.compiling.cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

# Numba unifies some mixes of signed and unsigned integers as floats. This cast keeps a variable an integer.
int64 = cast(Callable[[Any], int], np.int64)
# Numba checks each signed index for counting from the end. In the hottest loops, this cast spares that.
index = cast(Callable[[Any], int], np.uint64)

_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk.

    The first call settles its types. A call with any others raises TypeError, and does not run.
    """
    dispatcher = numba.njit(**_OPTIONS)(function)
    dispatcher._cache = KernelCache(function)
    return cast(Function, CheckedCall(dispatcher).call)


def inline(function: Function) -> Function:
    """Compile a function that only kernels call, into each of its callers."""
    return cast(Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call, and that is too long to copy into each."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def portable(function: Function) -> Function:
    """Leave a function as it is for Python, and let kernels call it too."""
    return cast(Function, register_jitable(forceinline=True, _nrt=False, error_model="numpy")(function))
