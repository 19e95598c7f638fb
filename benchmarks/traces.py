"""Traces to match: real ones from a file, and noisy samples of routes whose true line is known."""

import csv
from collections.abc import Sequence
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

METRES_PER_DEGREE = 111_195
SAMPLED_EVERY_M, SAME_PLACE_M = 3.0, 2.5


class Trace(NamedTuple):
    points: list[tuple[float, float]]
    times: list[int]

    def osrm_target(self, options: str = "") -> str:
        coordinates = ";".join(f"{lon},{lat}" for lon, lat in self.points)
        times = ";".join(map(str, self.times))
        return f"/match/v1/driving/{coordinates}?timestamps={times}&overview=full&generate_hints=false{options}"


class Drive(NamedTuple):
    line: np.ndarray
    times: np.ndarray  # of each point of the line

    def sampled(self, interval_s: float, noise_m: float, random: np.random.Generator) -> Trace:
        """The noise is normal, with this deviation on each axis."""
        times = np.append(np.arange(0, self.times[-1] - 1, interval_s), self.times[-1])
        points = np.column_stack([np.interp(times, self.times, axis) for axis in self.line.T])
        points += random.normal(0, noise_m, points.shape) / metres_per_degree(self.line)
        return Trace(list(map(tuple, points.round(6).tolist())), times.round().astype(int).tolist())

    def error_of(self, lines: Sequence[np.ndarray]) -> float:
        """The length added and the length missed, as a share of the true length."""
        scale = metres_per_degree(self.line)
        true = _dots(self.line * scale)
        matched = np.concatenate([np.empty((0, 4)), *(_dots(np.array(line) * scale) for line in lines)])
        if not len(matched):
            return 1.0
        shared = min(_count_near(true, matched), _count_near(matched, true))
        return (len(true) + len(matched) - 2 * shared) / len(true)


def read_traces(path: Path) -> list[Trace]:
    """From a CSV file with the columns trace_id, time, lon and lat."""
    traces = []
    with path.open() as file:
        for _, group in groupby(csv.DictReader(file), key=lambda row: row["trace_id"]):
            rows = list(group)
            points = [(float(row["lon"]), float(row["lat"])) for row in rows]
            traces.append(Trace(points, [int(datetime.fromisoformat(row["time"]).timestamp()) for row in rows]))
    return traces


def metres_per_degree(line: np.ndarray) -> np.ndarray:
    return METRES_PER_DEGREE * np.array([np.cos(np.radians(line[0, 1])), 1])


def distances_along(metres: np.ndarray) -> np.ndarray:
    return np.append(0, np.hypot(*np.diff(metres, axis=0).T).cumsum())


def _dots(metres: np.ndarray) -> np.ndarray:
    """Even samples of a line. Each has its heading too, so that the two directions of a street are apart."""
    along = distances_along(metres)
    ends = np.column_stack([np.interp(np.arange(0, along[-1], SAMPLED_EVERY_M), along, axis) for axis in metres.T])
    return np.hstack([ends[1:], np.diff(ends, axis=0)])


def _count_near(dots: np.ndarray, others: np.ndarray) -> int:
    return int(np.isfinite(KDTree(others, balanced_tree=False).query(dots, distance_upper_bound=SAME_PLACE_M)[0]).sum())
