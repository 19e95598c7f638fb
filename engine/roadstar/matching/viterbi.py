"""The Viterbi algorithm: observation by observation, the best account of the trace that ends in each state.

Beside its states on roads, each observation has one off them. So there is always an account, and where the roads
offer only a poor one, the best leaves them and starts afresh.
"""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, Record, record_type
from roadstar.core.compiling.decorators import inline, int64, kernel
from roadstar.core.units import CM_PER_METRE
from roadstar.matching.candidates import Finder, list_candidates
from roadstar.matching.ferries import follow_ferry
from roadstar.matching.limits import is_jump, limits_between
from roadstar.matching.long_transitions import LongScratch, link_by_hierarchy
from roadstar.matching.model import (
    BEAM,
    LEAST_EFFORT,
    MAX_OUTLIERS,
    OFF_ROAD,
    OFF_ROAD_EFFORT,
    OUTLIER,
    SPLIT,
    USUAL_EFFORT,
    Model,
)
from roadstar.matching.observations import centimetres_between
from roadstar.matching.states import AFRESH, NO_STATE, MatchGraph, least_score
from roadstar.matching.transitions import Trail, Transition, link_along_road, link_by_search
from roadstar.search.frontier import Frontier

LAYER = record_type(
    first_state=np.int64,
    stop_state=np.int64,
    has_road=np.int64,
    off_road_score=np.float64,  # of the best account that is off the roads once past this observation
    off_road_previous=np.int64,  # the last state of that account
)
_MAX_SEARCHED_CM = 1500 * CM_PER_METRE


class Trellis(NamedTuple):
    observations: Array
    layers: Array  # one for each observation
    states: Array
    trail: Trail


class Batch(NamedTuple):
    """The observations from one on, for as long as the room and the work last."""

    first: int
    max_candidates: int
    max_work: int


class BatchResult(NamedTuple):
    layers: int  # that are now made
    work: int
    lacks_states: bool
    lacks_trail: bool


class Scratch(NamedTuple):
    finder: Finder
    frontier: Frontier
    long: LongScratch


@kernel
def advance(graph: MatchGraph, model: Model, batch: Batch, trellis: Trellis, scratch: Scratch) -> BatchResult:
    work = 0
    for number in range(batch.first, len(trellis.layers)):
        layer = trellis.layers[number]
        layer.first_state = trellis.layers[number - 1].stop_state if number else 0
        room = trellis.states[layer.first_state :]
        if len(room) < batch.max_candidates or work > batch.max_work:
            return BatchResult(number, work, len(room) < batch.max_candidates, False)

        trail_size = trellis.trail.size[0]
        count, boxes = list_candidates(scratch.finder, trellis.observations[number], room)
        if number and not count:
            earlier_states = trellis.states[rows_in(trellis.layers[number - 1])]
            count = follow_ferry(graph, earlier_states, trellis.observations[number], room)
        candidates = room[:count]
        if number in (0, len(trellis.layers) - 1):
            _charge_shortfall(model, candidates)
        _start_afresh(model, trellis, number, candidates)
        work += boxes + _link(graph, model, trellis, number, candidates, scratch)
        if trellis.trail.size[0] > len(trellis.trail.vertices):
            trellis.trail.size[0] = trail_size
            return BatchResult(number, work, False, True)
        _keep_best(layer, number, candidates)
    return BatchResult(len(trellis.layers), work, False, False)


@inline
def rows_in(layer: Record) -> slice:
    return slice(layer.first_state, layer.stop_state)


@inline
def _charge_shortfall(model: Model, candidates: Array) -> None:
    """At an end of the trace, a candidate that falls short of its observation would save the way there."""
    for candidate in candidates:
        candidate.misfit += candidate.distance * OFF_ROAD_EFFORT / model.effort_per_score


