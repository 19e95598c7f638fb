"""Who may pass. Ways and nodes are tagged alike."""

import math
from collections.abc import Container, Iterable, Mapping
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from roadstar.graph.network import SIZE_NAMES, SIZE_SCALE
from roadstar_preprocessing.profiles import values
from roadstar_preprocessing.profiles.conditions import ALWAYS, Bound, Condition, values_by_condition
from roadstar_preprocessing.profiles.modes import MODES
from roadstar_preprocessing.profiles.schema import Profile
from roadstar_preprocessing.readers.extract import Tags

Limits: TypeAlias = tuple[float, ...]  # In the order of SIZE_NAMES.

SIDES = (":forward", ":backward")
NO_LIMITS: Limits = (math.inf,) * len(SIZE_NAMES)


class Permission(IntEnum):
    DENIED = 0
    RESTRICTED = 1  # For trips that start or end there.
    ALLOWED = 2


class Access(NamedTuple):
    """The permission of a small vehicle, and the sizes above which there is less."""

    permission: Permission = Permission.ALLOWED
    limits: Limits = NO_LIMITS  # Larger vehicles are denied.
    local_limits: Limits = NO_LIMITS  # Larger vehicles are restricted.
    is_signed: bool = False  # A tag has overruled the default.


def matches(tags: Tags, table: Mapping[str, Container[str | None]]) -> bool:
    return any(tags.get(key) in listed for key, listed in table.items())


def limits_of(sizes: Mapping[str, float]) -> Limits:
    return tuple(sizes.get(name, math.inf) for name in SIZE_NAMES)


def tightest(*limits: Limits) -> Limits:
    return tuple(map(min, NO_LIMITS, *limits))


def stricter(one: Access, other: Access) -> Access:
    return Access(
        permission=min(one.permission, other.permission),
        limits=tightest(one.limits, other.limits),
        local_limits=tightest(one.local_limits, other.local_limits),
        is_signed=one.is_signed or other.is_signed,
    )


def meaning(profile: Profile, value: str) -> Permission | None:
    """That of the most permissive word in a list. None if no word is understood."""
    meanings = (_word_meaning(profile, word) for word in values.split_list(value))
    return max((each for each in meanings if each is not None), default=None)


def signed_access(profile: Profile, tags: Tags, keys: list[str], side: str, default: Permission) -> Access:
    """What these keys say, of which the most specific comes first. `side` is "", ":forward" or ":backward".

    A mode overrules a broader one, then a direction overrules both directions, then a condition a plain value.
    """
    access = Access(default)
    for key in reversed(keys):
        only_forbids = key == "motorcar" and key not in profile.own_modes
        for directed_key in (key, key + side) if side else (key,):
            for value, condition in values_by_condition(profile, tags, directed_key):
                lifts_ban = value == "none" and condition is not ALWAYS  # As mappers write it for size limits.
                given = Permission.ALLOWED if lifts_ban else meaning(profile, value)
                if given is not None:
                    amended = _amended(profile, access, given, condition)
                    access = stricter(access, amended) if only_forbids else amended
    return access


def _word_meaning(profile: Profile, word: str) -> Permission | None:
    rules = profile.access
    if word in rules.allowed:
        return Permission.ALLOWED
    if word in rules.restricted:
        return Permission.RESTRICTED
    if word in profile.own_modes:
        return Permission.ALLOWED
    return Permission.DENIED if word in rules.denied or word in MODES else None


def _amended(profile: Profile, access: Access, given: Permission, condition: Condition) -> Access:
    """Sizes become limits where limits can express them. Failing that, the profile's own vehicle is judged."""
    bounds = condition.bounds
    only_small = not any(bound.is_above for bound in bounds)
    only_large = bool(bounds) and all(bound.is_above for bound in bounds)
    if condition.is_local:
        if given == Permission.DENIED:
            return access
        if access.permission != Permission.DENIED:
            return _excepted(access, _as_limits(bounds)) if only_small else access
        given = Permission.RESTRICTED

    if only_large and given < access.permission:
        # Limits cannot say "heavy and long". Banning either is safe, and this one is exact for the own vehicle.
        decisive = min(bounds, key=lambda bound: profile.sizes[bound.size] / max(bound.limit, 1 / SIZE_SCALE))
        return _limited(access, given, _as_limits([decisive]))
    if bounds and only_small and given > access.permission:
        return _limited(access._replace(permission=given, is_signed=True), access.permission, _as_limits(bounds))
    if not condition.fits_own_vehicle(profile) or (bounds and given == access.permission):
        return access
    return Access(given, is_signed=True)


def _as_limits(bounds: Iterable[Bound]) -> Limits:
    return limits_of({bound.size: bound.limit for bound in bounds})


def _limited(access: Access, beyond: Permission, limits: Limits) -> Access:
    if beyond == Permission.DENIED:
        return access._replace(limits=tightest(access.limits, limits))
    return access._replace(local_limits=tightest(access.local_limits, limits))


def _excepted(access: Access, ceiling: Limits) -> Access:
    """Local traffic may exceed the limits, up to a ceiling."""
    if access.limits == NO_LIMITS:
        return access
    return access._replace(limits=ceiling, local_limits=tightest(access.limits, access.local_limits))
