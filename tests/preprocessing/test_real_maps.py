"""Real extracts, from the folder in ROADSTAR_TEST_MAPS."""

import os
import random
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import osmium
import pytest

from roadstar import NoRouteError, Router
from roadstar.verification.checks import verify
from roadstar_preprocessing import build

pytestmark = pytest.mark.slow

FOLDER = os.environ.get("ROADSTAR_TEST_MAPS")
MAPS = sorted(path.name for path in Path(FOLDER).iterdir() if path.suffix != ".md") if FOLDER else ["none"]


@pytest.mark.parametrize("name", MAPS)
def test_every_map_builds_verifies_and_routes_alike_by_each_search(real_maps, tmp_path, name):
    build(real_maps / name, tmp_path, profile="car,foot", landmarks=4)
    assert len(list(verify(tmp_path))) == 7
    router = Router.open(tmp_path)
    points = router._engine.graph.roads.points.location
    found = 0
    for start in random.Random(0).sample(range(len(points)), 20):
        trip = points[[start, max(0, start - 150)]] / 1e7
        for profile in router.profiles:
            try:
                costs = {
                    router.route(trip, profile=profile, radius_m=None, algorithm=name).cost
                    for name in ("ch", "astar", "dijkstra")
                }
            except NoRouteError:
                continue
            assert len(costs) == 1
            found += 1
    assert found >= 20


class RawRules:
    """The one-ways and restrictions of a file, read with none of Roadstar's code."""

    def __init__(self, path):
        self.node_at, self.ways_along, self.restrictions = defaultdict(list), defaultdict(set), []
        self.restricted_places = []
        locations, way_nodes = {}, {}
        for item in osmium.FileProcessor(path):
            if item.is_node():
                locations[item.id] = item.location.x / 1e7, item.location.y / 1e7
            elif item.is_way() and ("highway" in item.tags or "route" in item.tags):
                way_nodes[item.id] = [node.ref for node in item.nodes]
                self._add_way(item, [locations.get(node) for node in way_nodes[item.id]])
            elif item.is_relation() and "restriction" in item.tags and "motorcar" not in item.tags.get("except", ""):
                roles = {
                    role: [(m.type, m.ref) for m in item.members if m.role == role] for role in ("from", "via", "to")
                }
                if len(roles["from"]) == len(roles["to"]) == 1 and roles["via"]:
                    ways = [ref for kind, ref in (*roles["from"], *roles["via"], *roles["to"]) if kind == "w"]
                    if all(way in way_nodes for way in ways):
                        via_node = locations.get(roles["via"][0][1]) if roles["via"][0][0] == "n" else None
                        self.restrictions.append((item.tags["restriction"], ways, via_node))
                        self.restricted_places.append(
                            [[locations.get(node) for node in way_nodes[way]] for way in (ways[0], ways[-1])]
                        )

    def _add_way(self, way, places):
        implied = way.tags.get("highway") == "motorway" or way.tags.get("junction") in ("roundabout", "circular")
        oneway = way.tags.get("oneway:motor_vehicle") or way.tags.get("oneway") or ("yes" if implied else "no")
        for step in pairwise(places):
            self.ways_along[step] |= {way.id} if oneway != "-1" else set()
            self.ways_along[step[::-1]] |= {way.id} if oneway not in ("yes", "true", "1") else set()

    def violations(self, line):
        steps = [step for step in pairwise(map(tuple, line[1:-1])) if step[0] != step[1]]
        yield from (f"against a one-way at {step}" for step in steps if not self.ways_along[step])
        # A run is a stretch of one way with no U-turn: its way, and where it ends.
        runs = []
        for position, step in enumerate(steps):
            way = min(self.ways_along[step], default=None)
            if runs and runs[-1][0] == way and steps[position - 1] != step[::-1]:
                runs.pop()
            runs.append((way, step[1]))
        ways = [way for way, _ in runs]
        for value, members, via_node in self.restrictions:
            for start in (start for start in range(len(ways) - len(members) + 1) if ways[start] == members[0]):
                if ways[start : start + len(members) - 1] == members[:-1] and via_node in (None, runs[start][1]):
                    takes_it = ways[start + len(members) - 1] == members[-1]
                    if takes_it == value.startswith("no_"):
                        yield f"{value} broken at {runs[start][1]}"


@pytest.mark.parametrize("name", ["heidelberg.osm.pbf", "phoenix-az303.osm.pbf"])
def test_routes_break_no_raw_one_way_or_restriction(real_maps, tmp_path, name):
    rules = RawRules(real_maps / name)
    chance, places = (
        random.Random(0),
        [place for step, ways in rules.ways_along.items() if ways for place in step if place],
    )
    trips = [chance.sample(places, 2) for _ in range(300)]
    # Trips from just before each restriction to just after it are the ones tempted to break it.
    trips += [
        [a, b]
        for before, after in rules.restricted_places
        for a in (before[0], before[-1])
        for b in (after[0], after[-1])
        if a and b
    ]

    def violations(directory):
        router, found = Router.open(directory), []
        for trip in trips:
            try:
                line = router.route(trip, radius_m=None).geometry["coordinates"]
            except NoRouteError:
                continue
            found += rules.violations([None, *line, None] if [tuple(line[0]), tuple(line[-1])] == trip else line)
        return found

    build(real_maps / name, tmp_path / "lawful", landmarks=0)
    assert violations(tmp_path / "lawful") == []

    (tmp_path / "outlaw.toml").write_text('extends = "car"\nturns.restriction_modes = []\noneway.keys = []')
    build(real_maps / name, tmp_path / "outlaw", profile=tmp_path / "outlaw.toml", landmarks=0)
    assert {fault.split("_")[0].split()[0] for fault in violations(tmp_path / "outlaw")} >= {"against", "no"}
