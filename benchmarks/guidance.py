"""Roadstar's steps beside OSRM's, on random routes where the two take the same path."""

from collections import Counter
from typing import Any

from benchmarks.peers import osrm
from benchmarks.reporting import report
from benchmarks.setting import each_map, graph_of, routable_trips
from roadstar import Router, Step
from roadstar.core.sphere import metres_between

ROUTES = 200
SAME_PLACE_M = 30
TURNS = ("left", "right", "sharp left", "sharp right")


def side_or_exit(kind: str, modifier: str | None, exit_number: int | None) -> str | int | None:
    """What must agree. Slight bends are left out, as they are no left or right turn."""
    if kind in ("roundabout", "rotary", "roundabout turn"):
        return exit_number
    is_turn = kind not in ("depart", "arrive", "exit roundabout", "exit rotary") and modifier in TURNS
    return str(modifier).split()[-1] if is_turn else None


def is_matched(theirs: Any, wanted: str | int, steps: list[Step]) -> bool:
    place = [degrees * 1e7 for degrees in theirs["location"]]
    near = [
        step.maneuver
        for step in steps
        if metres_between(*place, *(degrees * 1e7 for degrees in step.maneuver.location)) < SAME_PLACE_M
    ]
    if isinstance(wanted, int):
        return any(ours.type == "roundabout" and ours.exit == wanted for ours in near)
    return any((ours.modifier or "").endswith(wanted) for ours in near)


def count_matches(router: Router, peer: osrm.Library, trips: list[Any]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for trip in trips:
        leg = router.route(trip, steps=True, annotations=True).legs[0]
        if not (answer := peer.route(trip, steps=True, annotations=["nodes"])):
            continue
        their_leg = answer["routes"][0]["legs"][0]
        if [int(node) for node in their_leg["annotation"]["nodes"]] != leg.annotations.node_ids:
            continue
        their_turns = [step["maneuver"] for step in their_leg["steps"]]
        counts.update(routes=1, our_steps=len(leg.steps), their_steps=len(their_turns))
        for turn in their_turns:
            fields = {key: turn[key] for key in turn}
            if wanted := side_or_exit(fields["type"], fields.get("modifier"), int(fields.get("exit", 0))):
                subject = "exits" if isinstance(wanted, int) else "turns"
                counts.update({subject: 1, f"matched {subject}": is_matched(turn, wanted, leg.steps)})
        if counts["routes"] == ROUTES:
            break
    return counts


if __name__ == "__main__":
    for path, work in each_map(__doc__):
        folder, witness = graph_of(path, work), osrm.Library(osrm.prepare(path, work)[0])
        totals = count_matches(Router.open(folder), witness, routable_trips(folder, 20 * ROUTES))
        for kind in ("turns", "exits"):
            share = 100 * totals[f"matched {kind}"] / totals[kind]
            note = f"of {totals[kind]:,}, on {totals['routes']} routes"
            report(f"% of OSRM's {kind} matched", share, at_least=90, note=note)
        report("steps over OSRM's", totals["our_steps"] / totals["their_steps"], at_most=1.2)
