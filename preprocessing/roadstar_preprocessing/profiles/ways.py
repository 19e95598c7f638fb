"""What a way's tags mean: in general, and for one profile."""

import math
from typing import NamedTuple

from roadstar.graph import network
from roadstar.graph.roads import ROAD_CLASSES
from roadstar_preprocessing.profiles import values
from roadstar_preprocessing.profiles.access import NO_LIMITS, SIDES, Access, Limits, Permission, matches, signed_access
from roadstar_preprocessing.profiles.audit import audit
from roadstar_preprocessing.profiles.conditions import for_own_vehicle
from roadstar_preprocessing.profiles.directions import is_roundabout, oneway_value, open_directions
from roadstar_preprocessing.profiles.keys import rule_keys
from roadstar_preprocessing.profiles.kinds import highway_for, is_crossing, is_deck, is_for_car_pools, is_seasonal
from roadstar_preprocessing.profiles.limits import with_limits, within_width
from roadstar_preprocessing.profiles.schema import Profile
from roadstar_preprocessing.profiles.tolls import is_exempt, is_tolled
from roadstar_preprocessing.readers.extract import Tags

NOT_A_ROAD = "left out: not a kind of road for this profile"
FAST_ROADS = ("motorway", "trunk")
_MAIN_ROADS = (*FAST_ROADS, "primary", "secondary", "tertiary")
_PATHS = ("footway", "path", "cycleway", "bridleway", "pedestrian", "steps", "platform", "corridor")
_STONY_SURFACES = {"compacted", "fine_gravel", "gravel", "pebblestone", "rock"}
_SOFT_SURFACES = {"ground", "dirt", "earth", "grass", "mud", "sand", "woodchips", "snow", "ice", "salt", "clay"}
UNPAVED_SURFACES = {"unpaved", *_STONY_SURFACES, *_SOFT_SURFACES}
_FOOT_FERRY_KINDS = ("footway", "path", "cycleway", "pedestrian", "no")
_IMPLIED_LIMIT_KEYS = ("maxspeed:type", "source:maxspeed", "zone:maxspeed", "zone:traffic")


class WayRule(NamedTuple):
    """How one profile travels along ways with some tags."""

    kmh: tuple[float, ...] = (0, 0)  # forward and backward; 0 is closed
    limit_kmh: tuple[float, ...] = (math.inf, math.inf)  # as `maxspeed` has it
    restricted: tuple[bool, ...] = (False, False)
    preference: float = 1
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
    if is_crossing(tags):
        return ROAD_CLASSES.index("ferry")
    name = "footway" if is_deck(tags) else tags.get("highway", "").removesuffix("_link")
    return ROAD_CLASSES.index(name if name in ROAD_CLASSES else "other")


def speed_limit(tags: Tags, keys: list[str], side: str) -> float | None:
    """In km/h. The first readable key counts, and failing all of them a limit that the law implies."""
    stated = (tags.get(key + suffix) for key in keys for suffix in (side, ""))
    implied = (value for key in _IMPLIED_LIMIT_KEYS if ":" in (value := tags.get(key, "")))
    return next((limit for value in (*stated, *implied) if value and (limit := values.speed_limit_kmh(value))), None)


def way_rule(profile: Profile, tags: Tags, warnings: set[str]) -> WayRule:
    """`warnings` gains the reason if the way is left out, and anything that was not understood."""
    tags = for_own_vehicle(profile, tags, rule_keys(profile).others)
    highway = highway_for(profile, tags)
    if not (profile.ferries.kmh if is_crossing(tags) else profile.speeds.get(highway)):
        warnings.add(NOT_A_ROAD)
        return WayRule()
    if matches(tags, profile.access.closed):
        warnings.add("left out: an area, under construction, disused or impassable")
        return WayRule()
    audit(profile, tags, warnings)
    rule = _travel(profile, {**tags, "highway": highway}, warnings)
    return rule._replace(is_deck=is_deck(tags))


