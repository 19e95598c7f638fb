"""Times that have a tag to themselves: `opening_hours`, and the older `hour_on`, `day_on` and `date_on`."""

import re
from collections.abc import Collection
from typing import NamedTuple

from roadstar.graph.roads import ROAD_CLASSES
from roadstar_preprocessing.profiles.hours import read_hours
from roadstar_preprocessing.profiles.modes import MODES
from roadstar_preprocessing.readers.extract import Tags

_OLDER_PAIRS = [(f"{unit}_on", f"{unit}_off") for unit in ("date", "day", "hour")]
OLDER_KEYS = frozenset(key for pair in _OLDER_PAIRS for key in pair)
# A time may belong to a ban on another mode, so every profile reads the usual ones.
TIMETABLE_KEYS = OLDER_KEYS | {"opening_hours", "access", "vehicle", "motor_vehicle", "motorcar", "hgv", "goods"}
_PASSAGES = frozenset([*ROAD_CLASSES, "elevator", "corridor"])
_PERMISSIVE = ("yes", "designated", "permissive", "official")
_SIZE_STEMS = ("maxheight", "maxwidth", "maxlength", "maxweight", "maxaxleload")


class Timetable(NamedTuple):
    """Outside these hours, other tags stand."""

    hours: str
    lifted: Collection[str]
    added: Tags


def timetables_of(tags: Tags, warnings: set[str]) -> list[Timetable]:
    timetables = []
    if not OLDER_KEYS.isdisjoint(tags):
        hours, qualified = _older_hours(tags), _qualified_keys(tags)
        if hours and qualified:
            timetables.append(Timetable(hours, qualified, {}))
        warnings.add(f"hour_on or day_on, {'enforced' if timetables else 'not understood, so the rule holds always'}")
    if tags.get("opening_hours", "24/7") != "24/7" and _is_passage(tags):
        if hours := read_hours(tags["opening_hours"]):
            timetables.append(Timetable(hours, _access_keys(tags), dict.fromkeys(["access", *MODES], "no")))
        warnings.add(f"opening_hours, {'enforced' if hours else 'not understood, so always open'}")
    return timetables


def _is_passage(tags: Tags) -> bool:
    """Whether its opening hours are those of a road or a gate, and not of a shop or a booth that stands on one."""
    if "barrier" in tags:
        return tags["barrier"] not in ("no", "toll_booth")
    return tags.get("route") == "ferry" or tags.get("highway", "").removesuffix("_link") in _PASSAGES


def _older_hours(tags: Tags) -> str | None:
    """Each key may hold a list."""
    selectors = []
    for start_key, stop_key in _OLDER_PAIRS:
        starts, stops = (re.findall(r"[^;,]+", tags.get(key, "")) for key in (start_key, stop_key))
        if start_key == "hour_on":
            starts, stops = ([re.sub(r"^\s*(\d\d?)\s*$", r"\1:00", time) for time in each] for each in (starts, stops))
        if start_key == "day_on":
            stops = stops or starts
        if len(starts) != len(stops):
            return None
        selectors.append(",".join(f"{start}-{stop}" for start, stop in zip(starts, stops, strict=True)))
    return read_hours(" ".join(selectors))


def _qualified_keys(tags: Tags) -> list[str]:
    """The older tags do not say which rule they belong to. It is taken to be the first kind of these."""
    if restrictions := [key for key in tags if key.startswith("restriction")]:
        return restrictions
    if access_keys := _access_keys(tags):
        bans = [key for key in access_keys if tags[key] not in _PERMISSIVE]
        if bans or not {"foot", "bicycle"}.issuperset(access_keys):
            return bans
    for stems in ("oneway", _SIZE_STEMS, "maxspeed"):
        if keys := [key for key in tags if key.startswith(stems) and tags[key] != "no"]:
            return keys
    return []


def _access_keys(tags: Tags) -> list[str]:
    return [key for key in tags if (stem := key.partition(":")[0]) == "access" or stem in MODES]
