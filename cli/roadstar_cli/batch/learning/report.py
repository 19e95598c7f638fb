"""What the user is told of a lesson."""

from itertools import groupby
from pathlib import Path

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.units import HOURS_PER_DAY, HOURS_PER_WEEK
from roadstar_preprocessing.learning.evidence import Evidence
from roadstar_preprocessing.learning.lesson import Lesson, Trial
from roadstar_preprocessing.learning.model import pooled
from roadstar_preprocessing.learning.rides import FOLDS
from roadstar_preprocessing.speeds.week import SHORT_DAY_NAMES


def report(lesson: Lesson, evidence: Evidence, output: Path) -> str:
    way_count = len(np.unique(evidence.sums()["road"] // 2))
    lines = [
        f"Learnt from {evidence.ride_count:,} rides on {way_count:,} ways, to {output}.",
        *_coverage(lesson.has_evidence),
        *_scores(lesson.trial),
        f"To use it: roadstar build MAP -o DIR --typical-speeds {output}",
    ]
    return "\n".join(lines)


def _coverage(has_evidence: Array) -> list[str]:
    pooled_hours = pooled(np.arange(HOURS_PER_WEEK))
    is_known = np.isin(pooled_hours, pooled_hours[has_evidence])
    lines = [f"Evidence for {_hours(has_evidence)}, local time."]
    if (is_borrowed := is_known & ~has_evidence).any():
        lines.append(f"No evidence for {_hours(is_borrowed)}: these take the same hour of other weekdays.")
    if not is_known.all():
        lines.append(f"No evidence for {_hours(~is_known)}: these take the average of all hours.")
    return lines


def _scores(trial: Trial | None) -> list[str]:
    if trial is None:
        return ["There are too few direct rides for a cross-validated error."]
    return [
        f"Cross-validated error from end to end, on {trial.ride_count:,} direct rides in {FOLDS} folds:",
        *(
            f"  {name:<6}  mean error {score.mean_error:.1%}, median ratio to the true time {score.median_ratio:.2f}"
            for name, score in (("before", trial.before), ("after", trial.after))
        ),
    ]


def _hours(is_named: Array) -> str:
    """In the opening-hours syntax."""
    spans = []
    for hours, days in groupby(zip(SHORT_DAY_NAMES, is_named.reshape(-1, HOURS_PER_DAY), strict=True), _spans_of):
        first, *later = (name for name, _ in days)
        if hours:
            spans.append(f"{first}-{later[-1]} {hours}" if later else f"{first} {hours}")
    return "; ".join(spans)


def _spans_of(day: tuple[str, Array]) -> str:
    bounds = np.flatnonzero(np.diff(day[1], prepend=False, append=False)).reshape(-1, 2)
    return ",".join(f"{start:02}:00-{stop:02}:00" for start, stop in bounds)
