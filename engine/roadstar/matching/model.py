"""How unlikely each account of a trace is. A *score* is a negative log-likelihood, so the best account has the least.

A path's score is in proportion to its *effort*: its length, and more where it is slow. Newson and Krumm compare the
length with a straight line instead. But only a sum over arcs lets one search serve all pairs of candidates at once.
"""

from typing import NamedTuple

from roadstar.core.compiling.decorators import inline, int64
from roadstar.graph.metric import WeightedGraph

# Scores
OUTLIER = 9.0  # passing over an observation
TURNING_ROUND = 7.0  # in mid-street
SPLIT = 18.0  # leaving the roads, and joining them again
OFF_ROAD = 4.0  # each observation in between
_MAX_TURN = 4.0  # A route shuns a private road at nearly any price, but a van may well enter one.
BEAM = 11.0  # A state that is so much worse than the best of its observation is dropped.

MAX_OUTLIERS = 3  # in a row

# The effort of a centimetre
LEAST_EFFORT, USUAL_EFFORT, _MAX_EFFORT, OFF_ROAD_EFFORT = 1.4, 2.0, 3.0, 3.5

_NORMAL_ERRORS = 1.5  # Beyond so many standard errors, real ones are far commoner than a normal distribution has them.


class Model(NamedTuple):
    """What is particular to one trace and its profile. Lengths are in centimetres."""

    effort_per_cost: float
    effort_per_score: float
    top_speed: float  # for each second; infinite for a trace without times
    usual_speed: float  # likewise
    usual_step: float  # from one observation to the next


@inline
def misfit(errors: float) -> float:
    """The score of lying so many standard errors from the road (Huber's loss)."""
    within = min(errors, _NORMAL_ERRORS)
    return within * (errors - within / 2)


@inline
def vertex_effort(graph: WeightedGraph, model: Model, vertex: int) -> int:
    length = graph.vertices.length[vertex]
    effort = length + graph.metric.vertex_cost[vertex] * model.effort_per_cost
    return int64(min(max(effort, length * LEAST_EFFORT), length * _MAX_EFFORT))


@inline
def turn_effort(graph: WeightedGraph, model: Model, tail: int, arc: int) -> int:
    cost = graph.metric.arc_cost[arc] - graph.metric.vertex_cost[tail]
    return int64(min(cost * model.effort_per_cost, _MAX_TURN * model.effort_per_score))
