"""The cells of a table."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array


class Cells(NamedTuple):
    """Each has a row for each source."""

    cost: Array
    duration_s: Array
    distance_m: Array


def new_cells(rows: int, columns: int) -> Cells:
    shape = rows, columns
    return Cells(np.empty(shape, np.int32), np.empty(shape), np.empty(shape))
