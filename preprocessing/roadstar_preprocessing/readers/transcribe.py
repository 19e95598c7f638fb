"""A script: print a map's roads, squares and restrictions, and its nodes, as OPL (one object a line).

Asking pyosmium for each object from Python takes twenty times as long as letting it print them.
A process of its own also lets it decode while the reader parses.

    transcribe.py FILE FORMAT ways|nodes HIGHWAY,... KEY=VALUE...

The third argument says which come first, and the fourth which multipolygons to print with their ways.
A road is a way with a `highway` tag, or with one of those given.
"""

import sys
from typing import Any

import osmium
from osmium.filter import IdFilter, InvertFilter, KeyFilter, TagFilter
from osmium.osm import NODE, RELATION, WAY, Way


class NegativeIdFilter:
    """`IdFilter` takes none, and an editor gives them to all that is new."""

    def __init__(self, ids: set[int]) -> None:
        self._ids = ids

    def way(self, way: Way) -> bool:
        return way.id not in self._ids


def transcribe(path: str, file_format: str, first: str, square_highways: str, *other_road_tags: str) -> None:
    source = osmium.io.File(path, file_format)
    squares = [TagFilter(("highway", kind)) for kind in square_highways.split(",") if kind]
    rings = _ways_of_multipolygons(source, any_of(*squares)) if squares else set()
    other_roads = TagFilter(*(tag.partition("=")[::2] for tag in other_road_tags))
    ways = any_of(KeyFilter("highway"), other_roads, *([IdFilter(way for way in rings if way > 0)] if rings else []))
    ways.enable_for(WAY)
    no_areas_or_routes = InvertFilter(TagFilter(("type", "multipolygon"), ("type", "boundary"), ("type", "route")))
    relations = any_of(no_areas_or_routes, *squares)
    relations.enable_for(RELATION)

    passes: list[tuple[Any, list[Any]]] = [(WAY | RELATION, [ways, relations])]
    if new_rings := {way for way in rings if way < 0}:
        passes.append((WAY, [NegativeIdFilter(new_rings)]))
    passes.insert(0 if first == "nodes" else len(passes), (NODE, []))
    with osmium.SimpleWriter(osmium.io.File("-", "opl,add_metadata=version,locations_on_ways=true")) as writer:
        for kinds, filters in passes:
            with osmium.io.Reader(source, kinds) as reader:
                if reader.header().has_multiple_object_versions:
                    sys.exit("history")
                osmium.apply(reader, *filters, writer)


def any_of(*filters: osmium.BaseFilter) -> osmium.BaseFilter:
    return InvertFilter(*map(InvertFilter, filters))


def _ways_of_multipolygons(source: osmium.io.File, chosen: osmium.BaseFilter) -> set[int]:
    relations: Any = osmium.FileProcessor(source, RELATION).with_filter(TagFilter(("type", "multipolygon")))
    return {member.ref for each in relations.with_filter(chosen) for member in each.members if member.type == "w"}


if __name__ == "__main__":
    try:
        transcribe(*sys.argv[1:])
    except (RuntimeError, ValueError, IndexError, osmium.InvalidLocationError) as error:
        sys.exit(str(error))
