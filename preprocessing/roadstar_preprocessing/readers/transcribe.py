"""A script: print a map's roads and restrictions, and its nodes, as OPL (one object a line).

Asking pyosmium for each object from Python takes twenty times as long as letting it print them.
A process of its own also lets it decode while the reader parses.

    transcribe.py FILE FORMAT ways|nodes KEY=VALUE...

The third argument says which come first. A road is a way with a `highway` tag, or with one of those given.
"""

import sys

import osmium
from osmium.filter import InvertFilter, KeyFilter, TagFilter
from osmium.osm import NODE, RELATION, WAY


def transcribe(path: str, file_format: str, first: str, *other_road_tags: str) -> None:
    source = osmium.io.File(path, file_format)
    other_roads = TagFilter(*(tag.partition("=")[::2] for tag in other_road_tags))
    roads_only = InvertFilter(InvertFilter(KeyFilter("highway")), InvertFilter(other_roads))
    roads_only.enable_for(WAY)
    no_areas_or_routes = InvertFilter(TagFilter(("type", "multipolygon"), ("type", "boundary"), ("type", "route")))
    no_areas_or_routes.enable_for(RELATION)
    with osmium.SimpleWriter(osmium.io.File("-", "opl,add_metadata=version,locations_on_ways=true")) as writer:
        for kinds in (NODE, WAY | RELATION) if first == "nodes" else (WAY | RELATION, NODE):
            with osmium.io.Reader(source, kinds) as reader:
                if reader.header().has_multiple_object_versions:
                    sys.exit("history")
                osmium.apply(reader, *(() if kinds == NODE else (roads_only, no_areas_or_routes)), writer)


if __name__ == "__main__":
    try:
        transcribe(*sys.argv[1:])
    except (RuntimeError, ValueError, IndexError, osmium.InvalidLocationError) as error:
        sys.exit(str(error))
