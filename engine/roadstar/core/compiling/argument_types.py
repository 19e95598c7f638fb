"""Checking the types of a kernel's arguments on every call. Machine code would read any bytes as its own type.

Numba's own check takes ten times as long as the call. So it sees each combination of types once, and a
*fingerprint* recognises that combination afterwards: a hash of each argument's class and, for an array, of its
dtype, dimensions and layout. Classes and dtypes count by their addresses, which are unique for as long as they live.
"""

import ctypes
import inspect
from collections.abc import Callable, Iterator
from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import intrinsic

from roadstar.core.compiling.cache import KernelCache, one_compiler_for

_NDARRAY = id(np.ndarray)


class _ArrayHeader(ctypes.Structure):
    """The start of NumPy's `PyArrayObject`, which is part of its stable ABI."""

    _fields_ = (
        ("python_header", ctypes.c_byte * object.__basicsize__),
        ("data", ctypes.c_void_p),
        ("nd", ctypes.c_int),
        ("dimensions", ctypes.c_void_p),
        ("strides", ctypes.c_void_p),
        ("base", ctypes.c_void_p),
        ("descr", ctypes.c_void_p),
        ("flags", ctypes.c_int),
    )


_CLASS_OFFSET = object.__basicsize__ - ctypes.sizeof(ctypes.c_void_p)  # `ob_type` ends the header of every object.
_DIMENSIONS_OFFSET = _ArrayHeader.nd.offset
_DTYPE_OFFSET = _ArrayHeader.descr.offset
_FLAGS_OFFSET = _ArrayHeader.flags.offset
_LAYOUT_FLAGS = 0x1 | 0x2 | 0x100 | 0x400  # C order, Fortran order, aligned, writable
_TUPLE_SUBCLASS_FLAG = 1 << 26
_FNV_PRIME = 0x100000001B3
_MAX_FINGERPRINTS = 256

_class_flags = types.ExternalFunction("PyType_GetFlags", types.intp(types.intp))
_tuple_size = types.ExternalFunction("PyTuple_Size", types.intp(types.intp))
_tuple_item = types.ExternalFunction("PyTuple_GetItem", types.intp(types.intp, types.intp))


def _load_integer(_typing: Any, address: Any, kind: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        pointer = context.get_value_type(kind.instance_type).as_pointer()
        return builder.load(builder.inttoptr(arguments[0], pointer))

    return kind.instance_type(address, kind), generate


_load = intrinsic(_load_integer)


def _fingerprint(address: int, ndarray: int) -> int:
    """Of the object at an address, and of all that it holds if it is a tuple. `ndarray` is that of the class."""
    digest: int = _load(address + _CLASS_OFFSET, types.intp)
    if digest == ndarray:
        digest = digest * _FNV_PRIME ^ _load(address + _DTYPE_OFFSET, types.intp)
        digest = digest * _FNV_PRIME ^ _load(address + _DIMENSIONS_OFFSET, types.intc)
        digest = digest * _FNV_PRIME ^ _load(address + _FLAGS_OFFSET, types.intc) & _LAYOUT_FLAGS
    elif _class_flags(digest) & _TUPLE_SUBCLASS_FLAG:
        for position in range(_tuple_size(address)):
            digest = digest * _FNV_PRIME ^ _compiled_fingerprint(_tuple_item(address, position), ndarray)
    return (digest ^ digest >> 32) * _FNV_PRIME  # Stirred, so that changes to two arguments cannot cancel.


_compiled_fingerprint: Any = numba.njit(_nrt=False, no_cfunc_wrapper=True)(_fingerprint)
_compiled_fingerprint._cache = KernelCache(_fingerprint)


class CheckedCall:
    """Calls a function's machine code. The first call settles its types, and one with any others raises TypeError."""

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher
        self._machine_code: Callable[..., Any]
        self._fingerprint: Callable[[int, int], int] = _compiled_fingerprint
        self._accepted: dict[int, list[object]] = {}  # by fingerprint: the classes and dtypes that must stay alive

    def call(self, *arguments: Any) -> Any:
        if self._fingerprint(id(arguments), _NDARRAY) not in self._accepted:
            self._accept(arguments)
        return self._machine_code(*arguments)

    def _accept(self, arguments: tuple[Any, ...]) -> None:
        kept_alive = list(_classes_and_dtypes(arguments))
        signature = tuple(map(numba.typeof, arguments))
        for expected in self._dispatcher.signatures:
            _refuse_other_types(self._dispatcher.py_func, signature, expected)
        with one_compiler_for(self._dispatcher.py_func):
            self._machine_code = self._dispatcher.compile(signature)
        self._fingerprint = _compiled_fingerprint.compile((types.intp, types.intp))  # Past Numba's check, too.

        if len(self._accepted) >= _MAX_FINGERPRINTS:  # Equal dtypes can be distinct objects, without end.
            self._accepted.clear()
        self._accepted[self._fingerprint(id(arguments), _NDARRAY)] = kept_alive


def _classes_and_dtypes(value: object) -> Iterator[object]:
    yield type(value)
    if type(value) is np.ndarray:
        yield value.dtype
    elif isinstance(value, tuple):
        for item in value:
            yield from _classes_and_dtypes(item)
    elif not isinstance(value, int | float | np.number | np.bool_):  # A fingerprint cannot see into anything else.
        raise TypeError(f"Kernels take numbers, plain arrays and tuples of them, not {type(value).__name__}")


def _refuse_other_types(function: Callable[..., Any], given: tuple[Any, ...], expected: tuple[Any, ...]) -> None:
    names = inspect.signature(function).parameters
    if len(given) != len(expected):
        raise TypeError(f"{function.__name__} takes {len(expected)} arguments, not {len(given)}")
    for name, given_type, expected_type in zip(names, given, expected, strict=True):
        if given_type != expected_type:
            raise TypeError(f"{function.__name__} takes `{name}` as {expected_type}, not {given_type}")
