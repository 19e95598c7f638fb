"""Graphs made by OSMnx: in memory, saved as GraphML, or fetched for a place name."""

import ast
import itertools
import re
from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any
from xml.etree.ElementTree import ParseError

import numpy as np

from roadstar.core.errors import MapError
from roadstar.core.folders import cache_folder
from roadstar_preprocessing.readers.extract import (
    LABEL_KEYS,
    OTHER_ROAD_TAGS,
    PLACED_NODE,
    ExtractBuilder,
    Tags,
    is_road,
)

if TYPE_CHECKING:
    from networkx import Graph

# Shape points have no OSM id here. Theirs count down from below anything that an editor assigns.
_FIRST_INVENTED_ID = -(2**62)
_ABSENT = ("", "nan", "None")


def read_graphml(path: Path, file: IO[bytes], builder: ExtractBuilder) -> None:
    import networkx

    try:
        # OSMnx's own loader refuses the files of its older versions, and every attribute is text anyway.
        graph = networkx.read_graphml(file, force_multigraph=True)
    except (ParseError, networkx.NetworkXError, ValueError) as error:
        raise MapError(f"{path} is truncated or damaged GraphML ({error}).") from error
    read_graph(graph, builder, raw_tags=False)


def read_place(place: str, builder: ExtractBuilder) -> None:
    import osmnx

    tag_keys = sorted({*builder.keys, *LABEL_KEYS, *dict(OTHER_ROAD_TAGS)})
    wanted = {
        "all_oneway": True,  # One edge a segment, with the oneway tag as it was mapped.
        "useful_tags_way": tag_keys,
        "useful_tags_node": tag_keys,
        "cache_folder": cache_folder() / "places",
    }
    earlier = {name: getattr(osmnx.settings, name) for name in wanted}
    vars(osmnx.settings).update(wanted)
    filters = ['["highway"]', *(f'["{key}"="{value}"]' for key, value in OTHER_ROAD_TAGS)]
    try:
        graph = osmnx.graph_from_place(place, custom_filter=filters, simplify=False, retain_all=True)
    except (OSError, ValueError, TypeError) as error:
        raise MapError(f"The place {place!r} could not be fetched: {error}") from error
    finally:
        vars(osmnx.settings).update(earlier)
    read_graph(graph, builder, raw_tags=True)


def read_graph(graph: "Graph[Any]", builder: ExtractBuilder, *, raw_tags: bool = False) -> None:
    """Make each edge a way. With `raw_tags`, `oneway` is the OSM tag and no edge has a twin."""
    import shapely

    builder.notes.append("OSMnx graphs carry no turn restrictions, so routes on this graph may make banned turns.")
    invented_ids = itertools.count(_FIRST_INVENTED_ID, -1)
    node_ids = {node: _whole_number(node) or next(invented_ids) for node in graph}
    try:
        locations = {node: (float(data["x"]), float(data["y"])) for node, data in graph.nodes(data=True)}
    except (KeyError, ValueError) as error:
        raise MapError("The graph is not one of OSMnx's: each node needs numbers `x` and `y`.") from error
    placed = [(node_ids[node], *location) for node, location in locations.items()]

    for start, end, data, direction in _streets(graph, raw_tags):
        shape = data.get("geometry")
        shape = shapely.from_wkt(shape, on_invalid="ignore") if isinstance(shape, str) else shape
        line = shapely.get_coordinates(shape)
        if len(line) and np.hypot(*(line[0] - locations[start])) > np.hypot(*(line[0] - locations[end])):
            line = line[::-1]
        inner = [(next(invented_ids), x, y) for x, y in line[1:-1].tolist()]
        placed += inner
        nodes = [node_ids[start], *(node_id for node_id, _, _ in inner), node_ids[end]]
        if str(data.get("reversed")) == "True":
            nodes.reverse()
            direction = {"oneway": "-1"} if direction.get("oneway") == "yes" else direction
        tags = {**_tags(data), **direction}
        if not is_road(tags):
            tags["highway"] = "road"
        builder.add_way(_whole_number(tags.get("osmid")) or next(invented_ids), nodes, builder.describe(tags))

    builder.locate_nodes(_in_degrees(np.array(placed, PLACED_NODE), graph.graph.get("crs")))
    node_data = [data for _, data in graph.nodes(data=True)]
    builder.tag_nodes(list(node_ids.values()), lambda row: builder.describe(_tags(node_data[row])))


def _streets(graph: "Graph[Any]", raw_tags: bool) -> Iterator[tuple[Hashable, Hashable, Mapping[str, Any], Tags]]:
    """Each street once, with the `oneway` tag that its edges add up to."""
    edges = list(graph.edges(data=True))
    if raw_tags:
        for start, end, data in edges:  # OSMnx has turned these ways round, and left their tags as they were.
            yield *((end, start) if data.get("oneway") in ("-1", "reverse", "T") else (start, end)), data, {}
        return
    if not graph.is_directed():
        for start, end, data in edges:
            forward = str(data.get("from", start)) == str(start)
            oneway = "yes" if str(data.get("oneway")) == "True" else "no"
            yield *((start, end) if forward else (end, start)), data, {"oneway": oneway}
        return
    unpaired: dict[Hashable, list[tuple[Hashable, Hashable, Mapping[str, Any]]]] = {}
    for start, end, data in edges:
        street = tuple(_values(data.get("osmid"))), round(float(data.get("length", 0)), 1)
        if str(data.get("oneway")) != "True" and unpaired.get((end, start, street)):
            yield *unpaired[end, start, street].pop(), {"oneway": "no"}
        else:
            unpaired.setdefault((start, end, street), []).append((start, end, data))
    yield from ((*edge, {"oneway": "yes"}) for edges in unpaired.values() for edge in edges)


def _tags(data: Mapping[str, Any]) -> dict[str, str]:
    """Where OSMnx merged several ways, keep every speed limit (the lowest counts) and one of anything else."""
    lists = {key: _values(value) for key, value in data.items() if key != "geometry"}
    return {key: ";".join(values) if key == "maxspeed" else values[0] for key, values in lists.items() if values}


def _values(value: object) -> list[str]:
    if isinstance(value, str) and value.startswith("["):
        with suppress(ValueError, SyntaxError):
            value = ast.literal_eval(value)
    return sorted(text for text in map(str, value if isinstance(value, list) else [value]) if text not in _ABSENT)


def _whole_number(value: object) -> int | None:
    return int(str(value)) if re.fullmatch(r"-?\d{1,18}", str(value)) else None


def _in_degrees(nodes: Any, crs: object) -> Any:
    import pyproj

    # Early versions of OSMnx saved a dictionary, such as "{'init': 'epsg:4326'}".
    if isinstance(crs, str) and crs.startswith("{"):
        crs = ast.literal_eval(crs)
        crs = crs.get("init", crs) if isinstance(crs, dict) else crs
    try:
        to_degrees = pyproj.Transformer.from_crs(crs or "EPSG:4326", "EPSG:4326", always_xy=True)
    except pyproj.exceptions.ProjError as error:
        raise MapError(f"The graph's coordinate system, {crs!r}, is unknown.") from error
    nodes["lon"], nodes["lat"] = to_degrees.transform(nodes["lon"], nodes["lat"])
    if (np.abs(nodes["lat"]) > 90).any():
        raise MapError("The graph's coordinates are not degrees, and its `crs` does not say what they are.")
    return nodes
