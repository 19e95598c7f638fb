"""Prometheus metrics. Labels come from fixed lists, never from a request."""

import os
from functools import cache
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest, multiprocess

# Where each of several workers writes its numbers, for any of them to add up.
SHARED_FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
CONTENT_TYPE = b"text/plain; version=0.0.4; charset=utf-8"
_BUCKETS_S = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10)


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        shared: dict[str, Any] = {"namespace": "roadstar", "registry": self._registry}
        requests = Counter("requests", "Requests answered.", ["endpoint", "status"], **shared)
        seconds = Histogram("request_seconds", "Time to answer.", ["endpoint"], buckets=_BUCKETS_S, **shared)
        self.graph_swaps = Counter("graph_swaps", "Rebuilt graphs met, by each worker.", ["result"], **shared)
        self._series = cache(lambda endpoint, status: (requests.labels(endpoint, status), seconds.labels(endpoint)))

    def count_request(self, endpoint: str, status: int, seconds: float) -> None:
        counter, histogram = self._series(endpoint, status)
        counter.inc()
        histogram.observe(seconds)

    def exposition(self) -> bytes:
        registry = self._registry
        if SHARED_FOLDER_VARIABLE in os.environ:
            multiprocess.MultiProcessCollector(registry := CollectorRegistry())  # type: ignore[no-untyped-call]
        return generate_latest(registry)
