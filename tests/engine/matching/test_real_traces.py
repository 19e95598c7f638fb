import os
from pathlib import Path

import numpy as np
import pytest

from benchmarks.traces import distances_along, metres_per_degree, read_traces
from roadstar import Router
from roadstar_preprocessing import build

pytestmark = pytest.mark.slow


def test_the_taxis_of_porto_are_matched_without_detours(real_maps, tmp_path):
    if "ROADSTAR_TEST_TRACES" not in os.environ:
        pytest.skip("ROADSTAR_TEST_TRACES does not name a folder of real traces")
    router = Router.open(build(real_maps / "porto.osm.pbf", tmp_path / "graph", metrics="time", landmarks=0))
    traces = read_traces(Path(os.environ["ROADSTAR_TEST_TRACES"], "porto-taxis.csv"))
    matched = 0
    for trace in (trace for trace in traces if len(trace.points) > 1):
        match, points = router.match(*trace), np.array(trace.points)
        matched += sum(map(bool, match.tracepoints))
        recorded_m = distances_along(points * metres_per_degree(points))[-1]
        assert sum(matching.distance_m for matching in match.matchings) < 1.4 * recorded_m + 200
    assert matched >= 0.97 * sum(len(trace.points) for trace in traces)
