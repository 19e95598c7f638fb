"""From the evidence of some rides to a table of speeds, and to what it is worth."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.units import HOURS_PER_WEEK
from roadstar.storage.graph import Graph, ProfileGraph
from roadstar_preprocessing.learning.evidence import Evidence
from roadstar_preprocessing.learning.model import Model, fit, traits_of
from roadstar_preprocessing.learning.rides import FOLDS, Ride
from roadstar_preprocessing.learning.rows import lines_of
from roadstar_preprocessing.learning.validation import Predictor, Score

# A route takes whichever road seems quickest, and so is a little quicker than the roads are. A calibration undoes that.
_MAX_CALIBRATION = 1.05
_MIN_CALIBRATING_RIDES = 30


class Trial(NamedTuple):
    ride_count: int
    before: Score
    after: Score


class Lesson(NamedTuple):
    lines: Iterator[str]  # of the table
    has_evidence: Array  # bool [hour of the week]
    trial: Trial | None  # None if no ride can be tested on others


def learn(graph: Graph, profile: ProfileGraph, evidence: Evidence) -> Lesson:
    samples, edges = evidence.sums(), profile.network.edges
    traits, predictor = traits_of(graph.roads, edges), Predictor(graph, profile)

    def lines(model: Model) -> Iterator[str]:
        return lines_of(model, graph.roads.ways, edges, profile.metadata.travel_mode)

    has_others = [bool((samples["fold"] != fold).any()) for fold in range(FOLDS)]
    testable = (ride for ride in evidence.rides if has_others[ride.fold])
    rides, before = predictor.direct_rides(sorted(testable, key=_time_of_week))
    folds = np.array([ride.fold for ride in rides], np.int64)
    models = {fold: fit(traits, samples[samples["fold"] != fold]) for fold in set(folds.tolist())}

    def cross_validated(calibrations: dict[int, float]) -> Array:
        ratios = np.empty(len(rides))
        for fold, model in models.items():
            table = lines(model._replace(calibration=calibrations[fold]))
            ratios[folds == fold] = predictor.ratios(table, [ride for ride in rides if ride.fold == fold])
        return ratios

    uncalibrated = cross_validated(dict.fromkeys(models, 1))
    after = cross_validated({fold: _calibration(uncalibrated[folds != fold]) for fold in models})
    return Lesson(
        lines=lines(fit(traits, samples)._replace(calibration=_calibration(uncalibrated))),
        has_evidence=np.bincount(samples["hour"], minlength=HOURS_PER_WEEK) > 0,
        trial=Trial(len(rides), Score.of(before), Score.of(after)) if np.isfinite(after).any() else None,
    )


def _calibration(ratios: Array) -> float:
    if np.isfinite(ratios).sum() < _MIN_CALIBRATING_RIDES:
        return 1
    return float(np.clip(1 / np.nanmedian(ratios), 1 / _MAX_CALIBRATION, _MAX_CALIBRATION))


def _time_of_week(ride: Ride) -> tuple[int, int]:
    """Rides that follow one another in this order share a metric."""
    return ride.departure.weekday(), ride.departure.hour
