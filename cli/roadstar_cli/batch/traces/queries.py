"""One trace as a query for the engine."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from roadstar.api.parsing import parse
from roadstar.api.traces import MatchQuery
from roadstar.core.arrays import Array
from roadstar.core.errors import InvalidRequestError, quoted
from roadstar_cli.batch.readers.times import Basis


class NamedTrace(NamedTuple):
    source: str
    label: str
    fixes: Array
    number: int  # among those of the job
    basis: Basis | None


def query_with(options: Mapping[str, Any]) -> MatchQuery:
    """A template, whose points only stand in."""
    return parse(MatchQuery, {**options, "points": [(0, 0)] * 2})


def failure(source: str, label: str, cause: str) -> str:
    return f"{source}, trace {quoted(label)} is not matched. {cause}"


def in_order_of_time(fixes: Array) -> Array:
    """A fix without a time stays behind the one before it."""
    known = np.flatnonzero(~np.isnan(fixes["time"]))
    if not len(known):
        return fixes
    if fixes["time"][known[0]] > fixes["time"][known[-1]]:  # Then fixes of one time are newest first too.
        return in_order_of_time(fixes[::-1])
    latest_known = known[np.maximum(np.searchsorted(known, np.arange(len(fixes)), "right") - 1, 0)]
    return fixes.take(np.argsort(fixes["time"][latest_known], kind="stable"))


def query_for(template: MatchQuery, fixes: Array) -> MatchQuery:
    """The readers have checked each value."""
    if len(fixes) < 2:
        raise InvalidRequestError("It has fewer than two points that can be used.")
    points = list(zip(fixes["lon"].tolist(), fixes["lat"].tolist(), strict=True))
    query = template.with_fields(points=points, times=fixes["time"].tolist())
    if not template.accuracy_m and (is_known := ~np.isnan(fixes["accuracy_m"])).any():
        query = query.with_fields(accuracy_m=np.where(is_known, fixes["accuracy_m"], None).tolist())  # type: ignore[call-overload]
    return query
