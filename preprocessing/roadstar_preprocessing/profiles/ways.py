"""What a way's tags mean: in general, and for one profile."""

import math
from typing import NamedTuple

from roadstar.graph import network
from roadstar.graph.roads import ROAD_CLASSES
from roadstar_preprocessing.profiles import values
from roadstar_preprocessing.profiles.access import NO_LIMITS, SIDES, Permission, matches, permission, size_limits
from roadstar_preprocessing.profiles.schema import Profile
from roadstar_preprocessing.readers.extract import CROSSING_ROUTES, Tags

FAST_ROADS = ("motorway", "trunk")
_STONY_SURFACES = {"compacted", "fine_gravel", "gravel", "pebblestone", "rock"}
_SOFT_SURFACES = {"ground", "dirt", "earth", "grass", "mud", "sand", "woodchips", "snow", "ice", "salt", "clay"}
UNPAVED_SURFACES = {"unpaved", *_STONY_SURFACES, *_SOFT_SURFACES}
_FOOT_FERRY_KINDS = ("footway", "path", "cycleway", "pedestrian", "no")
_IMPLIED_LIMIT_KEYS = ("maxspeed:type", "source:maxspeed", "zone:maxspeed", "zone:traffic")


class WayRule(NamedTuple):
    """How one profile travels along ways with some tags."""

    kmh: tuple[float, ...] = (0, 0)  # forward and backward; 0 is closed
    restricted: tuple[bool, ...] = (False, False)
    preference: float = 1
    flags: int = 0
    crossing_s: float = 0  # the time for the whole way, where a timetable gives it
    entry_wait_s: float = 0
    limits: tuple[tuple[float, ...], ...] = (NO_LIMITS, NO_LIMITS)


def is_crossing(tags: Tags) -> bool:
    return tags.get("route") in CROSSING_ROUTES


def road_class(tags: Tags) -> int:
    name = "ferry" if is_crossing(tags) else tags.get("highway", "").removesuffix("_link")
    return ROAD_CLASSES.index(name if name in ROAD_CLASSES else "other")


def speed_limit(tags: Tags, keys: list[str], side: str) -> float | None:
    """In km/h. The first readable key counts, and failing all of them a limit that the law implies."""
    stated = (tags.get(key + suffix) for key in keys for suffix in (side, ""))
    implied = (value for key in _IMPLIED_LIMIT_KEYS if ":" in (value := tags.get(key, "")))
    return next((limit for value in (*stated, *implied) if value and (limit := values.speed_limit_kmh(value))), None)


def way_rule(profile: Profile, tags: Tags, warnings: set[str]) -> WayRule:
    """`warnings` gains the reason if the way is left out, and anything that was not understood."""
    ferry = is_crossing(tags)
    if not (profile.ferries.kmh if ferry else profile.speeds.get(tags.get("highway", ""))):
        warnings.add("left out: not a kind of road for this profile")
        return WayRule()
    if matches(tags, profile.access.closed):
        warnings.add("left out: an area, under construction, disused or impassable")
        return WayRule()
    if any(key.endswith(":conditional") and key.rpartition(":")[0] in profile.tag_keys for key in tags):
        warnings.add("conditional tag, not enforced")

    permissions = [_permission(profile, tags, side, warnings) for side in SIDES]
    pushed = _must_push(profile, tags, permissions)
    if pushed:
        permissions = [_signed_permission(profile, tags, side, warnings) for side in SIDES]
    oneway = next((tags[key] for key in profile.oneway.keys if key in tags), "")
    directions = _directions(profile, tags, oneway)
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
    return WayRule(
        kmh=kmh,
        restricted=tuple(given == Permission.RESTRICTED for given in permissions),
        preference=preference,
        flags=_flags(profile, tags) | network.PUSHED * pushed,
        crossing_s=crossing_s or 0,
        entry_wait_s=profile.oneway.alternating_wait_s * (oneway == "alternating"),
        limits=tuple(size_limits(profile, tags, [side], warnings) for side in SIDES),
    )


def _signed_permission(profile: Profile, tags: Tags, side: str, warnings: set[str]) -> Permission:
    given = permission(profile, tags, profile.access.keys, side, warnings)
    if given is None:
        return Permission.RESTRICTED if matches(tags, profile.access.local_only) else Permission.ALLOWED
    return given


def _permission(profile: Profile, tags: Tags, side: str, warnings: set[str]) -> Permission | None:
    """None where the way is not meant for this traveller, and no tag names them."""
    exclusive = matches(tags, profile.access.needs_permission)
    if is_crossing(tags) and profile.ferries.motor_vehicles:
        # A ferry that lists only walkers or cyclists takes no cars.
        kind = tags.get("ferry", "yes")
        exclusive = kind in _FOOT_FERRY_KINDS or (kind == "yes" and ("foot" in tags or "bicycle" in tags))
    if exclusive and permission(profile, tags, profile.modes, side, warnings) is None:
        return None
    return _signed_permission(profile, tags, side, warnings)


def _must_push(profile: Profile, tags: Tags, permissions: list[Permission | None]) -> bool:
    told_to_dismount = any(tags.get(mode) == "dismount" for mode in profile.modes) and not is_crossing(tags)
    return told_to_dismount or (permissions == [None, None] and matches(tags, profile.pushing.ways))


def _directions(profile: Profile, tags: Tags, oneway: str) -> tuple[bool, bool]:
    rules = profile.oneway
    if oneway == "reversible":
        return False, False
    own_rule = any(key in tags for key in rules.keys if key != "oneway")
    if oneway in ("no", "false", "0", "alternating") or (not own_rule and matches(tags, rules.contraflow)):
        return True, True
    if oneway in ("-1", "reverse"):
        return False, True
    implied = rules.implied and (tags.get("highway") == "motorway" or _is_roundabout(tags))
    return True, not (oneway in ("yes", "true", "1") or implied)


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


def _is_roundabout(tags: Tags) -> bool:
    return tags.get("junction") in ("roundabout", "circular")


def _flags(profile: Profile, tags: Tags) -> int:
    highway = tags.get("highway", "")
    toll_keys = [*(f"toll:{mode}" for mode in profile.turns.restriction_modes), "toll"]
    rough_track = highway == "track" and tags.get("tracktype") != "grade1"
    holds = {
        network.TOLL: next((tags[key] for key in toll_keys if key in tags), "no") != "no",
        network.MOTORWAY: highway in ("motorway", "motorway_link"),
        network.FERRY: is_crossing(tags),
        network.TUNNEL: tags.get("tunnel", "no") not in ("no", "building_passage", "culvert"),
        network.BRIDGE: tags.get("bridge", "no") != "no",
        network.UNPAVED: tags["surface"] in UNPAVED_SURFACES if "surface" in tags else rough_track,
        network.ROUNDABOUT: _is_roundabout(tags),
        network.LINK: highway.endswith("_link"),
    }
    return sum(flag for flag, applies in holds.items() if applies)
