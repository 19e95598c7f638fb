"""Array types, and the few operations on ragged (CSR) arrays that NumPy lacks."""

from collections.abc import Callable
from struct import Struct
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Record: TypeAlias = Any  # One element of a structured array; kernels read its fields as attributes.
Bundle = TypeVar("Bundle")


def record_type(**fields: type[np.generic]) -> np.dtype[Any]:
    return np.dtype(list(fields.items()), align=True)


def record_reader(row_type: type[Bundle], records: np.dtype[Any]) -> Callable[[Array], list[Bundle]]:
    """A function from an array of records to named tuples. It is several times as fast as `tolist`."""
    unpack = Struct("".join(records[field].char for field in records.names or ())).iter_unpack
    new: Any = tuple.__new__
    return lambda array: [new(row_type, row) for row in unpack(array.tobytes())]  # `map` would keep the GIL.


def copy_of(records: Array) -> Array:
    """As bytes. NumPy would copy them a field at a time."""
    return records.view(np.uint8).copy().view(records.dtype)


def doubled(array: Array) -> Array:
    """A copy, followed by as much room again. The system provides its pages only as they are used."""
    larger = np.empty(2 * len(array), array.dtype)
    larger.view(np.uint8)[: array.nbytes] = array.view(np.uint8)
    return larger


def frozen(bundle: Bundle) -> Bundle:
    """An array, or a named tuple of arrays, made contiguous and read-only.

    To a kernel, writable and read-only arrays are different types, and it takes only one of them.
    """
    if isinstance(bundle, np.ndarray):
        view = np.ascontiguousarray(bundle).view()
        view.flags.writeable = False
        return view  # type: ignore[return-value]
    if isinstance(bundle, tuple):
        return type(bundle)(*map(frozen, bundle))
    return bundle


def offsets(sizes: Array) -> Array:
    """Where each of consecutive runs starts, and where the last one ends."""
    first = np.zeros(len(sizes) + 1, np.uint32)
    np.cumsum(sizes, out=first[1:], dtype=np.uint32)
    return first


def owners(first: Array) -> Array:
    """For each element of a ragged array, the run that holds it."""
    return np.repeat(np.arange(len(first) - 1, dtype=np.uint32), np.diff(first))


def spans(starts: Array, stops: Array) -> Array:
    """`range(start, stop)` for each pair, joined."""
    sizes = stops.astype(np.int64) - starts
    indices: Array = np.repeat(stops - np.cumsum(sizes), sizes)
    indices += np.arange(len(indices))
    return indices


def members(first: Array, runs: Array) -> Array:
    """The indices of all elements of the given runs."""
    return spans(first[runs], first[runs + 1])


def distinct(values: Array) -> Array:
    """As `np.unique`, whose hash table is many times as slow on integers."""
    values = np.sort(values)
    is_new = np.ones(len(values), np.bool_)
    is_new[1:] = values[1:] != values[:-1]
    return values[is_new]


def by_first_mention(values: Array) -> tuple[Array, Array]:
    """The place at which each distinct value first occurs, in order; and for each value, its position in that list."""
    _, first_mention, which = np.unique(values, return_index=True, return_inverse=True)
    order = np.argsort(first_mention)
    return first_mention[order], np.argsort(order).astype(np.uint32)[which]


def low_median(values: Array) -> float:
    """On a short array, `np.median` takes ten times as long."""
    return float(np.sort(values).item((len(values) - 1) // 2))


def grouped(keys: Array, key_count: int) -> tuple[Array, Array]:
    """A ragged array that lists, for each key, the places where it occurs."""
    return offsets(np.bincount(keys, minlength=key_count)), np.argsort(keys, kind="stable").astype(np.uint32)


def occurrences(sorted_values: Array, wanted: Array) -> tuple[Array, Array]:
    """Each place that holds a wanted value, and the position of that value in `wanted`."""
    wanted = wanted.astype(sorted_values.dtype)  # Else NumPy converts the long array to suit the short one.
    starts, stops = np.searchsorted(sorted_values, wanted), np.searchsorted(sorted_values, wanted, "right")
    return spans(starts, stops), np.repeat(np.arange(len(wanted)), stops - starts)
