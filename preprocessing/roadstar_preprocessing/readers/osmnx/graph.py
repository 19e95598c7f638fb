"""An OSMnx graph in memory. Each of its streets becomes a way."""

import ast
import itertools
from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.errors import MapError
from roadstar_preprocessing.readers.extract import (
    DIRECTED_SIGN_KEYS,
    OTHER_ROAD_TAGS,
    PLACED_NODE,
    SPEED_ATTRIBUTES,
    Extract,
    OwnSpeeds,
)
from roadstar_preprocessing.readers.extract_builder import ExtractBuilder
from roadstar_preprocessing.readers.osmnx.attributes import Attributes, own_speed, values, whole_number
from roadstar_preprocessing.readers.osmnx.streets import Street, is_all_oneway, streets_as_joined, streets_as_tagged

if TYPE_CHECKING:
    from networkx import Graph

# Shape points have no OSM id here. Theirs count down from below anything that an editor assigns.
_FIRST_INVENTED_ID = -(2**62)


def read_graph(graph: "Graph[Any]", keys: frozenset[str], speeds_from: str | None = None) -> Extract:
    builder = ExtractBuilder(keys)
    builder.notes.append("OSMnx graphs carry no turn restrictions, so routes on this graph may make banned turns.")
    invented_ids = itertools.count(_FIRST_INVENTED_ID, -1)
    node_ids = {node: whole_number(node) or next(invented_ids) for node in graph}
    try:
        locations = {node: (float(data["x"]), float(data["y"])) for node, data in graph.nodes(data=True)}
    except (KeyError, ValueError, TypeError) as error:
        raise MapError("The graph is not one of OSMnx's: each node needs numbers `x` and `y`.") from error
    placed = [(node_ids[node], *location) for node, location in locations.items()]

    streets = list(streets_as_tagged(graph) if is_all_oneway(graph) else streets_as_joined(graph))
    for street in streets:
        inner = [(next(invented_ids), x, y) for x, y in _shape_points(street, locations)]
        placed += inner
        nodes = [node_ids[street.start], *(node_id for node_id, _, _ in inner), node_ids[street.end]]
        way_id = whole_number(next(iter(values(street.forward.get("osmid"))), None))
        builder.add_way(way_id or next(invented_ids), nodes, builder.describe_merged(_street_tags(street)))

    builder.locate_nodes(_in_degrees(np.array(placed, PLACED_NODE), graph.graph.get("crs")))
    node_data = [data for _, data in graph.nodes(data=True)]
    builder.tag_nodes(list(node_ids.values()), lambda row: builder.describe_merged(_tags(node_data[row])))
    own_speeds = _own_speeds(streets, speeds_from, builder)
    return builder.finish()._replace(has_every_tag=False, own_speeds=own_speeds)


def _shape_points(street: Street, locations: Mapping[Hashable, tuple[float, float]]) -> list[list[float]]:
    """Those between its ends, in order."""
    import shapely

    shape = street.forward.get("geometry")
    shape = shapely.from_wkt(shape, on_invalid="ignore") if isinstance(shape, str) else shape
    line = shapely.get_coordinates(shape if shapely.is_geometry(shape) else None)
    if len(line):
        to_start, to_end = (np.hypot(*(line[0] - locations[node])) for node in (street.start, street.end))
        # A loop's ends are alike, but an edge that has no twin is always drawn the way that one may go.
        is_backwards = to_start > to_end or (street.start == street.end and "-1" in street.oneway)
        line = line[::-1] if is_backwards else line
    points: list[list[float]] = line[1:-1].tolist()
    return points


def _street_tags(street: Street) -> dict[str, list[str]]:
    tags = _tags({**street.forward, "oneway": street.oneway})
    if street.direction_varies:  # What holds for one direction of its ways may hold for either of its own.
        tags = {key: listed for key, listed in tags.items() if key not in DIRECTED_SIGN_KEYS and key != "incline"}
        for key in {key.rpartition(":")[0] for key in tags if key.endswith((":forward", ":backward"))}:
            sides = f"{key}:forward", f"{key}:backward"
            either = {value for side in sides for value in tags.get(side) or tags.get(key, [])}
            tags |= dict.fromkeys(sides, sorted(either))
    if not any(value in tags.get(key, []) for key, value in OTHER_ROAD_TAGS):
        tags.setdefault("highway", ["road"])
    return tags


def _tags(attributes: Attributes) -> dict[str, list[str]]:
    return {key: listed for key, value in attributes.items() if key != "geometry" and (listed := values(value))}


def _own_speeds(streets: list[Street], speeds_from: str | None, builder: ExtractBuilder) -> OwnSpeeds | None:
    """None unless they are asked for, and there are some."""

    def table(attribute: str) -> Array:
        return np.array([[own_speed(edge, attribute) for edge in (each.forward, each.backward)] for each in streets])

    if speeds_from is None:
        if present := [name for name in SPEED_ATTRIBUTES if not np.isnan(table(name)).all()]:
            builder.notes.append(
                f"Speeds come from the profiles, and the graph's own {' and '.join(present)} "
                f"{'are' if len(present) > 1 else 'is'} ignored. See `--speeds-from {present[0]}`."
            )
        return None
    speeds = table(speeds_from)
    if np.isnan(speeds).all():
        return None
    lacking = int(np.isnan(speeds).any(axis=1).sum())
    builder.dropped[f"ways with no usable {speeds_from}, so at the profile's speed"] += lacking
    return OwnSpeeds(speeds_from, speeds)


def _in_degrees(nodes: Any, crs: object) -> Any:
    from roadstar.api.geometries import WGS84, in_degrees

    # Early versions of OSMnx saved a dictionary, such as "{'init': 'epsg:4326'}".
    if isinstance(crs, str) and crs.startswith("{"):
        crs = ast.literal_eval(crs)
        crs = crs.get("init", crs) if isinstance(crs, dict) else crs
    try:
        nodes["lon"], nodes["lat"] = in_degrees(np.column_stack([nodes["lon"], nodes["lat"]]), crs or WGS84).T
    except ValueError as error:
        raise MapError(f"The graph's coordinate system, {crs!r}, is unknown.") from error
    if (np.abs(nodes["lat"]) > 90).any():
        raise MapError("The graph's coordinates are not degrees, and its `crs` does not say what they are.")
    return nodes
