"""What a way's tags mean: in general, and for one profile."""

import math
from enum import Enum, auto
from typing import NamedTuple

from roadstar.graph import network
from roadstar.graph.roads import ROAD_CLASSES
from roadstar_preprocessing.profiles import values
from roadstar_preprocessing.profiles.access import NO_LIMITS, SIDES, Access, Limits, Permission, matches, signed_access
from roadstar_preprocessing.profiles.audit import audit
from roadstar_preprocessing.profiles.conditions import for_own_vehicle
from roadstar_preprocessing.profiles.directions import is_roundabout, oneway_value, open_directions
from roadstar_preprocessing.profiles.keys import rule_keys
from roadstar_preprocessing.profiles.kinds import (
    highway_for,
    is_bridge,
    is_deck,
    is_ferry,
    is_for_car_pools,
    is_seasonal,
    is_tunnel,
)
from roadstar_preprocessing.profiles.limits import with_limits, within_width
from roadstar_preprocessing.profiles.pushing import may_push_against, must_push
from roadstar_preprocessing.profiles.schema import Profile, at_grades
from roadstar_preprocessing.profiles.speeds import FAST_ROADS, speed_limit, speed_on
from roadstar_preprocessing.profiles.tolls import is_exempt, is_tolled
from roadstar_preprocessing.readers.extract import Tags, is_square

NOT_A_ROAD = "left out: not a kind of road for this profile"
_MAIN_ROADS = (*FAST_ROADS, "primary", "secondary", "tertiary")
_PATHS = ("footway", "path", "cycleway", "bridleway", "pedestrian", "steps", "platform", "corridor")
_STONY_SURFACES = {"compacted", "fine_gravel", "gravel", "pebblestone", "rock"}
_SOFT_SURFACES = {"ground", "dirt", "earth", "grass", "mud", "sand", "woodchips", "snow", "ice", "salt", "clay"}
_UNPAVED_SURFACES = {"unpaved", *_STONY_SURFACES, *_SOFT_SURFACES}
_FOOT_FERRY_KINDS = ("footway", "path", "cycleway", "pedestrian", "no")


class _Direction(Enum):
    OPEN = auto()
    CONTRAFLOW = auto()
    CLOSED = auto()
    TOO_STEEP = auto()


_TRAVELLED = (_Direction.OPEN, _Direction.CONTRAFLOW)


class WayRule(NamedTuple):
    """How one profile travels along ways with some tags."""

    kmh: tuple[float, ...] = (0, 0)  # forward and backward; 0 is closed
    limit_kmh: tuple[float, ...] = (math.inf, math.inf)  # as `maxspeed` has it
    restricted: tuple[bool, ...] = (False, False)
    preference: tuple[float, ...] = (1, 1)
    uncapped_kmh: tuple[float, ...] = (0, 0)  # what a slope's factor applies to
    ceiling_kmh: tuple[float, ...] = (0, 0)  # even downhill
    has_incline: bool = False  # Its tags say how steep it is, and that has been minded.
    flags: int = 0
    crossing_s: float = 0  # the time for the whole way, where a timetable gives it
    entry_wait_s: float = 0
    limits: tuple[Limits, ...] = (NO_LIMITS, NO_LIMITS)
    local_limits: tuple[Limits, ...] = (NO_LIMITS, NO_LIMITS)  # Trips that start or end there may exceed these.
    toll_exempt: bool = False  # The booths on it are for others.
    is_main_road: bool = False  # of a class that has slip roads
    is_path: bool = False
    is_deck: bool = False  # a platform or a pier
    needs_a_time: tuple[bool, ...] = (False, False)  # It is open at certain times only, so not to a request with none.


def road_class(tags: Tags) -> int:
    if is_ferry(tags):
        return ROAD_CLASSES.index("ferry")
    name = "footway" if is_deck(tags) else tags.get("highway", "").removesuffix("_link")
    return ROAD_CLASSES.index(name if name in ROAD_CLASSES else "other")


def way_rule(profile: Profile, tags: Tags, warnings: set[str]) -> WayRule:
    """`warnings` gains the reason if the way is left out, and anything that was not understood."""
    tags = for_own_vehicle(profile, tags, rule_keys(profile).others)
    highway = highway_for(profile, tags)
    if not (profile.ferries.kmh if is_ferry(tags) else profile.speeds.get(highway)):
        warnings.add(NOT_A_ROAD)
        return WayRule()
    if matches(tags, profile.access.closed):
        warnings.add("left out: an area, under construction, disused or impassable")
        return WayRule()
    audit(profile, tags, warnings)
    rule = _travel(profile, {**tags, "highway": highway}, warnings)
    return rule._replace(is_deck=is_deck(tags))


