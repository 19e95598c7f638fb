"""Matching some traces, and encoding their rows."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from roadstar.api.parsing import parse
from roadstar.api.traces import MatchQuery
from roadstar.core.arrays import Array
from roadstar.core.errors import InvalidRequestError, RoadstarError
from roadstar.engine import Engine
from roadstar_cli.batch.formats import Format, Layout
from roadstar_cli.batch.matching.rows import MATCHING_COLUMNS, STRETCH_COLUMNS, matching_rows, stretch_rows
from roadstar_cli.batch.readers.times import Basis


class NamedTrace(NamedTuple):
    source: str
    label: str
    fixes: Array
    number: int = 0
    basis: Basis | None = None


class Outcome(NamedTuple):
    encoded: Any
    failures: list[str]
    counts: Counter[str]  # of traces matched and split, and of points seen and matched


class MatchTask(NamedTuple):
    traces: list[NamedTrace]
    options: Mapping[str, Any]  # the fields of a match query, other than its trace
    output_format: Format

    def compute(self, engine: Engine) -> Outcome:
        template = query_with(self.options)
        all_rows, failures = [], []
        counts: Counter[str] = Counter()
        for source, label, unordered, *_ in self.traces:
            fixes = in_order_of_time(unordered)
            counts["seen"] += len(fixes)
            try:
                match = engine.match(query_for(template, fixes))
            except RoadstarError as error:
                failures.append(failure(source, label, str(error)))
                continue
            rows = stretch_rows(label, match) if template.details else matching_rows(label, match, fixes["time"])
            all_rows.append(list(rows))
            counts["traces"] += 1
            counts["split"] += len(match.matchings) > 1
            counts["points"] += sum(map(bool, match.tracepoints))
        return Outcome(self.output_format.encode(layout_for(template), all_rows), failures, counts)


def query_with(options: Mapping[str, Any]) -> MatchQuery:
    return parse(MatchQuery, {**options, "points": [(0, 0)] * 2})


def layout_for(query: MatchQuery) -> Layout:
    return Layout(STRETCH_COLUMNS if query.details else MATCHING_COLUMNS)


def failure(source: str, label: str, cause: str) -> str:
    return f"{source}, trace {label[:40]!r} is not matched. {cause}"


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
