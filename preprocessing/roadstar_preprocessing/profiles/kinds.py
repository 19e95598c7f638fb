"""Ways that are not what their `highway` tag says: platforms, climbs, winter roads and car pool roads."""

import re

from roadstar_preprocessing.profiles.schema import Profile
from roadstar_preprocessing.profiles.values import split_list
from roadstar_preprocessing.readers.extract import FERRY_ROUTES, Tags

_WALKABLE_FERRATA = re.compile(r"0[+-]?|no|none")
_FOR_CAR_POOLS = ("designated", "only", "2", "2+", "3", "3+")


def is_ferry(tags: Tags) -> bool:
    """A train that carries cars counts as one."""
    return tags.get("route") in FERRY_ROUTES


def is_deck(tags: Tags) -> bool:
    """Whether it is a platform or a pier that no `highway` tag describes."""
    return "highway" not in tags and not is_ferry(tags) and (_is_platform(tags) or tags.get("man_made") == "pier")


def is_tunnel(tags: Tags) -> bool:
    return tags.get("tunnel", "no") not in ("no", "building_passage", "culvert")


def is_bridge(tags: Tags) -> bool:
    return tags.get("bridge", "no") != "no"


def is_on_ground(tags: Tags) -> bool:
    """Whether its height is that of the terrain."""
    return not (is_tunnel(tags) or is_bridge(tags) or is_ferry(tags) or tags.get("man_made") == "pier")


def highway_for(profile: Profile, tags: Tags) -> str:
    """The value of `highway` whose rules hold for this way."""
    if is_deck(tags) and profile.travel_mode != "driving":
        return "platform" if _is_platform(tags) and "platform" in profile.speeds else "footway"
    is_graded = not _WALKABLE_FERRATA.fullmatch(tags.get("via_ferrata_scale", "no"))
    if (is_graded or tags.get("via_ferrata") == "yes") and "via_ferrata_scale" not in profile.own_rules:
        return "via_ferrata"
    return tags.get("highway", "")


def is_seasonal(profile: Profile, tags: Tags) -> bool:
    """Whether it exists only in winter. A profile that has its own rule for the tag is left to that."""
    return any(
        set(listed).issuperset(split_list(tags[key]) or [""]) and tags[key] not in profile.own_rules.get(key, ())
        for key, listed in profile.access.seasonal.items()
        if key in tags
    )


def is_for_car_pools(profile: Profile, tags: Tags, side: str) -> bool:
    """Whether a driver who is alone finds no lane on this side."""
    if profile.travel_mode != "driving" or "hov" in profile.own_modes:
        return False
    if tags.get("toll") == "yes" and tags.get("toll:hov") == "no":  # Others may pay to use it.
        return False
    for suffix in (side, ""):
        if listed := tags.get("hov:lanes" + suffix):
            lanes = [lane.strip() for lane in listed.split("|")]
            count = tags.get("lanes" + suffix, "")
            lists_all = not count.isdecimal() or len(lanes) >= float(count)
            return lists_all and all(lane in _FOR_CAR_POOLS for lane in lanes)
    return tags.get("hov" + side, tags.get("hov")) in _FOR_CAR_POOLS


def _is_platform(tags: Tags) -> bool:
    return "platform" in (tags.get("railway"), tags.get("public_transport"))
