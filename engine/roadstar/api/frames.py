"""Tables as pandas' frames. It is imported only when one is made, since a server has no use for it."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from roadstar.core.arrays import Array

if TYPE_CHECKING:
    from pandas import DataFrame

NO_POINT = -1


class CellRows(NamedTuple):
    """Some cells of a table, one after another. A destination may be NO_POINT."""

    origin: Array
    destination: Array
    duration_s: Array
    distance_m: Array


def cells_frame(labels: tuple[Any, Any], durations_s: Array, distances_m: Array) -> "DataFrame":
    origins, destinations = np.indices(durations_s.shape).reshape(2, -1)
    return frame_of(labels, CellRows(origins, destinations, durations_s.flatten(), distances_m.flatten()))


def frame_of(labels: tuple[Any, Any], rows: CellRows) -> "DataFrame":
    """`labels` has the index of the origins and that of the destinations, where they have one."""
    import pandas as pd

    origins, destinations = map(_labelled, labels, rows[:2])
    return pd.DataFrame(rows._asdict() | {"origin": origins, "destination": destinations}, copy=False)


def _labelled(labels: Any, positions: Array) -> Any:
    import pandas as pd

    flat = pd.RangeIndex(positions.max(initial=0) + 1) if labels is None else labels.to_flat_index()
    if positions.min(initial=0) != NO_POINT:
        return flat.take(positions)
    # Whole numbers would turn into floats to make room for the gaps, and long ids would change.
    is_whole = isinstance(flat.dtype, np.dtype) and flat.dtype.kind in "iu"
    return (pd.array(np.asarray(flat)) if is_whole else flat.array).take(positions, allow_fill=True)
