"""From a trace to its likeliest states: the model is fitted to it, and the trellis grows a batch at a time."""

import math
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, doubled, low_median
from roadstar.core.cancellation import checkpoint
from roadstar.core.errors import SearchLimitError
from roadstar.core.units import CM_PER_METRE, TICKS_PER_SECOND
from roadstar.graph.ends import END
from roadstar.matching.candidates import CANDIDATE_EDGES, Finder
from roadstar.matching.long_transitions import LongScratch
from roadstar.matching.model import Model
from roadstar.matching.observations import Steps, observations_of
from roadstar.matching.states import STATE, MatchGraph
from roadstar.matching.trace import Trace
from roadstar.matching.transitions import Trail
from roadstar.matching.viterbi import LAYER, Batch, Scratch, Trellis, advance, trace_back
from roadstar.query.context import Context
from roadstar.query.graph import QueryGraph

_WORK_AT_ONCE = 1_000_000
_FREE_WORK_PER_POINT = 300  # on top of the budget, so that the limit on points is one that real traces can reach
_USUAL_STATES, _USUAL_TRAIL = 8, 32  # for each observation

# One unit of score is worth this much effort. The sparser a trace, the less a detour between its points counts. And
# saving a metre must count for less than missing a point by one, or a noisy trace would lose its ends.
_EFFORT_PER_STEP, _EFFORT_PER_ERROR = 0.2, 3.0


class _Pace(NamedTuple):
    """In metres a second."""

    usual: float
    top: float


_PACES = {"driving": _Pace(10, 60), "cycling": _Pace(4, 30), "walking": _Pace(1.2, 15)}


class Decoding(NamedTuple):
    trellis: Trellis
    chosen: Array  # states, in order
    model: Model
    settled: int


def decode(context: Context, trace: Trace, finder: Finder) -> Decoding:
    graph, budget = context.graph, context.budget
    observations, steps = observations_of(trace)
    roads = MatchGraph(graph.weighted, graph.network.edges, graph.roads.points, graph.through_cost)
    model = _model_for(graph, trace, steps)
    max_candidates = CANDIDATE_EDGES * graph.profile.metadata.max_ends
    scratch = _scratch(context, finder, max_candidates)
    trellis = _new_trellis(observations, max_candidates)
    work_limit = budget.settled + _FREE_WORK_PER_POINT * len(observations)

    done = work = 0
    while done < len(observations):
        checkpoint()
        batch = Batch(done, max_candidates, min(_WORK_AT_ONCE, work_limit - work))
        progress = advance(roads, model, batch, trellis, scratch)
        done = progress.layers
        work += progress.work
        if work > work_limit:
            raise SearchLimitError(f"Matching gave up at its limit of {work_limit:,} vertices. Send less at once.")
        if progress.lacks_states:
            trellis = trellis._replace(states=doubled(trellis.states))
        if progress.lacks_trail:
            trellis = trellis._replace(trail=trellis.trail._replace(vertices=doubled(trellis.trail.vertices)))

    chosen = np.empty(len(observations), STATE)
    return Decoding(trellis, chosen[trace_back(trellis, chosen) :], model, work)


def _model_for(graph: QueryGraph, trace: Trace, steps: Steps) -> Model:
    pace = _PACES[graph.profile.metadata.travel_mode]
    usual_step, usual_error = low_median(steps.lengths), low_median(trace.accuracies_m) * CM_PER_METRE
    return Model(
        effort_per_cost=pace.usual * CM_PER_METRE / TICKS_PER_SECOND if graph.metric_name == "time" else 1.0,
        effort_per_score=_EFFORT_PER_ERROR * usual_error + _EFFORT_PER_STEP * usual_step,
        top_speed=float(pace.top * CM_PER_METRE) if len(trace.times) else math.inf,
        usual_speed=low_median(steps.speeds),
        usual_step=usual_step,
    )


def _scratch(context: Context, finder: Finder, max_candidates: int) -> Scratch:
    workspace = context.workspace
    ends = np.empty(1 + max_candidates * context.graph.profile.metadata.max_ends, END)
    long = LongScratch(context.graph.hierarchy, workspace.hierarchy_scratch, ends)
    return Scratch(finder, workspace.forward.frontier, long)


def _new_trellis(observations: Array, max_candidates: int) -> Trellis:
    count = len(observations)
    trail = Trail(np.empty(count * _USUAL_TRAIL, np.uint32), np.zeros(1, np.int64))
    return Trellis(observations, np.empty(count, LAYER), np.empty(count * _USUAL_STATES + max_candidates, STATE), trail)