def _travel(profile: Profile, tags: Tags, warnings: set[str]) -> WayRule:
    ferry = is_ferry(tags)
    sides = [_access(profile, tags, side) for side in SIDES]
    pushed = must_push(profile, tags, sides)
    if pushed:
        sides = [_general_access(profile, tags, side) for side in SIDES]

    best = Permission.RESTRICTED if is_seasonal(profile, tags) else Permission.ALLOWED
    permissions = [min(access.permission, best) for access in sides]
    oneway, grades = oneway_value(profile, tags), _signed_grades(profile, tags)
    directions = _directions(profile, tags, oneway, grades)
    are_pushed = [pushed or direction == _Direction.CONTRAFLOW for direction in directions]
    speeds = [speed_on(profile, tags, *each, warnings) for each in zip(SIDES, are_pushed, strict=True)]
    kmh = tuple(min(speeds[side]) * (bool(permissions[side]) and directions[side] in _TRAVELLED) for side in (0, 1))
    if not any(kmh):
        reason = "too steep" if _Direction.TOO_STEEP in directions else "no access"
        warnings.add("left out: reversible one-way" if oneway == "reversible" else f"left out: {reason}")
        return WayRule()

    preference = _preference(profile, tags)
    preference *= 1 if Permission.ALLOWED in permissions else profile.access.restricted_preference
    by_grade = at_grades(profile.slopes.preference, grades).tolist() if grades else (1, 1)
    by_pushing = [profile.pushing.preference if each else 1 for each in are_pushed]
    crossing_s = values.duration_s(tags["duration"]) if ferry and "duration" in tags else 0
    if crossing_s is None:
        warnings.add("ferry duration not understood, so estimated")
    sides = [with_limits(profile, tags, side, access, warnings) for side, access in zip(SIDES, sides, strict=True)]
    if not ferry:
        sides = [within_width(profile, tags, access) for access in sides]
    contraflow = sum(network.CONTRAFLOW << side for side in (0, 1) if directions[side] == _Direction.CONTRAFLOW)
    return WayRule(
        kmh=kmh,
        limit_kmh=tuple(speed_limit(tags, ["maxspeed"], side) or math.inf for side in SIDES),
        restricted=tuple(given == Permission.RESTRICTED for given in permissions),
        preference=tuple(preference * by_grade[side] * by_pushing[side] for side in (0, 1)),
        uncapped_kmh=tuple(speed.uncapped for speed in speeds),
        ceiling_kmh=tuple(speed.ceiling for speed in speeds),
        has_incline=bool(grades),
        flags=_flags(profile, tags) | network.PUSHED * pushed | contraflow,
        crossing_s=crossing_s or 0,
        entry_wait_s=profile.oneway.alternating_wait_s * (oneway == "alternating"),
        limits=tuple(access.limits for access in sides),
        local_limits=tuple(access.local_limits for access in sides),
        toll_exempt=is_exempt(profile, tags),
        is_main_road=tags["highway"] in _MAIN_ROADS,
        is_path=tags["highway"] in _PATHS,
    )


def _preference(profile: Profile, tags: Tags) -> float:
    return math.prod(
        factors[tags[key]]
        for key, factors in profile.preferences.items()
        if tags.get(key) in factors and not matches(tags, profile.waived_preferences.get(key, {}))
    )


def _directions(profile: Profile, tags: Tags, oneway: str, grades: tuple[float, ...]) -> list[_Direction]:
    """Forward and backward."""
    are_open = open_directions(profile, tags, oneway)
    against = _Direction.CONTRAFLOW if any(are_open) and may_push_against(profile, tags) else _Direction.CLOSED
    directions = [_Direction.OPEN if is_open else against for is_open in are_open]
    for side, grade in enumerate(grades):
        if profile.slopes.forbid(grade):
            directions[side] = _Direction.TOO_STEEP
    return directions


def _signed_grades(profile: Profile, tags: Tags) -> tuple[float, ...]:
    """Forward and backward, if the tags give them and the profile minds them."""
    is_minded = profile.slopes.are_minded and tags["highway"] != "steps"
    percent = values.incline_percent(tags.get("incline", "")) if is_minded else None
    return () if percent is None else (percent, -percent)


def _access(profile: Profile, tags: Tags, side: str) -> Access:
    if is_ferry(tags) and profile.ferries.motor_vehicles:
        # A ferry that lists only walkers or cyclists takes no cars. One that takes cars mostly takes lorries too.
        kind = tags.get("ferry", "yes")
        exclusive = kind in _FOOT_FERRY_KINDS or (kind == "yes" and ("foot" in tags or "bicycle" in tags))
        exclusive &= not signed_access(profile, tags, profile.modes, side, Permission.DENIED).is_signed
    else:
        exclusive = matches(tags, profile.access.needs_permission)
    if exclusive:
        return signed_access(profile, tags, profile.modes, side, Permission.DENIED)
    return _general_access(profile, tags, side)


def _general_access(profile: Profile, tags: Tags, side: str) -> Access:
    """On a way of a kind that the traveller needs no leave for."""
    if is_for_car_pools(profile, tags, side):
        default = Permission.DENIED
    else:
        default = Permission.RESTRICTED if matches(tags, profile.access.local_only) else Permission.ALLOWED
    return signed_access(profile, tags, profile.access.keys, side, default)


def _flags(profile: Profile, tags: Tags) -> int:
    highway = tags.get("highway", "")
    rough_track = highway == "track" and tags.get("tracktype") != "grade1"
    holds = {
        network.TOLL: is_tolled(profile, tags),
        network.MOTORWAY: highway in ("motorway", "motorway_link"),
        network.FERRY: is_ferry(tags),
        network.TUNNEL: is_tunnel(tags),
        network.BRIDGE: is_bridge(tags),
        network.UNPAVED: tags["surface"] in _UNPAVED_SURFACES if "surface" in tags else rough_track,
        network.STEPS: highway == "steps",
        network.SQUARE: is_square(tags),
        network.ROUNDABOUT: is_roundabout(tags),
        network.LINK: highway.endswith("_link"),
    }
    return sum(flag for flag, applies in holds.items() if applies)
