"""How much length matching adds or misses on noisy samples of the peers' routes, and whether confidence shows it."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from scipy.stats import mannwhitneyu

from benchmarks.peers import osrm
from benchmarks.peers.valhalla import Valhalla
from benchmarks.reporting import report
from benchmarks.setting import each_map, graph_of, routable_trips
from benchmarks.traces import Drive, Trace, distances_along, metres_per_degree
from roadstar import NoMatchError, NoRoadNearbyError, Router
from roadstar_service.osrm.wire import read_points

TRIPS = 100  # for each peer
SAMPLINGS = [(1, 8), (5, 8), (15, 10), (40, 15), (60, 15)]  # seconds apart, and metres of noise
MIN_DRIVE_S = 180
USUAL_NOISE_M = 10
WRONG = 0.1  # an error
CONFIDENCE_BANDS = [(0, 0.5), (0.5, 0.8), (0.8, 0.95), (0.95, 1.01)]

Result = tuple[list[np.ndarray], float]  # lines, and their confidence by length


def decoded(polyline: str) -> np.ndarray:
    return np.array(read_points(f"polyline6({polyline})"))


def drives(folder: Path, by_osrm: osrm.Library, by_valhalla: Valhalla) -> Iterator[Drive]:
    """OSRM's routes at its own speeds, and Valhalla's at an even one."""
    trips = routable_trips(folder, 2 * TRIPS)
    for trip in trips[:TRIPS]:
        if reply := by_osrm.route(trip, overview="full", geometries="polyline6", annotations=["duration"]):
            route = reply["routes"][0]
            line, times = decoded(route["geometry"]), np.cumsum([0, *route["legs"][0]["annotation"]["duration"]])
            if len(line) == len(times) and times[-1] > MIN_DRIVE_S:
                yield Drive(line, times * route["duration"] / times[-1])
    for trip in trips[TRIPS:]:
        if reply := by_valhalla.route(trip):
            leg = json.loads(reply)["trip"]["legs"][0]
            line = decoded(leg["shape"])
            along = distances_along(line * metres_per_degree(line))
            if leg["summary"]["time"] > MIN_DRIVE_S:
                yield Drive(line, along * leg["summary"]["time"] / along[-1])


def spoilt_traces(truths: list[Drive]) -> Iterator[tuple[Drive, Trace]]:
    """Far noisier than the matchers are told, or shifted as by a wrong datum."""
    random = np.random.default_rng(0)
    for drive in truths:
        yield drive, drive.sampled(15, random.uniform(15, 60), random)
        shifted = drive.line + random.normal(0, 40, 2) / metres_per_degree(drive.line)
        yield drive, drive._replace(line=shifted).sampled(15, USUAL_NOISE_M, random)


def by_length(parts: list[tuple[np.ndarray, float, float]]) -> Result:
    lines, confidences, lengths = zip(*parts, strict=True) if parts else ([], [0], [1])
    return list(lines), float(np.average(confidences, weights=np.add(lengths, 1)))


def match_by_roadstar(router: Router, trace: Trace, accuracy_m: float | None) -> Result:
    try:
        matchings = router.match(*trace, accuracy_m=accuracy_m).matchings
    except (NoMatchError, NoRoadNearbyError):
        matchings = []
    return by_length([(each.coordinates, each.confidence, each.distance_m) for each in matchings])


def match_by_osrm(peer: osrm.Library, trace: Trace, accuracy_m: float) -> Result:
    options = {"radiuses": [accuracy_m] * len(trace.points), "overview": "full", "geometries": "polyline6"}
    reply = peer.match(trace.points, timestamps=trace.times, **options)
    matchings = reply["matchings"] if reply else []
    return by_length([(decoded(each["geometry"]), each["confidence"], each["distance"]) for each in matchings])


def match_by_valhalla(peer: Valhalla, trace: Trace, accuracy_m: float) -> Result:
    shape = json.loads(peer.match(*trace, accuracy_m) or "{}").get("shape")
    return [decoded(shape)] if shape else [], np.nan


def report_confidence(name: str, errors: np.ndarray, confidences: np.ndarray) -> None:
    wrong, right = confidences[errors > WRONG], confidences[errors <= WRONG]
    share = mannwhitneyu(right, wrong).statistic / (len(right) * len(wrong))
    note = f"{len(wrong)} wrong of {len(errors)}"
    report(f"{name}: a wrong match has the lower confidence, % of pairs", 100 * share, note=note)
    for low, high in CONFIDENCE_BANDS:
        if len(band := errors[(low <= confidences) & (confidences < high)]):
            note = f"{len(band)} traces, mean error {100 * band.mean():.1f} %"
            report(f"  confidence {low} to {min(high, 1)}, % wrong", 100 * np.mean(band > WRONG), note=note)


def compare(matchers: dict[str, Callable[[Trace, float], Result]], truths: list[Drive]) -> None:
    scored: dict[str, list[tuple[float, float]]] = {name: [] for name in matchers}
    for interval_s, noise_m in SAMPLINGS:
        random = np.random.default_rng(interval_s)
        for drive in truths:
            trace = drive.sampled(interval_s, noise_m, random)
            for name, match in matchers.items():
                lines, confidence = match(trace, noise_m)
                scored[name].append((drive.error_of(lines), confidence))
        errors = {name: 100 * np.mean(rows[-len(truths) :], axis=0)[0] for name, rows in scored.items()}
        ours, best_peer = errors.pop("Roadstar"), round(min(errors["OSRM"], errors["Valhalla"]), 2)
        others = ", ".join(f"{name} {error:.2f}" for name, error in errors.items())
        report(f"every {interval_s} s, {noise_m} m of noise: error, %", ours, at_most=best_peer, note=others)
    for name in ("Roadstar", "OSRM"):
        spoilt = [(drive, matchers[name](trace, USUAL_NOISE_M)) for drive, trace in spoilt_traces(truths)]
        scored[name] += [(drive.error_of(lines), confidence) for drive, (lines, confidence) in spoilt if lines]
        report_confidence(name, *np.array(scored[name]).T)


if __name__ == "__main__":
    for path, work in each_map(__doc__):
        folder = graph_of(path, work)
        router, by_osrm, by_valhalla = (
            Router.open(folder),
            osrm.Library(osrm.prepare(path, work)[0]),
            Valhalla(path, work),
        )
        matchers = {
            "Roadstar": partial(match_by_roadstar, router),
            "not told the noise": lambda trace, _, router=router: match_by_roadstar(router, trace, None),
            "OSRM": partial(match_by_osrm, by_osrm),
            "Valhalla": partial(match_by_valhalla, by_valhalla),
        }
        compare(matchers, list(drives(folder, by_osrm, by_valhalla)))
