"""The time at each point of a path's shape, for a traveller who sets out at a given moment."""

import numpy as np

from roadstar.core.arrays import Array, record_type
from roadstar.core.compiling.decorators import inline, int64, kernel
from roadstar.graph.network import Turns, arc_between
from roadstar.graph.paths import Path
from roadstar.timing.durations import FORWARDS, NO_RULE, Clock, VertexStretch, duration_of
from roadstar.timing.rules import variant_at

TIMED_SEGMENT = record_type(
    duration=np.int64,  # without the turn onto it
    speed_limit=np.float64,  # as in `Variants`
)


def retime(clock: Clock, turns: Turns, path: Path, departure: int, shape: Array) -> Array:
    """Correct the shape's durations. Gives a TIMED_SEGMENT for each of its segments."""
    segments = np.empty(len(shape) - 1, TIMED_SEGMENT)
    _retime(clock, turns, path, departure, shape, segments)
    return segments


@kernel
def _retime(clock: Clock, turns: Turns, path: Path, departure: int, shape: Array, segments: Array) -> None:
    """A search backwards, or in parts, rounds differently. So the path's own duration has the last word."""
    lengths, position = clock.speeds.vertices.length, 0
    entered_at = -path.skipped_distance
    entered = max(-path.skipped_duration, 0)  # It may start with a turn.
    driven = 0  # on the vertex in hand
    for row in range(1, len(shape)):
        while position < shape[row].position:
            vertex = int64(path.vertices[position])
            rest = VertexStretch(vertex, max(-entered_at, 0), int64(lengths[vertex]))
            entered += duration_of(clock, rest, departure + entered, FORWARDS)
            entered += turns.duration[arc_between(turns, vertex, path.vertices[position + 1])]
            entered_at += lengths[vertex]
            position, driven = position + 1, 0
        so_far = VertexStretch(int64(path.vertices[position]), max(-entered_at, 0), shape[row].distance - entered_at)
        before, driven = driven, max(driven, duration_of(clock, so_far, departure + entered, FORWARDS))
        is_last = row == len(shape) - 1
        elapsed = path.duration if is_last else min(entered + driven, path.duration)
        shape[row].duration = max(elapsed, shape[row - 1].duration)
        segments[row - 1].duration = min(driven - before, shape[row].duration - shape[row - 1].duration)
        segments[row - 1].speed_limit = _speed_limit(clock, so_far.vertex, departure + entered + before)


@inline
def _speed_limit(clock: Clock, vertex: int, moment: int) -> float:
    rules, rule = clock.speeds.rules, clock.speeds.vertex_rule[vertex]
    return (
        0.0 if rule == NO_RULE else float(rules.variants.speed_limit[variant_at(rules, clock.calendar, rule, moment)])
    )
