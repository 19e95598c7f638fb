"""Who may use a road that no tag speaks for, where a country's law differs from what the profiles assume.

The source is the OpenStreetMap wiki's "OSM tags for routing/Access restrictions". Only entries that
other routers follow too are here.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import distinct
from roadstar_preprocessing.countries.lookup import Countries
from roadstar_preprocessing.readers.extract import Extract, Tags


class Default(NamedTuple):
    """In these countries, these kinds of road imply the tag `mode=value`."""

    summary: str
    countries: list[str]
    highways: tuple[str, ...]
    mode: str
    value: str


_TRUNKS = ("trunk", "trunk_link")
_TRUNKS_ARE_MOTOR_ROADS = ["AT", "BE", "CH", "DK", "FR", "HU", "SK"]
DEFAULTS = (
    Default("no walkers on trunk roads", _TRUNKS_ARE_MOTOR_ROADS, _TRUNKS, "foot", "no"),
    Default("no bikes on trunk roads", _TRUNKS_ARE_MOTOR_ROADS, _TRUNKS, "bicycle", "no"),
    # Many a shared path lacks its `foot` tag, so a ban would cut walkers off.
    Default(
        "walkers on cycleways only for access",
        ["AT", "CH", "DE", "ES", "FR", "HU", "IT", "PL", "SK"],
        ("cycleway",),
        "foot",
        "destination",
    ),
    Default("bikes on bridleways", ["GB", "IE"], ("bridleway",), "bicycle", "yes"),
)

_SIDES = ("", ":both", ":left", ":right")
# For each mode: the keys that say outright whether it may pass, and those that map a part of the road for it.
_ACCESS_KEYS = {
    "foot": ("foot", "foot:forward", "foot:backward", "access", "motorroad", "segregated"),
    "bicycle": ("bicycle", "bicycle:forward", "bicycle:backward", "vehicle", "access", "motorroad"),
}
_OWN_SPACE_KEYS = {
    "foot": [f"sidewalk{side}" for side in _SIDES],
    "bicycle": [f"cycleway{side}" for side in _SIDES],
}
_NO_OWN_SPACE = ("no", "none", "separate")


def default_access_keys(modes: Collection[str]) -> set[str]:
    """The tags that `with_default_access` reads."""
    return {key for mode in _ACCESS_KEYS if mode in modes for key in (*_ACCESS_KEYS[mode], *_OWN_SPACE_KEYS[mode])}


def with_default_access(extract: Extract, countries: Countries, modes: Collection[str]) -> Extract:
    """The ways gain the tags that their country implies, so that profiles need know of no country."""
    if not extract.has_every_tag:  # The tag that overrules a default may have been left out.
        return extract
    tag_sets, way_tags, notes = list(extract.tag_sets), extract.way_tags.copy(), list(extract.notes)
    for default in (default for default in DEFAULTS if default.mode in modes):
        applies = np.array([_applies(default, tags) for tags in tag_sets])
        ways = np.flatnonzero(applies[way_tags] & countries.among(default.countries))
        if len(ways):
            rows = distinct(way_tags[ways])
            way_tags[ways] = len(tag_sets) + np.searchsorted(rows, way_tags[ways])
            tag_sets += [{**tag_sets[row], default.mode: default.value} for row in rows.tolist()]
            notes.append(f"The country's default access, {default.summary}, holds on {len(ways):,} of the ways.")
    return extract._replace(tag_sets=tag_sets, way_tags=way_tags, notes=notes)


def _applies(default: Default, tags: Tags) -> bool:
    if tags.get("highway") not in default.highways or "route" in tags:
        return False
    has_own_space = any(tags.get(key, "no") not in _NO_OWN_SPACE for key in _OWN_SPACE_KEYS[default.mode])
    return not has_own_space and not any(key in tags for key in _ACCESS_KEYS[default.mode])
