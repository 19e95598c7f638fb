"""Matching some traces, and summing what their rides show."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from roadstar.core.arrays import Array
from roadstar.core.errors import InvalidRequestError, RoadstarError
from roadstar.engine import Engine
from roadstar.matching.planning import follow
from roadstar_cli.batch.readers.times import Basis
from roadstar_cli.batch.traces.queries import NamedTrace, failure, in_order_of_time, query_for, query_with
from roadstar_preprocessing.learning.evidence import summed
from roadstar_preprocessing.learning.rides import Observer, Ride


class Observed(NamedTuple):
    rides: list[Ride]
    samples: Array
    failures: list[str]
    point_count: int


class LearnTask(NamedTuple):
    traces: list[NamedTrace]
    options: Mapping[str, Any]  # the fields of a match query, other than its trace

    def compute(self, engine: Engine) -> Observed:
        template = query_with(self.options)
        context = engine.context(template)
        assert engine.graph.time_zones
        observer = Observer(context.graph, engine.graph.time_zones)
        rides, samples, failures = [], [], []
        for trace in self.traces:
            try:
                followed = follow(context, query_for(template, in_order_of_time(trace.fixes)))
                if not len(followed.trace.times):
                    raise InvalidRequestError("It has fewer than two different times.")
            except RoadstarError as error:
                failures.append(failure(trace.source, trace.label, str(error)))
                continue
            for ride, own_samples in observer.rides(followed, trace.number, is_local=trace.basis is Basis.LOCAL):
                rides.append(ride)
                samples.append(own_samples)
        return Observed(rides, summed(samples), failures, sum(len(trace.fixes) for trace in self.traces))
