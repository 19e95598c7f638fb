"""A binary search for kernels. NumPy's takes seconds to compile."""

from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import inline


@inline
def first_row(sorted_items: Array, item: int) -> int:
    """The first that holds this item, or a greater one."""
    first, stop = 0, len(sorted_items)
    while first < stop:
        middle = (first + stop) // 2
        if sorted_items[middle] < item:
            first = middle + 1
        else:
            stop = middle
    return first
