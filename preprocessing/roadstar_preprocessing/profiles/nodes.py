"""What a node's tags mean for one profile: barriers, doors, crossings, signals, toll booths and size limits."""

import re
from typing import NamedTuple

from roadstar_preprocessing.profiles import values
from roadstar_preprocessing.profiles.access import (
    NO_LIMITS,
    SIDES,
    Access,
    Limits,
    Permission,
    matches,
    signed_access,
    stricter,
)
from roadstar_preprocessing.profiles.audit import audit
from roadstar_preprocessing.profiles.conditions import for_own_vehicle
from roadstar_preprocessing.profiles.keys import rule_keys
from roadstar_preprocessing.profiles.limits import with_limits, within_width
from roadstar_preprocessing.profiles.schema import Profile
from roadstar_preprocessing.profiles.tolls import collects_toll
from roadstar_preprocessing.readers.extract import Tags

_LOW_KERBS = ("lowered", "flush", "rolled", "no")
_ZERO = re.compile(r"0([.,]0*)?\s*[a-z]*")  # As a size limit, it would be a mistake.
_SOUNDS = ("audible", "audio")
# The features that are part of the way. On any other, such as a car park or a bus stop, access tags speak of it.
_PASSAGES = {
    "highway": ("elevator", "ford", "toll_gantry", "mini_roundabout", "steps"),
    "railway": ("crossing", "level_crossing", "tram_crossing", "tram_level_crossing", "subway_entrance"),
    "amenity": ("parking_entrance",),
    "public_transport": (),
    "leisure": (),
    "tourism": (),
}


class NodeRule(NamedTuple):
    permission: Permission = Permission.ALLOWED
    wait_s: tuple[float, ...] = (0, 0)  # arriving along the way, and against it
    limits: Limits = NO_LIMITS
    local_limits: Limits = NO_LIMITS
    toll: tuple[bool, ...] = (False, False)  # as `wait_s`
    crossing_permission: Permission = Permission.ALLOWED  # from a path to a path, over the road
    needs_a_time: bool = False  # as of a way
    is_lift: bool = False
    penalty_s: float = 0
    crossing_penalty_s: float = 0  # in its place, from a path to a path


class _Obstacle(NamedTuple):
    permission: Permission = Permission.ALLOWED
    penalty_s: float = 0


def node_rule(profile: Profile, tags: Tags, warnings: set[str]) -> NodeRule:
    audit(profile, tags, warnings)
    tags = for_own_vehicle(profile, tags, rule_keys(profile).others)
    access = _access(profile, tags)
    if "barrier" in tags:
        access = within_width(profile, tags, access)
    access = stricter(*(with_limits(profile, tags, side, access, warnings) for side in SIDES))
    wait_s = profile.turns.signal_s * (tags.get("highway") == "traffic_signals")
    faces = tags.get("traffic_signals:direction") or tags.get("direction")
    is_faced = faces != "backward", faces != "forward"
    toll = collects_toll(profile, tags)
    crossing = _obstacle(profile, tags)
    along = _Obstacle() if _is_road_crossing(tags) else crossing
    return NodeRule(
        permission=min(access.permission, along.permission),
        wait_s=tuple(wait_s * faced for faced in is_faced),
        limits=access.limits,
        local_limits=access.local_limits,
        toll=tuple(toll and faced for faced in is_faced),
        crossing_permission=min(_crossing_permission(profile, tags), crossing.permission),
        is_lift=tags.get("highway") == "elevator" and profile.travel_mode != "driving",
        penalty_s=along.penalty_s,
        crossing_penalty_s=crossing.penalty_s,
    )


def _obstacle(profile: Profile, tags: Tags) -> _Obstacle:
    """What is in the traveller's way whatever the law allows. Kerbs are first told apart by any height they have."""
    rules = profile.obstacles
    if not (_is_road_crossing(tags) or _speaks_of_passage(tags)) or matches(tags, rules.passable):
        return _Obstacle()
    if (height := _kerb_height_m(tags)) is not None:
        tags = {**tags, "kerb": "lowered" if height <= rules.max_kerb_m else "raised"}
    elif tags.get("barrier") == "kerb":
        tags = {"kerb": "yes", **tags}
    penalty_s = sum(table.get(tags.get(key, ""), 0) for key, table in rules.penalties_s.items())
    return _Obstacle(Permission.DENIED if matches(tags, rules.closed) else Permission.ALLOWED, penalty_s)


def _access(profile: Profile, tags: Tags) -> Access:
    if not _speaks_of_passage(tags):
        return Access()
    default = Permission.ALLOWED if _is_passable(profile, tags) else Permission.DENIED
    return signed_access(profile, tags, profile.access.keys, "", default)


def _speaks_of_passage(tags: Tags) -> bool:
    """Whether the node's access tags bind those who go along its ways."""
    barrier = tags.get("barrier", "no")
    if _is_road_crossing(tags):
        return barrier not in ("no", "kerb")
    is_opening = barrier != "no" or "entrance" in tags or "exit" in tags
    return is_opening or all(tags[key] in passages for key, passages in _PASSAGES.items() if key in tags)


def _is_road_crossing(tags: Tags) -> bool:
    return tags.get("highway") == "crossing" or ("crossing" in tags and "railway" not in tags)


def _crossing_permission(profile: Profile, tags: Tags) -> Permission:
    if not _is_road_crossing(tags):
        return Permission.ALLOWED
    own = signed_access(profile, tags, profile.access.keys, "", Permission.ALLOWED).permission
    if not profile.pushing.ways:
        return own
    # Where a bike may not be ridden across, it is pushed.
    return max(own, signed_access(profile, tags, ["foot", "access"], "", Permission.ALLOWED).permission)


def _is_passable(profile: Profile, tags: Tags) -> bool:
    """For a traveller whom no access tag names."""
    if tags.get("locked") == "yes" or _is_shut_door(tags):
        return False
    barrier = tags.get("barrier", "no")
    if barrier == "no" or (barrier == "fence" and tags.get("sensory") in _SOUNDS):
        return True
    if barrier == "kerb" and (is_low := _kerb_is_low(profile, tags)) is not False:
        # Most kerbs of no stated height are a footway's, put on the road's node. Only `kerb = false` heeds them.
        return is_low or profile.barriers.get("kerb", True)
    return profile.barriers.get(barrier, profile.barriers.get("other", True))


def _is_shut_door(tags: Tags) -> bool:
    entrance, exit_ = tags.get("entrance"), tags.get("exit")
    if exit_ == "emergency":
        return entrance != "main"
    return entrance == "emergency" or (entrance == "no" and exit_ != "yes")


def _kerb_is_low(profile: Profile, tags: Tags) -> bool | None:
    kind = tags.get("kerb", "unknown")
    if kind not in ("yes", "unknown"):
        return kind in _LOW_KERBS
    height = _kerb_height_m(tags)
    return None if height is None else height <= profile.obstacles.max_kerb_m


def _kerb_height_m(tags: Tags) -> float | None:
    value = tags.get("kerb:height", tags.get("height", "") if tags.get("barrier") == "kerb" else "")
    return 0 if _ZERO.fullmatch(value) else values.size_m(value)
