"""The roads of a map as flat arrays, whatever format they came in."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from roadstar.core.arrays import Array, record_type

Tags: TypeAlias = Mapping[str, str]
Tag: TypeAlias = tuple[str, str]
Description: TypeAlias = tuple[int, ...]  # The positions of a tag set, of a sign set, and of the labels.

LABEL_KEYS = ("name", "ref")
_SIGN_KEYS_BY_DIRECTION = """
    destination destination:ref destination:ref:to destination:street junction:ref
    turn:lanes destination:lanes destination:ref:lanes
    access:lanes vehicle:lanes motor_vehicle:lanes motorcar:lanes bus:lanes psv:lanes bicycle:lanes hov:lanes
"""
DIRECTED_SIGN_KEYS = {key + side for key in _SIGN_KEYS_BY_DIRECTION.split() for side in (":forward", ":backward")}
# Only directions need these. In the tag sets, their many values would make each profile judge far more of those.
SIGN_KEYS = frozenset(
    [*_SIGN_KEYS_BY_DIRECTION.split(), *DIRECTED_SIGN_KEYS, "junction:name", "footway", "cycleway", "path", "incline"]
)
# The few nodes that have signs keep them in their tag sets.
SIGNED_NODES = ("motorway_junction", "mini_roundabout")
NODE_SIGN_KEYS = frozenset(
    ["name", "destination", *(key + side for key in ("ref", "exit_to") for side in ("", ":left", ":right"))]
)
FERRY_ROUTES = ("ferry", "shuttle_train")
# Every reader passes the ways that have a `highway` tag, or one of these. Profiles decide which to use.
OTHER_ROAD_TAGS: tuple[Tag, ...] = (
    *(("route", route) for route in FERRY_ROUTES),
    ("railway", "platform"),
    ("public_transport", "platform"),
    ("man_made", "pier"),
)
SQUARE_HIGHWAYS = ("pedestrian", "footway", "path", "living_street")
SQUARE_KEYS = frozenset(["area", "type"])  # A reader keeps multipolygons only for a build that asks for both.

SPEED_ATTRIBUTES = ("travel_time", "speed_kph")  # As OSMnx names them.
PLACED_NODE = record_type(id=np.int64, lon=np.float64, lat=np.float64)
NOWHERE = np.iinfo(np.int32).max  # The coordinate of a node that the map does not hold.
NOT_IN_DEGREES = "nodes whose coordinates are not a longitude and a latitude"


class Member(NamedTuple):
    kind: str  # "n", "w" or "r"
    id: int
    role: str


class Relation(NamedTuple):
    tags: Tags
    members: Sequence[Member]


class Multipolygon(NamedTuple):
    """A square. Its ways are in the extract, whether or not they are roads."""

    description: Description
    members: Sequence[Member]


class OwnSpeeds(NamedTuple):
    """What the edges of an OSMnx graph say of their own speed."""

    attribute: str  # one of SPEED_ATTRIBUTES
    values: Array  # [way, forward or backward]; NaN where the graph has none


class Extract(NamedTuple):
    """Ways refer to nodes by position. Equal tags and labels are held once."""

    way_id: Array
    way_first_node: Array
    way_nodes: Array
    way_tags: Array  # a position in `tag_sets`
    way_signs: Array  # a position in `sign_sets`
    way_labels: Array  # [way, LABEL_KEYS]: positions in `labels`
    node_id: Array
    node_location: Array
    node_tags: Array  # a position in `tag_sets`; 0 is no tags
    tag_sets: list[Tags]
    sign_sets: list[Tags]
    labels: list[str]
    restrictions: list[Relation]
    dropped: Counter[str]
    notes: list[str]
    merged_tag_sets: dict[int, list[Tags]]  # see `variants`
    has_every_tag: bool = True  # A saved graph has only those that its maker kept.
    own_speeds: OwnSpeeds | None = None
    multipolygons: Sequence[Multipolygon] = ()

    def variants(self, tag_set: int) -> list[Tags]:
        """The tags that may hold on some part of a way. There are several where OSMnx has merged ways into one."""
        return self.merged_tag_sets.get(tag_set) or [self.tag_sets[tag_set]]


def is_road(tags: Tags) -> bool:
    return "highway" in tags or any(tags.get(key) == value for key, value in OTHER_ROAD_TAGS)


def is_restriction(tags: Tags) -> bool:
    return tags.get("type", "").partition(":")[0] == "restriction"


def is_square(tags: Tags) -> bool:
    return tags.get("area") == "yes" and tags.get("highway") in SQUARE_HIGHWAYS


def is_multipolygon_square(tags: Tags) -> bool:
    return tags.get("type") == "multipolygon" and tags.get("highway") in SQUARE_HIGHWAYS