@inline
def _start_afresh(model: Model, trellis: Trellis, number: int, candidates: Array) -> None:
    """Come from off the roads, or stay there. Half of a split's score is for leaving them, and half for joining.

    At the start of the trace, and after a gap in time, neither is a surprise.
    """
    layer = trellis.layers[number]
    is_start = trellis.observations[number].earliest == number
    if is_start:
        score, previous = 0.0, _best_ending(trellis, number - 1) if number else NO_STATE
    else:
        before = trellis.layers[number - 1]
        earlier, later = trellis.observations[number - 1], trellis.observations[number]
        step = centimetres_between(later, earlier)
        if is_jump(model, earlier, later, step):  # The device is at fault, and the traveller went on as usual.
            step = min(step, model.usual_step)
        score = before.off_road_score + step * OFF_ROAD_EFFORT / model.effort_per_score
        previous = before.off_road_previous
    layer.off_road_score = score + OFF_ROAD
    layer.off_road_previous = previous
    for candidate in candidates:
        candidate.score = score + candidate.misfit + (0 if is_start else SPLIT / 2)
        candidate.previous = previous
        candidate.link = AFRESH
        candidate.along = candidate.snapped_at
        candidate.first_turn = candidate.stop_turn = 0


@inline
def _link(graph: MatchGraph, model: Model, trellis: Trellis, number: int, candidates: Array, scratch: Scratch) -> int:
    """From the observation before, and from earlier ones if passing over those in between might be better."""
    observation = trellis.observations[number]
    work = 0
    for earlier in range(number - 1, max(observation.earliest, number - 1 - MAX_OUTLIERS) - 1, -1):
        sources = trellis.states[rows_in(trellis.layers[earlier])]
        if not (len(sources) and len(candidates)):
            continue
        step = centimetres_between(observation, trellis.observations[earlier])
        penalty = _passing_over(model, trellis.observations[earlier : number + 1], step)
        at_best = least_score(sources) + penalty + step * LEAST_EFFORT / model.effort_per_score
        if penalty and at_best + candidates[0].misfit >= least_score(candidates):
            continue

        limits = limits_between(model, trellis.observations[earlier], observation, step, penalty > 0)
        transition = Transition(sources, trellis.layers[earlier].first_state, penalty, observation, candidates, limits)
        if step <= _MAX_SEARCHED_CM:
            work += link_by_search(graph, model, transition, scratch.frontier, trellis.trail)
        elif step <= limits.length:
            link_along_road(graph, model, transition)
            work += link_by_hierarchy(graph, model, transition, scratch.long, trellis.trail)
    return work


@inline
def _passing_over(model: Model, observations: Array, step: float) -> float:
    """The score for taking all but the first and the last as outliers.

    That must not spare it the way to them, as far as the usual pace would have covered it. Otherwise every short way
    there and back would be cut off.
    """
    count = len(observations) - 2
    zigzag = 0.0
    for number in range(count + 1):
        zigzag += centimetres_between(observations[number + 1], observations[number])
    spared = max(0.0, min(zigzag, (count + 1) * model.usual_step) - step)
    return count * OUTLIER + spared * USUAL_EFFORT / model.effort_per_score if count else 0.0


@inline
def _keep_best(layer: Record, number: int, candidates: Array) -> None:
    """Those within the beam become the layer's states."""
    worst_kept = least_score(candidates) + BEAM
    count = 0
    for candidate in candidates:
        if candidate.score > worst_kept:
            continue
        if candidate.score + SPLIT / 2 < layer.off_road_score:
            layer.off_road_score = candidate.score + SPLIT / 2
            layer.off_road_previous = layer.first_state + count
        candidate.observation = number
        candidates[count] = candidate
        count += 1
    layer.stop_state = layer.first_state + count
    layer.has_road = len(candidates) > 0


@inline
def _best_ending(trellis: Trellis, number: int) -> int:
    """The last state of the best account that ends with this observation."""
    layer = trellis.layers[number]
    score, best = layer.off_road_score, layer.off_road_previous
    for state in range(layer.first_state, layer.stop_state):
        if trellis.states[state].score < score:
            score, best = trellis.states[state].score, state
    return int64(best)


@kernel
def trace_back(trellis: Trellis, chosen: Array) -> int:
    """Fill the end of `chosen` with the states of the best account, and give the place of the first.

    A state that links with no other would be a matching of no extent, and is left out.
    """
    first = len(chosen)
    number = _best_ending(trellis, len(trellis.layers) - 1)
    is_followed = False
    while number != NO_STATE:
        state = trellis.states[number]
        if is_followed or state.link != AFRESH:
            first -= 1
            chosen[first] = state
        is_followed = state.link != AFRESH
        number = int64(state.previous)
    return first
