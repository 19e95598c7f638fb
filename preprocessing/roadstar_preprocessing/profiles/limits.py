"""How large a vehicle may be, and whether it may carry hazardous goods. Ways and nodes are tagged alike."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from roadstar_preprocessing.profiles import values
from roadstar_preprocessing.profiles.access import (
    NO_LIMITS,
    Access,
    Permission,
    limits_of,
    signed_access,
    stricter,
    tightest,
)
from roadstar_preprocessing.profiles.conditions import Condition, read_condition, values_by_condition
from roadstar_preprocessing.profiles.schema import Profile
from roadstar_preprocessing.readers.extract import Tags

SIZE_KEYS: dict[str, tuple[str, Callable[[str], float | None]]] = {
    "maxheight": ("height_m", values.size_m),
    "maxheight:physical": ("height_m", values.size_m),
    "maxwidth": ("width_m", values.size_m),
    "maxwidth:physical": ("width_m", values.size_m),
    "maxlength": ("length_m", values.size_m),
    "maxweight": ("weight_t", values.weight_t),
    "maxweightrating": ("weight_t", values.weight_t),
    "maxgcweight": ("weight_t", values.weight_t),
    "maxgcweightrating": ("weight_t", values.weight_t),
    "maxaxleload": ("axle_load_t", values.weight_t),
    "maxbogieweight": ("axle_load_t", values.weight_t),  # No axle of a group may bear more than all of it.
}
PURPOSE_SUFFIXES = ("destination", "delivery")  # As in `maxweight:destination=none`.
# A request does not say which goods it carries, so a ban on any kind counts.
HAZMAT_KEYS = ("hazmat", *(f"hazmat:{kind}" for kind in ("water", "explosive", "A", "B", "C", "D", "E")))
TUNNEL_CATEGORY_KEYS = ("hazmat:adr_tunnel_cat", "hazmat:tunnel_cat")
WIDTH_KEYS = ("width:carriageway", "width", "est_width")

_STEMS = {key: key.partition(":")[0] for key in SIZE_KEYS}
_RESTRICTIVE_TUNNEL_CATEGORIES = ("B", "C", "D", "E")
_NO_STATED_LIMIT = ("default", "below_default", "none", "no", "unsigned", "no_sign", "no_indications", "unknown")
_NEVER_NARROW = ("motorway", "trunk", "primary")
_MIN_CREDIBLE_WIDTH_M = {"driving": 1, "cycling": 0.2, "walking": 0.2}


class _Sign(NamedTuple):
    size: str
    through: float
    local: float  # for trips that start or end there; 0 where they have no exception


def with_limits(profile: Profile, tags: Tags, side: str, access: Access, warnings: set[str]) -> Access:
    """`access`, under the limits that the tags put on one side as well."""
    if not profile.vehicle.model_fields_set:
        return access._replace(limits=NO_LIMITS, local_limits=NO_LIMITS)
    stems = {key.partition(":")[0] for key in tags if key.startswith(("max", "hazmat"))}
    signs = {key: _read_sign(profile, tags, key, side, warnings) for key, stem in _STEMS.items() if stem in stems}
    for key, sign in signs.items():
        local = sign.local if key.endswith(":physical") else sign.local or _shared_exception(sign, signs.values())
        access = stricter(access, Access(limits=limits_of({sign.size: max(sign.through, local)})))
        if local > sign.through:
            access = stricter(access, Access(local_limits=limits_of({sign.size: sign.through})))
    return stricter(access, _hazmat_limit(profile, tags, side)) if "hazmat" in stems else access


def within_width(profile: Profile, tags: Tags, access: Access) -> Access:
    """A mapped width is no law, and is often wrong. So it keeps through traffic off, but cuts no address off."""
    width = next((width for key in WIDTH_KEYS if key in tags and (width := values.size_m(tags[key]))), None)
    if width is None or not profile.vehicle.model_fields_set or not _is_credible(profile, tags, width):
        return access
    return stricter(access, Access(local_limits=limits_of({"width_m": width})))


def read_limit(key: str, value: str) -> float | None:
    """The value of one of SIZE_KEYS. It is infinite where it says that there is no limit."""
    _, parse = SIZE_KEYS[key]
    return math.inf if value in _NO_STATED_LIMIT else parse(value)


def _read_sign(profile: Profile, tags: Tags, key: str, side: str, warnings: set[str]) -> _Sign:
    through, local = math.inf, 0.0
    for value, condition in _limit_values(profile, tags, key, side):
        limit = read_limit(key, value)
        if limit is None:
            warnings.add("size or weight limit not understood, so ignored")
        elif condition.fits_own_vehicle(profile):
            through, local = (through, limit) if condition.is_local else (limit, local)
    size, _ = SIZE_KEYS[key]
    return _Sign(size, through, local)


def _shared_exception(sign: _Sign, others: Iterable[_Sign]) -> float:
    """Mappers put one sign under two keys, such as `maxweight` and `maxweightrating`, and its exception under one."""
    return max(other.local for other in others if other.size == sign.size and other.through in (sign.through, math.inf))


def _limit_values(profile: Profile, tags: Tags, key: str, side: str) -> Iterator[tuple[str, Condition]]:
    """From the general to the specific: a limit for the profile's own mode replaces the one for all."""
    for mode_key in (key, *(f"{key}:{mode}" for mode in reversed(profile.turns.restriction_modes))):
        yield from values_by_condition(profile, tags, mode_key)
        yield from values_by_condition(profile, tags, mode_key + side)
        for purpose in PURPOSE_SUFFIXES:
            if value := tags.get(f"{mode_key}:{purpose}"):
                yield from ((value, condition) for condition in read_condition(profile, purpose) or ())


def _hazmat_limit(profile: Profile, tags: Tags, side: str) -> Access:
    given = min(_hazmat_permission(profile, tags, key, side) for key in HAZMAT_KEYS)
    in_tunnel = any(tags.get(key, "").upper() in _RESTRICTIVE_TUNNEL_CATEGORIES for key in TUNNEL_CATEGORY_KEYS)
    ban = limits_of({"hazmat": 0})
    if in_tunnel or given == Permission.DENIED:
        return Access(limits=ban)
    return Access(local_limits=ban) if given == Permission.RESTRICTED else Access()


def _hazmat_permission(profile: Profile, tags: Tags, key: str, side: str) -> Permission:
    """For the profile's own vehicle with such a load, since one limit cannot speak of two sizes."""
    access = signed_access(profile, tags, [key], side, Permission.ALLOWED)
    laden = limits_of(profile.sizes | {"hazmat": 1})
    if tightest(laden, access.limits) != laden:
        return Permission.DENIED
    if tightest(laden, access.local_limits) != laden:
        return min(access.permission, Permission.RESTRICTED)
    return access.permission


def _is_credible(profile: Profile, tags: Tags, width_m: float) -> bool:
    """On main roads and those of several lanes, a small width is that of one lane, or a slip."""
    lanes = tags.get("lanes", "1")
    return (
        width_m >= _MIN_CREDIBLE_WIDTH_M[profile.travel_mode]
        and tags.get("highway", "").removesuffix("_link") not in _NEVER_NARROW
        and lanes in ("1", "1.5")
        and "maxwidth" not in tags
        and "maxwidth:physical" not in tags
    )
