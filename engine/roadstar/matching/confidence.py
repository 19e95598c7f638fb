"""The chance that a matching is right: that the length it adds and misses is under a tenth of the true length.

The odds against are a product of signs of trouble, each to a power. A logistic regression gave the powers, on traces
with known routes that were made noisy or sparse, shifted, or reversed.
"""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import inline, kernel
from roadstar.core.units import CM_PER_METRE
from roadstar.matching.decoding import Decoding
from roadstar.matching.observations import centimetres_between
from roadstar.matching.states import AFRESH, least_score
from roadstar.matching.track import Track
from roadstar.matching.viterbi import rows_in


class _Signs(NamedTuple):
    misfit: float  # the mean of its states
    lag: float  # their mean score behind the best of their observation, which later ones had to make up for
    winding: float  # its length beyond the straight lines, as a share of them
    outliers: float  # their share of its observations
    accuracy_m: float


_BASE_ODDS = 1.5
_FLOORS = _Signs(misfit=0.1, lag=0.1, winding=0.03, outliers=0.05, accuracy_m=0.0)
_POWERS = _Signs(misfit=0.6, lag=0.85, winding=0.5, outliers=0.6, accuracy_m=0.95)
_ODDS_PER_BREAK = 5.5  # an end at which the trace goes on, and the roads could not follow
_GUESSED_CM = 3000 * CM_PER_METRE  # Across a gap this long, the best route is as likely wrong as right.


def confidences_of(decoding: Decoding, track: Track, count: int) -> list[float]:
    confidences = np.empty(count)
    _assess_all(decoding, track.anchors, confidences)
    return confidences.tolist()


@kernel
def _assess_all(decoding: Decoding, anchors: Array, confidences: Array) -> None:
    chosen = decoding.chosen
    first = count = 0
    for stop in range(1, len(chosen) + 1):
        if stop == len(chosen) or chosen[stop].link == AFRESH:
            states, own_anchors = chosen[first:stop], anchors[first:stop]
            odds = _BASE_ODDS * _ODDS_PER_BREAK ** _count_breaks(decoding.trellis.observations, states)
            for number, sign in enumerate(_signs(decoding, states, own_anchors)):
                odds *= (sign + _FLOORS[number]) ** _POWERS[number]
            confidences[count] = np.rint(1000 * _seen_share(own_anchors) / (1 + odds)) / 1000
            first = stop
            count += 1


@inline
def _signs(decoding: Decoding, states: Array, anchors: Array) -> _Signs:
    observations, layers, all_states, _ = decoding.trellis
    misfit = lag = accuracy_m = straight_lines = 0.0
    earlier = observations[states[0].observation]
    for state in states:
        observation = observations[state.observation]
        misfit += state.misfit
        lag += state.score - least_score(all_states[rows_in(layers[state.observation])])
        accuracy_m += observation.accuracy_m
        straight_lines += centimetres_between(observation, earlier)
        earlier = observation

    count = len(states)
    spanned = states[count - 1].observation + 1 - states[0].observation
    winding = max(0.0, (anchors[count - 1].reading - anchors[0].reading) / max(1.0, straight_lines) - 1)
    return _Signs(misfit / count, lag / count, winding, 1 - count / spanned, accuracy_m / count)


@inline
def _count_breaks(observations: Array, states: Array) -> int:
    """A gap in time says nothing against a matching."""
    first, following = states[0].observation, states[len(states) - 1].observation + 1
    goes_on = following < len(observations) and observations[following].earliest < following
    return int(observations[first].earliest < first) + int(goes_on)


@inline
def _seen_share(anchors: Array) -> float:
    """Of the length. However well its two ends fit, a long gap is bridged by a guess."""
    guessed = 0.0
    for number in range(1, len(anchors)):
        gap = 1.0 * (anchors[number].reading - anchors[number - 1].reading)
        guessed += gap * gap**2 / (gap**2 + _GUESSED_CM**2)
    return float(1 - guessed / max(1, anchors[len(anchors) - 1].reading - anchors[0].reading))
