"""A map drawn as text and sent through the real importer.

Four columns, or two rows, are 100 m. Lower-case letters are nodes. Capitals and digits are points to
ask about. The lines between them are only for the reader: `ways` says what is joined.
"""

import textwrap

from roadstar import NoRouteError, Router
from roadstar.storage.manifest import read_manifest
from roadstar_preprocessing import build
from roadstar_preprocessing.demo.sketch import Sketch
from roadstar_preprocessing.readers.extract import is_road

ONEWAY = {"oneway": "yes"}


class DrawnMap:
    def __init__(self, folder, picture, ways, *, nodes=None, restrictions=(), scale=1, origin=(10, 50), **options):
        """`ways` lists node letters, or maps them to tags. A restriction is (value or tags, from, via, to)."""
        ways = ways if isinstance(ways, dict) else {name: {} for name in ways}
        self.sketch = sketch = Sketch(*origin)
        self._metres = {
            letter: (25 * scale * column, -50 * scale * row)
            for row, line in enumerate(textwrap.dedent(picture).strip("\n").splitlines())
            for column, letter in enumerate(line)
            if letter.isalnum()
        }
        letters = sorted(set("".join(ways)))
        self.node_ids = {letter: sketch.node(*self._metres[letter], (nodes or {}).get(letter)) for letter in letters}
        self.way_ids = {
            name: sketch.way(map(self.node_ids.get, name), tags if is_road(tags) else {"highway": "residential"} | tags)
            for name, tags in ways.items()
        }
        for kind, *parts in restrictions:
            members = [
                ("node", self.node_ids[name], role) if len(name) == 1 else ("way", self.way_ids.get(name, 999), role)
                for names, role in zip(parts, ("from", "via", "to"), strict=True)
                for name in names.split()
            ]
            sketch.relation(
                members, {"type": "restriction"} | ({"restriction": kind} if isinstance(kind, str) else kind)
            )

        folder.mkdir()
        self.file, self.directory = folder / "drawn.osm", folder / "graph"
        sketch.save(self.file)
        self.manifest = read_manifest(build(self.file, self.directory, **{"landmarks": 2} | options))
        self.router = Router.open(self.directory)
        self._letters = {self[letter]: letter for letter in letters}

    def __getitem__(self, name):
        return self.sketch.location(*self._metres[name]) if isinstance(name, str) else name

    def at(self, name, east=0, north=0):
        """A point some metres from a drawn one."""
        return self.sketch.location(self._metres[name][0] + east, self._metres[name][1] + north)

    def trip(self, *names, **options):
        return self.router.route([self[name] for name in names], **options)

    def spell(self, route):
        return "".join(self._letters.get(tuple(point), "") for point in route.geometry["coordinates"])

    def route(self, *names, **options):
        """The nodes that the route passes, or None if there is no route."""
        try:
            return self.spell(self.trip(*names, **options))
        except NoRouteError:
            return None

    def dropped(self, words, profile="car"):
        return sum(count for reason, count in self.manifest.profiles[profile].dropped.items() if words in reason)

    def box(self, name, west, south, east, north):
        """A polygon, whose sides are so many metres east and north of a drawn point."""
        corners = (west, south), (east, south), (east, north), (west, north), (west, south)
        return {"type": "Polygon", "coordinates": [[self.at(name, *corner) for corner in corners]]}

    def speeds(self, **kmh):
        """Reports on segments, such as `ab=10`."""
        return [
            {"from_node": self.node_ids[start], "to_node": self.node_ids[end], "kmh": speed}
            for (start, end), speed in kmh.items()
        ]
