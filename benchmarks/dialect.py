"""The same requests, good and bad, to osrm-routed and to Roadstar: do keys, types and codes agree?"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import requests

from benchmarks.peers import osrm
from benchmarks.reporting import report
from benchmarks.servers import roadstar_command, running
from benchmarks.setting import each_map, graph_of, routable_trips
from roadstar import Router

# Keys that OSRM documents as optional. Roadstar writes the first where the map has them, and never the others.
OPTIONAL_KEYS = {"ref", "destinations", "exits", "rotary_name", "lanes"}
OPTIONAL_KEYS |= {"classes", "pronunciation", "rotary_pronunciation", "data_version"}
TARGETS = """
    route/v1/driving/AB
    route/v1/driving/AB.json?overview=false&skip_waypoints=true
    route/v1/driving/AB?steps=true&geometries=geojson&overview=full&annotations=true
    route/v1/driving/AB?alternatives=2&geometries=polyline6&annotations=nodes,speed
    route/v1/driving/AB?overview=by_legs&snapping=any&exclude=toll
    route/v1/driving/AB;C?steps=true&continue_straight=false&approaches=curb;;unrestricted
    route/v1/driving/AB;C?waypoints=0;2&bearings=;0,180;&radiuses=unlimited;500;&hints=;;
    table/v1/driving/AB;C
    table/v1/driving/AB;C?sources=0&destinations=all&annotations=distance,duration&scale_factor=2
    table/v1/driving/AB?fallback_speed=5&fallback_coordinate=snapped&skip_waypoints=true
    nearest/v1/driving/C?number=3
    nearest/v1/driving/C?skip_waypoints=true
    route/v1/driving
    other/v1/driving/AB
    route/v2/driving/AB
    route/v1/driving/C
    route/v1/driving/abc
    route/v1/driving/0,95;C
    route/v1/driving/AB?foo=1
    route/v1/driving/AB?steps=yes
    route/v1/driving/AB?geometries=wkt
    route/v1/driving/AB?radiuses=1
    route/v1/driving/AB?bearings=400,1;
    route/v1/driving/AB?approaches=curb
    route/v1/driving/AB?approaches=x;
    route/v1/driving/AB?exclude=foo
    route/v1/driving/AB?alternatives=9
    route/v1/driving/AB?waypoints=0
    route/v1/driving/AB?waypoints=0;5
    route/v1/driving/0,0;C?radiuses=10;10
    table/v1/driving/C
    table/v1/driving/AB?sources=5
    table/v1/driving/AB?sources=
    table/v1/driving/AB?annotations=speed
    table/v1/driving/AB?fallback_speed=0
    table/v1/driving/AB?scale_factor=0
    nearest/v1/driving/C?number=0
    nearest/v1/driving/C?number=101
    nearest/v1/driving/0,0?radiuses=10
    trip/v1/driving/AB;C
    trip/v1/driving/AB;C?roundtrip=false&source=first&destination=last&steps=true&annotations=true&geometries=geojson
    trip/v1/driving/AB;C?destination=last&overview=by_legs&approaches=curb;curb;curb&exclude=toll
    trip/v1/driving/AB;C?roundtrip=false&source=first&skip_waypoints=true&overview=false
    trip/v1/driving/C
    trip/v1/driving/AB?source=last
    trip/v1/driving/AB?roundtrip=x
    trip/v1/driving/AB?alternatives=true
    trip/v1/driving/AB?continue_straight=true
    trip/v1/driving/0,0;C?radiuses=10;10
    match/v1/driving/TRACE
    match/v1/driving/TRACE?timestamps=0;10;20;30;40&steps=true&annotations=true&geometries=geojson&overview=full
    match/v1/driving/TRACE?radiuses=10;10;10;10;10&waypoints=0;4&gaps=ignore&tidy=false&overview=by_legs
    match/v1/driving/TRACE?timestamps=0;10;500;510;520&overview=false
    match/v1/driving/TRACE?skip_waypoints=true
    match/v1/driving/0,0;TRACE
    match/v1/driving/0,0;TRACE?waypoints=0;5
    match/v1/driving/TRACE?timestamps=0;10;500;510;520&waypoints=0;4
    match/v1/driving/C
    match/v1/driving/0,0;0,1
    match/v1/driving/0,0;C?radiuses=5;50
    match/v1/driving/TRACE?timestamps=1;2
    match/v1/driving/TRACE?timestamps=5;4;6;7;8
    match/v1/driving/TRACE?timestamps=1.5;2;3;4;5
    match/v1/driving/TRACE?timestamps=;;;;
    match/v1/driving/TRACE?gaps=x
    match/v1/driving/TRACE?radiuses=1
    match/v1/driving/TRACE?waypoints=1;4
    match/v1/driving/TRACE?waypoints=0;9
    match/v1/driving/TRACE?alternatives=true
"""


def outline(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Each place in a document, with the JSON type found there."""
    yield path, "number" if type(value) in (int, float) else type(value).__name__
    if isinstance(value, list):
        for item in value:
            yield from outline(item, f"{path}[]")
    elif isinstance(value, dict):
        for key in value.keys() - (OPTIONAL_KEYS if path or "routes" in value else set()):
            yield from outline(value[key], f"{path}.{key}")


def observe(url: str, targets: list[str]) -> set[tuple[str, Any]]:
    """Over several trips, since some keys appear only on some roads."""
    replies = [requests.get(f"{url}/{target}") for target in targets]
    outcomes = {("outcome", (reply.status_code, reply.json()["code"])) for reply in replies}
    return outcomes | {place for reply in replies for place in outline(reply.json())}


def five_points_on(router: Router, trip: list[tuple[float, float]]) -> str:
    line = router.route(trip).coordinates
    middle = len(line) // 2
    return ";".join(f"{lon},{lat}" for lon, lat in line[middle : middle + 10 : 2].tolist())


if __name__ == "__main__":
    for path, work in each_map(__doc__):
        folder, dataset = graph_of(path, work), osrm.prepare(path, work)[0]
        points = [f"{lon},{lat}" for trip in routable_trips(folder, 15) for lon, lat in trip]
        traces = [five_points_on(Router.open(folder), trip) for trip in routable_trips(folder, 10)]
        samples = list(zip(points[::3], points[1::3], points[2::3], traces, strict=True))
        with running(roadstar_command(folder)) as ours, running(partial(osrm.server_command, dataset)) as theirs:
            differing = 0
            for pattern in TARGETS.split():
                filled = [
                    pattern.replace("TRACE", t).replace("AB", f"{a};{b}").replace("C", c) for a, b, c, t in samples
                ]
                our_facts, their_facts = observe(ours.url, filled), observe(theirs.url, filled)
                if our_facts != their_facts:
                    differing += 1
                    print(f"      {pattern}")
                    print(f"        only Roadstar {our_facts - their_facts}, only OSRM {their_facts - our_facts}")
            report(f"of {len(TARGETS.split())} kinds of request, those that differ", differing, at_most=0)
