"""How true the times are that `roadstar learn` gives, on whole traces that it has not seen.

The file has the columns trace_id, time, lon and lat. Unlike the command's own test, this leaves parked time in.
"""

import argparse
import subprocess
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.reporting import report
from benchmarks.setting import ROADSTAR, graph_folder, graph_of
from roadstar import RoadstarError, Router
from roadstar.core.sphere import metres_between
from roadstar.core.units import DEGREE

FOLDS, MIN_DIRECT_S, MAX_DETOUR = 5, 120, 1.25
HOURS = {"at night": range(6), "in the rush": range(8, 11)}
MAX_ERROR_PERCENT = 21


def direct_rides(router: Router, traces: pd.DataFrame) -> pd.DataFrame:
    """For each, its local hour, and its predicted time over its true one: as built, and at that hour."""
    rows = []
    for _, ride in traces.groupby("trace_id"):
        points, times = ride[["lon", "lat"]].to_numpy(), pd.to_datetime(ride.time, utc=True)
        true_s = (times.iloc[-1] - times.iloc[0]).total_seconds()
        true_m = np.sum(metres_between(*points[:-1].T * DEGREE, *points[1:].T * DEGREE))
        with suppress(RoadstarError):
            built, timed = (router.route(points[[0, -1]], depart_at=time) for time in (None, times.iloc[0]))
            if true_s >= MIN_DIRECT_S and built.distance_m / MAX_DETOUR <= true_m <= built.distance_m * MAX_DETOUR:
                rows.append((timed.departure.hour, built.duration_s / true_s, timed.duration_s / true_s))
    return pd.DataFrame(rows, columns=["hour", "before", "after"])


def tested_fold(map_file: Path, traces: pd.DataFrame, is_tested: pd.Series, work: Path) -> pd.DataFrame:
    seen, speeds, graph = work / "seen.csv", work / "fold.csv", graph_folder(map_file, work, "fold")
    traces[~is_tested].to_csv(seen, index=False)
    subprocess.run([*ROADSTAR, "learn", graph_of(map_file, work), seen, "-o", speeds], check=True, capture_output=True)
    build = [*ROADSTAR, "build", map_file, "-o", graph, "--typical-speeds", speeds]
    subprocess.run(build, check=True, capture_output=True)
    return direct_rides(Router.open(graph), traces[is_tested])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("map", type=Path)
    parser.add_argument("traces", type=Path)
    parser.add_argument("--work", type=Path, default=Path("benchmarks/work"), help="where built data is kept")
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    traces = pd.read_csv(given.traces)
    folds = traces.groupby("trace_id").ngroup() % FOLDS
    rides = pd.concat(tested_fold(given.map, traces, folds == fold, given.work) for fold in range(FOLDS))

    report("direct rides", len(rides))
    for stage, target in (("before", None), ("after", MAX_ERROR_PERCENT)):
        report(f"{stage}, mean error, %", 100 * (rides[stage] - 1).abs().mean(), at_most=target)
        for name, hours in HOURS.items():
            report(f"{stage}, median ratio {name}", rides[stage][rides.hour.isin(hours)].median())


if __name__ == "__main__":
    main()
