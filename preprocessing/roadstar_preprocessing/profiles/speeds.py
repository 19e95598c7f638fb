"""How fast a way is travelled."""

import math
from typing import NamedTuple

from roadstar_preprocessing.profiles import values
from roadstar_preprocessing.profiles.kinds import is_ferry
from roadstar_preprocessing.profiles.schema import Profile
from roadstar_preprocessing.readers.extract import Tags

FAST_ROADS = ("motorway", "trunk")
_IMPLIED_LIMIT_KEYS = ("maxspeed:type", "source:maxspeed", "zone:maxspeed", "zone:traffic")


class WaySpeed(NamedTuple):
    """In km/h. On the level, the lower of the two holds."""

    uncapped: float
    ceiling: float  # by the law or the surface


def speed_limit(tags: Tags, keys: list[str], side: str) -> float | None:
    """In km/h. The first readable key counts, and failing all of them a limit that the law implies."""
    stated = (tags.get(key + suffix) for key in keys for suffix in (side, ""))
    implied = (value for key in _IMPLIED_LIMIT_KEYS if ":" in (value := tags.get(key, "")))
    return next((limit for value in (*stated, *implied) if value and (limit := values.speed_limit_kmh(value))), None)


def speed_on(profile: Profile, tags: Tags, side: str, is_pushed: bool, warnings: set[str]) -> WaySpeed:
    if is_ferry(tags):
        return WaySpeed(profile.ferries.kmh, profile.ferries.kmh)
    rules = profile.speed_limits
    kmh = profile.pushing.kmh if is_pushed else profile.speeds[tags["highway"]]
    ceiling = rules.top_kmh
    limit = speed_limit(tags, rules.keys, side)
    if limit is None:
        if any(key in tags for key in rules.keys):
            warnings.add("speed limit not understood, so the road's usual speed is used")
    elif is_pushed or not rules.may_raise:
        ceiling = min(ceiling, limit * rules.share)
    elif limit < math.inf:
        kmh = limit * rules.share
    elif tags["highway"] in FAST_ROADS:
        kmh = max(kmh, rules.unlimited_kmh)
    kmh = min(kmh, rules.top_kmh)
    downhill_kmh = max(kmh, _lowest(profile.slopes.downhill_kmh, tags))
    return WaySpeed(kmh, min(ceiling, _lowest(profile.speed_caps, tags), downhill_kmh))


def _lowest(caps: dict[str, dict[str, float]], tags: Tags) -> float:
    return min((table.get(tags.get(key, ""), math.inf) for key, table in caps.items()), default=math.inf)
