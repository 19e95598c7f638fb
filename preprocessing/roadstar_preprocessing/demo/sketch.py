"""Drawing a map in metres, and saving it as OpenStreetMap XML."""

import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

from roadstar.core.sphere import EARTH_RADIUS_M


class Sketch:
    """Nodes, ways and relations are each numbered from 1, as they are added."""

    def __init__(self, lon: float, lat: float) -> None:
        self._origin = lon, lat
        self._elements: dict[str, list[Element]] = {"node": [], "way": [], "relation": []}

    def location(self, east_m: float, north_m: float) -> tuple[float, float]:
        lon, lat = self._origin
        lon += math.degrees(east_m / EARTH_RADIUS_M) / math.cos(math.radians(lat))
        return round(math.remainder(lon, 360), 7), round(lat + math.degrees(north_m / EARTH_RADIUS_M), 7)

    def node(self, east_m: float, north_m: float, tags: Mapping[str, str] | None = None) -> int:
        lon, lat = self.location(east_m, north_m)
        return self._add("node", {"lon": f"{lon:.7f}", "lat": f"{lat:.7f}"}, [], tags or {})

    def way(self, nodes: Iterable[int], tags: Mapping[str, str]) -> int:
        return self._add("way", {}, [Element("nd", ref=str(node)) for node in nodes], tags)

    def relation(self, members: Iterable[tuple[str, int, str]], tags: Mapping[str, str]) -> int:
        """A member is a type, an id and a role."""
        children = [Element("member", type=kind, ref=str(ref), role=role) for kind, ref, role in members]
        return self._add("relation", {}, children, tags)

    def save(self, path: Path) -> None:
        root = Element("osm", version="0.6", generator="roadstar")
        for elements in self._elements.values():
            root.extend(elements)
        ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)

    def _add(self, kind: str, attributes: dict[str, str], children: list[Element], tags: Mapping[str, str]) -> int:
        number = len(self._elements[kind]) + 1
        element = Element(kind, {"id": str(number), **attributes})
        element.extend(children)
        for key, value in tags.items():
            SubElement(element, "tag", k=key, v=value)
        self._elements[kind].append(element)
        return number
