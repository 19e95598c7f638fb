"""Roadstar's steps beside OSRM's and Valhalla's, on random car trips. A manoeuvre counts where the routes share it."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from benchmarks.peers import osrm
from benchmarks.peers.valhalla import Valhalla
from benchmarks.reporting import report
from benchmarks.setting import each_map, graph_of, routable_trips
from roadstar import Route, Router, Step
from roadstar.core.sphere import metres_between
from roadstar.core.units import DEGREE

TRIPS = 500
SAME_PLACE_M = 30
SAME_NODE_M = 0.5
SHARED_NODES = 3  # on each side of a manoeuvre
NOT_TURNS = ("depart", "arrive", "merge", "exit roundabout", "exit rotary")
ROUNDABOUTS = ("roundabout", "rotary", "roundabout turn")


class Finding(NamedTuple):
    subject: str
    is_met: bool
    theirs: dict[str, Any]  # OSRM's step


def apart_m(one: Any, others: Any) -> Any:
    return metres_between(*np.multiply(one, DEGREE), *np.multiply(others, DEGREE).T)


def side_of(kind: str, modifier: str | None) -> str | None:
    side = (modifier or "").split(" ")[-1]
    return side if side in ("left", "right") and kind not in NOT_TURNS + ROUNDABOUTS else None


def our_side(step: Step) -> str | None:
    """Both peers take a mini-roundabout for a plain turn."""
    return side_of(step.maneuver.type.replace("roundabout", "turn"), step.maneuver.modifier)


def shared_steps(theirs: list[Any], ours: Route) -> Iterator[Any]:
    """Those that both routes reach and leave by the same nodes."""
    line = ours.coordinates
    for before, step in pairwise(theirs[:-1]):
        nodes = before["geometry"]["coordinates"][-SHARED_NODES:] + step["geometry"]["coordinates"][:SHARED_NODES]
        if all(apart_m(node, line).min() < SAME_NODE_M for node in nodes):
            yield step


def lanes_of(intersection: Any) -> list[tuple[set[str], bool]]:
    return [(set(lane["indications"]), lane["valid"]) for lane in intersection.get("lanes", [])]


def findings(ours: Route, osrm_steps: list[Any], valhalla_steps: list[Any]) -> Iterator[Finding]:
    for step in shared_steps(osrm_steps, ours):
        turn = step["maneuver"]
        place, side = turn["location"], side_of(turn["type"], turn.get("modifier"))
        near = [each for each in ours.legs[0].steps if apart_m(place, each.maneuver.location) < SAME_PLACE_M]
        witnesses = [each["maneuver"] for each in valhalla_steps]
        witnesses = [each for each in witnesses if apart_m(place, each["location"]) < SAME_PLACE_M]
        if side and any(side_of(each["type"], each.get("modifier")) == side for each in witnesses):
            is_met = any(our_side(each) == side for each in near)
            yield Finding("turns", is_met, step)
        if turn["type"] in ROUNDABOUTS and any(each.get("exit") == turn.get("exit", 0) for each in witnesses):
            yield Finding("exits", any(each.maneuver.exit == turn["exit"] for each in near), step)
        if lanes := lanes_of(step["intersections"][0]):
            yield Finding("lanes", lanes in lanes_near(ours, near, place), step)


def lanes_near(ours: Route, near: list[Step], place: Any) -> list[Any]:
    """Those of a step nearby, or else of the very intersection."""
    passed = (each for step in ours.legs[0].steps for each in step.intersections if "lanes" in each)
    here = [each for each in passed if apart_m(place, each["location"]) < SAME_NODE_M]
    return list(map(lanes_of, [step.intersections[0] for step in near] + here))


def only_continues(step: Step) -> bool:
    turn = step.maneuver
    return turn.type == "new name" or (turn.type in ("continue", "turn") and turn.modifier == "straight")


def their_steps(trip: Any, first: osrm.Library, second: Valhalla) -> tuple[list[Any], list[Any]] | None:
    one = first.route(trip, steps=True, geometries="geojson")
    other = second.route(trip, format="osrm", directions_type="instructions")
    if not (one and other):
        return None
    return plain(one["routes"][0]["legs"][0]["steps"]), json.loads(other)["routes"][0]["legs"][0]["steps"]


def plain(value: Any) -> Any:
    """OSRM's binding has containers of its own."""
    if type(value).__name__ == "Object":
        return {key: plain(value[key]) for key in value}
    return list(map(plain, value)) if type(value).__name__ == "Array" else value


def compare(router: Router, peers: tuple[osrm.Library, Valhalla], trips: list[Any]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for trip in trips:
        if not (theirs := their_steps(trip, *peers)):
            continue
        ours = router.route(trip, steps=True)
        steps, valhalla_steps = ours.legs[0].steps, theirs[1]
        counts["steps"] += len(steps)
        counts["steps with exits"] += len(router.route(trip, steps=True, roundabout_exits=True).legs[0].steps)
        counts["continue"] += sum(map(only_continues, steps))
        counts["Valhalla's steps with exits"] += len(valhalla_steps)
        counts["Valhalla's steps"] += sum(not step["maneuver"]["type"].startswith("exit") for step in valhalla_steps)
        for subject, is_met, _ in findings(ours, *theirs):
            counts.update({subject: 1, f"{subject} met": is_met})
    return counts


def report_share(counts: Counter[str], subject: str, wording: str, at_least: float | None) -> None:
    if counts[subject]:
        share = 100 * counts[f"{subject} met"] / counts[subject]
        report(wording, share, at_least=at_least, note=f"of {counts[subject]:,}")
    else:
        print(f"  {wording}: there are none")


if __name__ == "__main__":
    for path, work in each_map(__doc__):
        folder = graph_of(path, work)
        witnesses = osrm.Library(osrm.prepare(path, work)[0]), Valhalla(path, work)
        totals = compare(Router.open(folder), witnesses, routable_trips(folder, TRIPS))
        report("% of steps that only say to continue", 100 * totals["continue"] / totals["steps"], at_most=15)
        for kind in ("steps", "steps with exits"):
            report(f"{kind} over Valhalla's", totals[kind] / totals[f"Valhalla's {kind}"], at_most=1.2)
        report_share(totals, "turns", "% of the turns that both peers give", 95)
        report_share(totals, "exits", "% of the roundabout exits that both peers give", None)
        report_share(totals, "lanes", "% of OSRM's lanes at its manoeuvres", 85)
