"""Seeded random maps with everything that can trip a search: one-ways, bans, barriers, ferries and islands."""

import random
from itertools import pairwise, product

from roadstar.core.sphere import metres_between
from roadstar.core.units import DEGREE
from roadstar.engine import Engine
from roadstar.router import Router
from roadstar_preprocessing import build
from roadstar_preprocessing.demo.sketch import Sketch

_ROAD_TAGS = [
    *[{"highway": "residential"}] * 6,
    {"highway": "primary", "toll": "yes"},
    {"highway": "motorway", "oneway": "no", "maxspeed": "130"},
    {"highway": "tertiary", "tunnel": "yes", "maxheight": "3"},
    {"highway": "secondary", "maxheight": "1.5"},
    {"highway": "service", "access": "destination"},
    {"highway": "unclassified", "surface": "gravel"},
    {"route": "ferry", "motorcar": "yes", "duration": "00:00:02"},
]
_NODE_TAGS = [*[{}] * 25, {"barrier": "bollard"}, {"highway": "traffic_signals"}, {"maxheight": "2.5"}]


class RandomMap:
    road_tags, junction_tags = _ROAD_TAGS, _NODE_TAGS

    def __init__(self, folder, seed, *, plain=False):
        """A `plain` map has only one-ways and bans, so that its shortest routes follow from its geometry."""
        self.seed, self.area_middle = seed, None
        self.random = chance = random.Random(seed)
        self.sketch = sketch = Sketch(*chance.choice([(10, 50), (-70, -33), (179.998, -17)]))
        self.side = side = chance.randint(3, 10)
        self.is_regular = seed % 4 == 0  # Regular grids are full of ties.
        self.places, self.node_tags, grid = {}, {}, {}
        for corner in product(range(side), repeat=2):
            place = tuple(100 * step + (0 if self.is_regular else chance.uniform(-30, 30)) for step in corner)
            tags = {} if plain else chance.choice(self.junction_tags)
            grid[corner] = sketch.node(*place, tags)
            self.node_tags[grid[corner]] = tags
            self.places[grid[corner]] = place

        self.ways, self.way_tags, self.way_nodes, self.open_steps = {}, {}, {}, set()
        density = 0.85 if plain else chance.choice([0.45, 0.7, 0.9, 1])
        for (x, y), (right, up) in product(grid, [(1, 0), (0, 1), (1, 1)]):
            is_wanted = chance.random() < (0.1 if right and up else density) or not self.ways
            if (x + right, y + up) in grid and is_wanted:
                ends = (grid[x, y], grid[x + right, y + up])[:: chance.choice([1, -1])]
                tags = _ROAD_TAGS[0] if plain or not self.ways else chance.choice(self.road_tags)
                is_oneway = chance.random() < 0.25
                nodes = [ends[0], *([] if plain else self._bends(*ends)), ends[1]]
                way = self.ways[frozenset(ends)] = sketch.way(nodes, tags | ({"oneway": "yes"} if is_oneway else {}))
                self.way_tags[way], self.way_nodes[way] = tags, nodes
                self.open_steps |= {ends} if is_oneway else {ends, ends[::-1]}
        self.bans = [ban for _ in range(side * side // 2) for ban in self._restrict()]

        options = self.finish(folder)
        sketch.save(folder / "random.osm")
        self.directory = folder / "graph"
        build(folder / "random.osm", self.directory, landmarks=chance.choice([1, 4, 16]), **options)
        self.engine = Engine.open(self.directory)
        self.router = Router(self.engine)

    def finish(self, folder):
        """Where a subclass adds to the sketch. Gives further options for the build."""
        return {}

    def point(self):
        """On a junction, beside or inside the latest area, or anywhere near the map."""
        if self.area_middle and self.random.random() < 0.3:
            return self.sketch.location(*(step + self.random.uniform(-60, 160) for step in self.area_middle))
        if self.random.random() < 0.3:
            return self.sketch.location(*self.random.choice(list(self.places.values())))
        return self.sketch.location(*(self.random.uniform(-20, 100 * self.side - 80) for _ in "xy"))

    def random_speeds(self):
        """The first way stays open, so that points have somewhere to snap to."""
        choose = self.random.choice
        ways = self.random.sample(sorted(self.ways.values())[1:], len(self.ways) // 3)
        segments = [pair for way, nodes in self.way_nodes.items() for pair in pairwise(nodes) if way > 1]
        segments = self.random.sample(segments + [pair[::-1] for pair in segments], len(segments) // 2)
        by_way = [
            {"way": way, "kmh": choose([0, 3, 20, 60, 400]), "direction": choose(["forward", "backward", "both"])}
            for way in ways
        ]
        return by_way + [{"from_node": a, "to_node": b, "kmh": choose([0, 3, 20, 60, 400])} for a, b in segments]

    def random_avoidance(self):
        chance, ways = self.random, sorted(self.ways.values())[1:]
        area = self._random_area()
        avoid = {
            "classes": chance.sample(["toll", "motorway", "ferry", "tunnel", "unpaved"], chance.choice([0, 0, 1, 3])),
            "ways": chance.sample(ways, len(ways) // 15),
            "areas": [area] * chance.randint(0, 1),
        }
        return {"avoid": avoid, "vehicle": {"height_m": chance.choice([1.2, 1.7, 2.8, 4])}}

    def random_preferences(self):
        """Factors that multiply exactly, and that stay below the ceiling."""
        chance, factors = self.random, [1, 1.5, 2, 3]
        classes = chance.sample(["toll", "motorway", "ferry", "tunnel", "unpaved"], chance.choice([0, 0, 2]))
        ways = chance.choices(sorted(self.ways.values()), k=len(self.ways) // 6)
        discourage = {
            "classes": {name: chance.choice(factors) for name in classes},
            "ways": [{"way": way, "factor": chance.choice(factors)} for way in ways],
            "areas": [{"area": self._random_area(3), "factor": chance.choice(factors)} for _ in range(2)],
        }
        return {"discourage": discourage, "vehicle": {"top_speed_kmh": chance.choice([None, None, 8, 35])}}

    def _random_area(self, size=1):
        chance = self.random
        middle = self.area_middle = [chance.uniform(150, 100 * self.side) for _ in "xy"]
        corners = [
            self.sketch.location(*(step + chance.uniform(140 - 180 * size, 140) for step in middle)) for _ in range(3)
        ]
        return {"type": "Polygon", "coordinates": [self.unwrapped(corners)]}

    def unwrapped(self, points):
        """With longitudes that count on past 180, for the map that straddles it."""
        return [(lon + 360 * (lon < -179), lat) for lon, lat in points]

    def shared_metres(self, a, b):
        first, second = (
            {frozenset(step) for step in pairwise(map(tuple, route.coordinates * DEGREE))} for route in (a, b)
        )
        return sum(metres_between(*min(step), *max(step)) for step in first & second)

    def next_nodes(self, node):
        return sorted(end for start, end in self.open_steps if start == node)

    def _bends(self, start, end):
        """Up to three nodes between two corners."""
        count, spread = self.random.randint(0, 3), 0 if self.is_regular else 8
        (x, y), (to_x, to_y) = self.places[start], self.places[end]
        shares = [number / (count + 1) for number in range(1, count + 1)]
        places = [(x + share * (to_x - x), y + share * (to_y - y)) for share in shares]
        return [self.sketch.node(*(step + self.random.uniform(-spread, spread) for step in place)) for place in places]

    def _restrict(self):
        """Add a restriction along a random walk, and give the sequences of nodes that it forbids."""
        walk = list(self.random.choice(sorted(self.open_steps)))
        for _ in range(self.random.choice([1, 1, 2, 3])):
            if not (options := [node for node in self.next_nodes(walk[-1]) if node not in walk]):
                return []
            walk.append(self.random.choice(options))
        first, *middle, last = [self.ways[frozenset(step)] for step in pairwise(walk)]
        via = [("way", way, "via") for way in middle] or [("node", walk[1], "via")]
        kind = self.random.choice(["no", "no", "only"])
        tags = {"type": "restriction", "restriction": f"{kind}_straight_on"}
        self.sketch.relation([("way", first, "from"), *via, ("way", last, "to")], tags)
        if kind == "no":
            return [tuple(walk)]
        return [
            (*walk[:size], node)
            for size in range(2, len(walk))
            for node in self.next_nodes(walk[size - 1])
            if node != walk[size]
        ]
