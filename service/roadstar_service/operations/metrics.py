"""Prometheus metrics. Labels come from fixed lists, never from a request."""

import os
import threading
from collections import defaultdict, deque
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest, multiprocess
from prometheus_client.core import GaugeMetricFamily

from roadstar_service.operations.logs import Outcome

# Where each of several workers writes its numbers, for any of them to add up.
SHARED_FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
CONTENT_TYPE = b"text/plain; version=0.0.4; charset=utf-8"
_BUCKETS_S = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10)


class Ages(NamedTuple):
    """As the worker that is asked sees them."""

    graph_s: float
    traffic_s: float

    def collect(self) -> Iterator[GaugeMetricFamily]:
        yield GaugeMetricFamily("roadstar_graph_age_seconds", "Since the graph was built.", self.graph_s)
        yield GaugeMetricFamily("roadstar_traffic_age_seconds", "Since the last update, if any.", self.traffic_s)


class Metrics:
    def __init__(self) -> None:
        self.uncounted: deque[Outcome] = deque()  # until `count_requests`
        self._counting = threading.Lock()
        self._registry = CollectorRegistry()
        shared: dict[str, Any] = {"namespace": "roadstar", "registry": self._registry}
        requests = Counter("requests", "Requests answered.", ["endpoint", "status"], **shared)
        seconds = Histogram("request_seconds", "Time to answer.", ["endpoint"], buckets=_BUCKETS_S, **shared)
        self._series = cache(lambda endpoint, status: (requests.labels(endpoint, status), seconds.labels(endpoint)))
        self._errors = Counter("errors", "Requests refused or given up.", ["code"], **shared)
        self.graph_swaps = Counter("graph_swaps", "Rebuilt graphs met, by each worker.", ["result"], **shared)
        self.feed_failures = Counter("traffic_feed_failures", "Polls of the feed that failed.", **shared)
        self.queue_depth = Gauge(
            "queue_depth", "Long requests that run or wait.", ["pool"], multiprocess_mode="livesum", **shared
        )

    def count_requests(self) -> None:
        """Many at once, so that a request only has to queue its outcome."""
        durations = defaultdict(list)
        with self._counting:
            for _ in range(len(self.uncounted)):
                endpoint, status, seconds, _code, _id = self.uncounted.popleft()
                durations[endpoint, status].append(seconds)
            for labels, all_seconds in durations.items():
                counter, histogram = self._series(*labels)
                counter.inc(len(all_seconds))
                for seconds in all_seconds:
                    histogram.observe(seconds)

    def count_error(self, code: str) -> None:
        self._errors.labels(code).inc()

    def exposition(self, ages: Ages) -> bytes:
        self.count_requests()
        registry = self._registry
        if SHARED_FOLDER_VARIABLE in os.environ:
            multiprocess.MultiProcessCollector(registry := CollectorRegistry())  # type: ignore[no-untyped-call]
        return generate_latest(registry) + generate_latest(ages)


def forget_worker(pid: int) -> None:
    """Its counts stay, and its queue does not."""
    multiprocess.mark_process_dead(pid)  # type: ignore[no-untyped-call]
