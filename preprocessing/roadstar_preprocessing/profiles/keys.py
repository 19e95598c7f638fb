"""The tags that a build reads. Readers drop all others, so that most ways share a few sets of tags."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from roadstar_preprocessing.profiles.access import SIDES
from roadstar_preprocessing.profiles.clauses import CONDITIONAL
from roadstar_preprocessing.profiles.limits import (
    HAZMAT_KEYS,
    PURPOSE_SUFFIXES,
    SIZE_KEYS,
    TUNNEL_CATEGORY_KEYS,
    WIDTH_KEYS,
)
from roadstar_preprocessing.profiles.schema import Profile
from roadstar_preprocessing.profiles.timetables import TIMETABLE_KEYS
from roadstar_preprocessing.profiles.tolls import HEAVY_TOLL_KEYS
from roadstar_preprocessing.readers.extract import SQUARE_KEYS

_ALWAYS_READ = """
    highway route ferry duration foot bicycle junction tunnel bridge surface tracktype
    railway public_transport man_made conveying via_ferrata via_ferrata_scale oneway
    maxspeed maxspeed:forward maxspeed:backward maxspeed:type zone:maxspeed zone:traffic source:maxspeed
    barrier kerb kerb:height locked sensory entrance exit crossing amenity leisure tourism
    direction traffic_signals:direction
"""
_READ_FOR_DRIVERS = ("lanes", "lanes:forward", "lanes:backward", "toll:hov")
_RULES_FOR_ALL = ("locked", "conveying")
_RULES_FOR_DRIVERS = ("hov", "hov:lanes")


class RuleKeys(NamedTuple):
    """The keys, with their directions, that may have a conditional value for one profile."""

    access: frozenset[str]  # Their values are permissions.
    limits: dict[str, str]  # Each with the one of SIZE_KEYS that it is a form of.
    others: frozenset[str]

    def holds(self, key: str) -> bool:
        return any(key in family for family in self)


def keys_read_by(profiles: Sequence[Profile]) -> frozenset[str]:
    keys = {*_ALWAYS_READ.split(), *HEAVY_TOLL_KEYS, *TIMETABLE_KEYS}
    for profile in profiles:
        access, limits, others = rule_keys(profile)
        keys |= {key + suffix for key in (*access, *limits, *others) for suffix in ("", CONDITIONAL)}
        keys |= {f"{key}:{purpose}" for key in limits if not key.endswith(SIDES) for purpose in PURPOSE_SUFFIXES}
        if profile.travel_mode == "driving":
            keys.update(_READ_FOR_DRIVERS)
        else:
            keys.update(SQUARE_KEYS)
        if limits:
            keys.update(TUNNEL_CATEGORY_KEYS, WIDTH_KEYS, ["lanes"])
    return frozenset(keys)


def rule_keys(profile: Profile) -> RuleKeys:
    has_vehicle = bool(profile.vehicle.model_fields_set)
    for_drivers = _RULES_FOR_DRIVERS if profile.travel_mode == "driving" else ()
    return _rule_keys(
        access=(*profile.access.keys, *(HAZMAT_KEYS if has_vehicle else ())),
        limit_modes=("", *(f":{mode}" for mode in profile.turns.restriction_modes)) if has_vehicle else (),
        others=(*profile.tag_keys, *profile.toll_keys, *_RULES_FOR_ALL, *for_drivers),
    )


@cache
def _rule_keys(access: tuple[str, ...], limit_modes: tuple[str, ...], others: tuple[str, ...]) -> RuleKeys:
    limits = {form: key for key in SIZE_KEYS for form in _directed(key + mode for mode in limit_modes)}
    return RuleKeys(_directed(access), limits, _directed(others) - _directed(access))


def _directed(keys: Iterable[str]) -> frozenset[str]:
    return frozenset(key + side for key in keys for side in ("", *SIDES))
