"""What a way's or a node's tags mean for directions: destinations, exits, lanes, stairs, lifts and crossings."""

import re
from typing import NamedTuple

from roadstar.graph import signs
from roadstar_preprocessing.profiles.directions import is_against_its_way, is_two_way
from roadstar_preprocessing.profiles.values import split_list
from roadstar_preprocessing.readers.extract import Tags

_ARROWS = {
    "sharp_left": signs.SHARP_LEFT,
    "left": signs.LEFT,
    "slight_left": signs.SLIGHT_LEFT,
    "through": signs.THROUGH,
    "slight_right": signs.SLIGHT_RIGHT,
    "right": signs.RIGHT,
    "sharp_right": signs.SHARP_RIGHT,
    "reverse": signs.REVERSE,
    "merge_to_left": signs.MERGE_TO_LEFT,
    "merge_to_right": signs.MERGE_TO_RIGHT,
}
_ACCESS_KEYS = ("motorcar", "motor_vehicle", "vehicle", "access")  # The first that has a value decides.
_OWNER_KEYS = ("bus", "psv", "bicycle", "hov")
_NOT_FOR_CARS = ("no", "psv", "bus")
_PATHS = ("footway", "cycleway", "path")  # Each is a value of `highway`, and a key for its kind.
_NODE_FEATURES = {"elevator": signs.LIFT, "mini_roundabout": signs.MINI_ROUNDABOUT}
_INCLINE = re.compile(r"(up|\+?[\d.]*[1-9])|down|-[\d.]*[1-9]")


class Lane(NamedTuple):
    arrows: int
    destination: str
    destination_ref: str


class Signpost(NamedTuple):
    """Lists have semicolons between their items."""

    destination: str = ""
    destination_ref: str = ""
    exit_number: str = ""
    junction_name: str = ""
    lanes: tuple[Lane, ...] = ()
    feature: int = signs.NO_FEATURE


def way_signposts(tags: Tags) -> tuple[Signpost, Signpost]:
    """Forward and backward."""
    return _way_signpost(tags, "forward"), _way_signpost(tags, "backward")


def node_signposts(tags: Tags) -> tuple[Signpost, Signpost]:
    """For those who leave to the left, and to the right."""
    return _node_signpost(tags, "left"), _node_signpost(tags, "right")


def _way_signpost(tags: Tags, direction: str) -> Signpost:
    own = _in_direction(tags, direction)
    places = own.get("destination") or own.get("destination:street", "")
    return Signpost(
        destination=_tidy(f"{own.get('destination:ref:to', '')};{places}"),  # Such a road is reached only later.
        destination_ref=_tidy(own.get("destination:ref", "")),
        exit_number=_tidy(own.get("junction:ref", "")),
        junction_name=tags.get("junction:name", ""),
        lanes=_lanes(own, has_plain_keys=not is_two_way(tags) or f"turn:lanes:{direction}" in tags),
        feature=_way_feature(tags, is_forward=direction == "forward"),
    )


def _node_signpost(tags: Tags, side: str) -> Signpost:
    highway = tags.get("highway", "")
    if highway != "motorway_junction":
        feature = _NODE_FEATURES.get(highway, signs.NO_FEATURE)
        return Signpost(junction_name=tags.get("name", "") if feature else "", feature=feature)
    return Signpost(
        destination=_tidy(tags.get(f"exit_to:{side}") or tags.get("exit_to") or tags.get("destination", "")),
        exit_number=_tidy(tags.get(f"ref:{side}") or tags.get("ref", "")),
        junction_name=tags.get("name", ""),
    )


def _in_direction(tags: Tags, direction: str) -> Tags:
    """Those that hold in it, without their suffix. One that names no direction holds the way that traffic flows."""
    suffix = f":{direction}"
    has_plain_keys = is_against_its_way(tags) == (direction == "backward")
    directed = {key.removesuffix(suffix): value for key, value in tags.items() if key.endswith(suffix)}
    return {**tags, **directed} if has_plain_keys else directed


def _tidy(text: str) -> str:
    items = dict.fromkeys(map(str.strip, text.split(";")))
    return ";".join(item for item in items if item not in ("", "none"))


def _lanes(tags: Tags, *, has_plain_keys: bool) -> tuple[Lane, ...]:
    """On a two-way road, plain `turn:lanes` does not say whose lanes they are."""
    markings = tags.get("turn:lanes", "").split("|")
    arrows = [_arrows(marking) for marking in markings]
    if not (has_plain_keys and any(arrows)) or len(arrows) > signs.MAX_LANES:
        return ()
    if arrows[0] & signs.RIGHT and arrows[-1] & signs.LEFT and len(arrows) > 1:  # They were listed from the wrong side.
        return ()

    def each_lane(key: str) -> list[str]:
        values = [value.strip() for value in tags.get(f"{key}:lanes", "").split("|")]
        return values if len(values) == len(arrows) else [""] * len(arrows)

    access = zip(*map(each_lane, _ACCESS_KEYS), strict=True)
    owners = zip(*map(each_lane, _OWNER_KEYS), strict=True)
    columns = arrows, map(_is_reserved, access, owners), each_lane("destination"), each_lane("destination:ref")
    return tuple(
        Lane(painted | signs.RESERVED * is_reserved, _tidy(destination), _tidy(ref))
        for painted, is_reserved, destination, ref in zip(*columns, strict=True)
    )


def _arrows(marking: str) -> int:
    words = marking.lower().replace("-", "_").replace(",", ";")
    return sum({_ARROWS.get(word, 0) for word in split_list(words)})


def _is_reserved(access: tuple[str, ...], owners: tuple[str, ...]) -> bool:
    stated = next(filter(None, access), "")
    return stated in _NOT_FOR_CARS if stated else "designated" in owners


def _way_feature(tags: Tags, *, is_forward: bool) -> int:
    highway = tags.get("highway")
    if highway == "elevator":
        return signs.LIFT
    if highway != "steps":
        crosses_a_road = highway in _PATHS and any(tags.get(key) == "crossing" for key in _PATHS)
        return signs.CROSSING if crosses_a_road else signs.NO_FEATURE
    if tags.get("conveying", "no") != "no":
        return signs.ESCALATOR
    if not (incline := _INCLINE.match(tags.get("incline", ""))) or "/" in tags["incline"]:
        return signs.STAIRS
    return signs.STAIRS_UP if bool(incline[1]) == is_forward else signs.STAIRS_DOWN
