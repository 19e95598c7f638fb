"""Who may pass, and how large they may be. Ways and nodes are tagged alike for both."""

import math
from collections.abc import Container, Iterable, Mapping
from enum import IntEnum
from itertools import product

from roadstar.graph.network import SIZE_NAMES
from roadstar_preprocessing.profiles import values
from roadstar_preprocessing.profiles.schema import Profile
from roadstar_preprocessing.readers.extract import Tags

SIDES = (":forward", ":backward")
NO_LIMITS = (math.inf,) * len(SIZE_NAMES)
# In the order of SIZE_NAMES.
_SIZE_KEYS = (
    (("maxheight", "maxheight:physical"), values.size_m),
    (("maxwidth", "maxwidth:physical"), values.size_m),
    (("maxlength",), values.size_m),
    (("maxweight", "maxweightrating"), values.weight_t),
    (("maxaxleload",), values.weight_t),
    ((), values.weight_t),
)
_NO_STATED_LIMIT = ("default", "below_default", "none", "no", "unsigned", "no_sign", "no_indications", "unknown")


class Permission(IntEnum):
    DENIED = 0
    RESTRICTED = 1  # For trips that start or end there.
    ALLOWED = 2


def matches(tags: Tags, table: Mapping[str, Container[str | None]]) -> bool:
    return any(tags.get(key) in listed for key, listed in table.items())


def permission(profile: Profile, tags: Tags, keys: list[str], side: str, warnings: set[str]) -> Permission | None:
    """What the first of these keys to say anything says. `side` is "", ":forward" or ":backward"."""
    access = profile.access
    meanings = {
        Permission.ALLOWED: access.allowed,
        Permission.RESTRICTED: access.restricted,
        Permission.DENIED: access.denied,
    }
    for key in keys:
        if value := tags.get(key + side) or tags.get(key):
            listed = values.split_list(value)
            for meaning, words in meanings.items():
                if any(word in words for word in listed):
                    return meaning
            warnings.add("access value not understood, so ignored")
    return None


def size_limits(profile: Profile, tags: Tags, sides: Iterable[str], warnings: set[str]) -> tuple[float, ...]:
    """The tightest on any of these sides. A limit for the profile's own mode replaces the general one."""
    if not profile.vehicle.model_fields_set:
        return NO_LIMITS
    modes = [f":{mode}" for mode in profile.turns.restriction_modes]
    limits = []
    for keys, parse in _SIZE_KEYS:
        tightest = math.inf
        for key, side in product(keys, sides):
            value = next((tags[key + suffix] for suffix in (*modes, side, "") if key + suffix in tags), "none")
            if limit := parse(value):
                tightest = min(tightest, limit)
            elif value not in _NO_STATED_LIMIT:
                warnings.add("size or weight limit not understood, so ignored")
        limits.append(tightest)
    return tuple(limits)
