"""Matching some traces, and encoding their rows."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from roadstar.api.traces import MatchQuery
from roadstar.core.errors import RoadstarError
from roadstar.engine import Engine
from roadstar_cli.batch.formats import Format, Layout
from roadstar_cli.batch.matching.rows import MATCHING_COLUMNS, STRETCH_COLUMNS, matching_rows, stretch_rows
from roadstar_cli.batch.traces.queries import NamedTrace, failure, in_order_of_time, query_for, query_with


class Matched(NamedTuple):
    encoded: Any
    failures: list[str]
    counts: Counter[str]  # of traces matched and split, and of points seen and matched


class MatchTask(NamedTuple):
    traces: list[NamedTrace]
    options: Mapping[str, Any]  # the fields of a match query, other than its trace
    output_format: Format

    def compute(self, engine: Engine) -> Matched:
        template = query_with(self.options)
        all_rows, failures = [], []
        counts: Counter[str] = Counter()
        for trace in self.traces:
            label, fixes = trace.label, in_order_of_time(trace.fixes)
            counts["seen"] += len(fixes)
            try:
                match = engine.match(query_for(template, fixes))
            except RoadstarError as error:
                failures.append(failure(trace.source, label, str(error)))
                continue
            rows = stretch_rows(label, match) if template.details else matching_rows(label, match, fixes["time"])
            all_rows.append(list(rows))
            counts["traces"] += 1
            counts["split"] += len(match.matchings) > 1
            counts["points"] += sum(map(bool, match.tracepoints))
        return Matched(self.output_format.encode(layout_for(template), all_rows), failures, counts)


def layout_for(query: MatchQuery) -> Layout:
    return Layout(STRETCH_COLUMNS if query.details else MATCHING_COLUMNS)
