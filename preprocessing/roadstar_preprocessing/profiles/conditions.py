"""The conditions that need no clock: a vehicle's sizes, its mode, and the purpose of its trip."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from roadstar.graph.network import SIZE_SCALE
from roadstar_preprocessing.profiles import values
from roadstar_preprocessing.profiles.clauses import CONDITIONAL, split_clauses
from roadstar_preprocessing.profiles.modes import MAX_LIGHT_WEIGHT_T, MODES
from roadstar_preprocessing.profiles.schema import Profile
from roadstar_preprocessing.readers.extract import Tags

# The purposes of trips that start or end on a road.
_LOCAL_PURPOSES = {"destination", "delivery", "loading", "access", "customers", "customer", "residents", "private"}
HOLDS = "<holds>"  # It stands for a time, in the tags of a moment within that time.
_PERMITS = {"permit", "permits", "permit_holder", "permit_holders"}
_COMPARED_SIZES = {
    "height": ("height_m", values.size_m),
    "width": ("width_m", values.size_m),
    "length": ("length_m", values.size_m),
    "axleload": ("axle_load_t", values.weight_t),
} | dict.fromkeys(
    ("weight", "weightrating", "grossweight", "gcweight", "gcweightrating"), ("weight_t", values.weight_t)
)
_COMPARISON = re.compile(r"(?:max)?([a-z]+)\s*(<=|>=|<|>)\s*(.+)")
AND = re.compile(r"\band\b", re.IGNORECASE)
_OR = re.compile(r"\bor\b|[;|]|,(?!\d)")
_PLAIN_WORD = re.compile(r"[a-z_]{4,}")  # Longer than the name of a day or a month.


class Bound(NamedTuple):
    """A size is above a limit, or else at most that limit."""

    size: str  # one of SIZE_NAMES
    limit: float
    is_above: bool


class Condition(NamedTuple):
    """It holds where all its bounds do, so the default always holds."""

    bounds: tuple[Bound, ...] = ()
    is_local: bool = False  # It holds only for trips that start or end there.

    def fits_own_vehicle(self, profile: Profile) -> bool:
        return all((profile.sizes[bound.size] > bound.limit) == bound.is_above for bound in self.bounds)


ALWAYS = Condition()


def read_condition(profile: Profile, text: str) -> list[Condition] | None:
    """The alternatives under which it holds for this traveller, perhaps none. None if a build cannot tell."""
    text = text.lower().replace("(", " ").replace(")", " ")
    terms = AND.split(text)
    if len(terms) > 1:
        return _all_of([_read_term(profile, term.strip()) for term in terms])
    readings = {term: _read_term(profile, term) for term in map(str.strip, _OR.split(text))}
    alternatives = [condition for reading in readings.values() for condition in reading or ()]
    unknown = [term for term, reading in readings.items() if reading is None]
    # A list of those who are excepted may name strangers. But times in a list may be meant to narrow the rest.
    is_list_of_users = any(each.is_local for each in alternatives) and all(map(_PLAIN_WORD.fullmatch, unknown))
    return None if unknown and not is_list_of_users else alternatives


def values_by_condition(profile: Profile, tags: Tags, key: str) -> Iterator[tuple[str, Condition]]:
    """A key's plain value, and then its conditional ones. Later ones overrule earlier ones."""
    if key in tags:
        yield tags[key], ALWAYS
    if key + CONDITIONAL in tags:
        for value, text in split_clauses(tags[key + CONDITIONAL]):
            yield from ((value, condition) for condition in read_condition(profile, text) or () if value)


def for_own_vehicle(profile: Profile, tags: Tags, keys: Container[str]) -> Tags:
    """The tags, with the conditional values of these keys in force where they hold for the profile's own vehicle."""
    plain_keys = [key.removesuffix(CONDITIONAL) for key in tags if key.endswith(CONDITIONAL)]
    in_force = {
        key: value
        for key in plain_keys
        if key in keys
        for value, condition in values_by_condition(profile, tags, key)
        if not condition.is_local and condition.fits_own_vehicle(profile)
    }
    return {**tags, **in_force} if in_force else tags


def _all_of(readings: list[list[Condition] | None]) -> list[Condition] | None:
    if [] in readings:
        return []
    if None in readings:
        return None
    parts = [part for reading in readings for part in reading or ()]
    bounds = tuple(bound for part in parts for bound in part.bounds)
    return [Condition(bounds, is_local=any(part.is_local for part in parts))]


def _read_term(profile: Profile, term: str) -> list[Condition] | None:
    if term == HOLDS:
        return [Condition()]
    if comparison := _COMPARISON.fullmatch(term):
        return _read_comparison(*comparison.groups())
    is_own_mode = term in profile.own_modes
    if term == "hgv" and is_own_mode == (profile.sizes["weight_t"] > MAX_LIGHT_WEIGHT_T):
        # Weight tells this profile's vehicles from lorries, as it would not a bus's. So a request's weight decides.
        return [Condition((Bound("weight_t", MAX_LIGHT_WEIGHT_T, is_above=True),))]
    if is_own_mode:
        return [ALWAYS]
    if term.partition(":")[0] == "hazmat":
        return [Condition((Bound("hazmat", 0, is_above=True),))]
    if term in _LOCAL_PURPOSES or term in _PERMITS:
        if term in profile.access.allowed:
            return [ALWAYS]
        return [] if term in _PERMITS or term in profile.access.denied else [Condition(is_local=True)]
    return [] if term in MODES else None


def _read_comparison(name: str, operator: str, quantity: str) -> list[Condition] | None:
    if name not in _COMPARED_SIZES:
        return None
    size, parse = _COMPARED_SIZES[name]
    if ";" in quantity or (limit := parse(quantity)) is None:
        return None
    # Sizes are whole millimetres and kilograms, so "at least" is "above one less".
    scaled = round(limit * SIZE_SCALE) - (operator in (">=", "<"))
    return [Condition((Bound(size, scaled / SIZE_SCALE, is_above=operator.startswith(">")),))]
