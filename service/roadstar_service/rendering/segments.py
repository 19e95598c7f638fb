"""The speed and the weight of each segment of a leg, rounded as OSRM gives them."""

import numpy as np

from roadstar.api.results import Annotations
from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import kernel


def speeds_and_weights(segments: Annotations, weight_per_second: float) -> list[list[float]]:
    """A matching has a short leg for each point, and on so few numbers NumPy's calls would take the time."""
    columns = np.array([segments.distances_m, segments.durations_s])
    _convert(columns[0], columns[1], weight_per_second)
    converted: list[list[float]] = columns.tolist()
    return converted


@kernel
def _convert(distances: Array, durations: Array, weight_per_second: float) -> None:
    """In place: distances become speeds, in tenths, and durations become weights, in hundredths."""
    for segment, duration in enumerate(durations):
        distances[segment] = np.rint(distances[segment] / duration * 10) / 10 if duration > 0 else 0
        durations[segment] = np.rint(duration * weight_per_second * 100) / 100