def _travel(profile: Profile, tags: Tags, warnings: set[str]) -> WayRule:
    ferry = is_crossing(tags)
    sides = [_access(profile, tags, side) for side in SIDES]
    pushed = _must_push(profile, tags, sides)
    if pushed:
        sides = [_general_access(profile, tags, side) for side in SIDES]
    best = Permission.RESTRICTED if is_seasonal(profile, tags) else Permission.ALLOWED
    permissions = [min(access.permission, best) for access in sides]
    oneway = oneway_value(profile, tags)
    directions = open_directions(profile, tags, oneway)
    is_open = [bool(given) and along for given, along in zip(permissions, directions, strict=True)]
    kmh = tuple(_speed(profile, tags, side, pushed, warnings) * used for side, used in zip(SIDES, is_open, strict=True))
    if not any(kmh):
        warnings.add("left out: reversible one-way" if oneway == "reversible" else "left out: no access")
        return WayRule()

    preference = math.prod(factors.get(tags.get(key, ""), 1) for key, factors in profile.preferences.items())
    preference *= profile.pushing.preference if pushed else 1
    preference *= 1 if Permission.ALLOWED in permissions else profile.access.restricted_preference
    crossing_s = values.duration_s(tags["duration"]) if ferry and "duration" in tags else 0
    if crossing_s is None:
        warnings.add("ferry duration not understood, so estimated")
    sides = [with_limits(profile, tags, side, access, warnings) for side, access in zip(SIDES, sides, strict=True)]
    if not ferry:
        sides = [within_width(profile, tags, access) for access in sides]
    return WayRule(
        kmh=kmh,
        limit_kmh=tuple(speed_limit(tags, ["maxspeed"], side) or math.inf for side in SIDES),
        restricted=tuple(given == Permission.RESTRICTED for given in permissions),
        preference=preference,
        flags=_flags(profile, tags) | network.PUSHED * pushed,
        crossing_s=crossing_s or 0,
        entry_wait_s=profile.oneway.alternating_wait_s * (oneway == "alternating"),
        limits=tuple(access.limits for access in sides),
        local_limits=tuple(access.local_limits for access in sides),
        toll_exempt=is_exempt(profile, tags),
        is_main_road=tags["highway"] in _MAIN_ROADS,
        is_path=tags["highway"] in _PATHS,
    )


def _access(profile: Profile, tags: Tags, side: str) -> Access:
    if is_crossing(tags) and profile.ferries.motor_vehicles:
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


def _must_push(profile: Profile, tags: Tags, sides: list[Access]) -> bool:
    told_to_dismount = any(tags.get(mode) == "dismount" for mode in profile.modes) and not is_crossing(tags)
    lacks_leave = all(access.permission == Permission.DENIED and not access.is_signed for access in sides)
    return told_to_dismount or (lacks_leave and matches(tags, profile.pushing.ways))


def _speed(profile: Profile, tags: Tags, side: str, pushed: bool, warnings: set[str]) -> float:
    if is_crossing(tags):
        return profile.ferries.kmh
    rules = profile.speed_limits
    kmh = profile.pushing.kmh if pushed else profile.speeds[tags["highway"]]
    limit = speed_limit(tags, rules.keys, side)
    if limit is None:
        if any(key in tags for key in rules.keys):
            warnings.add("speed limit not understood, so the road's usual speed is used")
    elif not rules.may_raise:
        kmh = min(kmh, limit * rules.share)
    elif limit < math.inf:
        kmh = limit * rules.share
    elif tags["highway"] in FAST_ROADS:
        kmh = max(kmh, rules.unlimited_kmh)
    caps = (table.get(tags.get(key, ""), math.inf) for key, table in profile.speed_caps.items())
    return min(kmh, rules.top_kmh, *caps)


def _flags(profile: Profile, tags: Tags) -> int:
    highway = tags.get("highway", "")
    rough_track = highway == "track" and tags.get("tracktype") != "grade1"
    holds = {
        network.TOLL: is_tolled(profile, tags),
        network.MOTORWAY: highway in ("motorway", "motorway_link"),
        network.FERRY: is_crossing(tags),
        network.TUNNEL: tags.get("tunnel", "no") not in ("no", "building_passage", "culvert"),
        network.BRIDGE: tags.get("bridge", "no") != "no",
        network.UNPAVED: tags["surface"] in UNPAVED_SURFACES if "surface" in tags else rough_track,
        network.STEPS: highway == "steps",
        network.ROUNDABOUT: is_roundabout(tags),
        network.LINK: highway.endswith("_link"),
    }
    return sum(flag for flag, applies in holds.items() if applies)
