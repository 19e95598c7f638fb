"""Telling from their names which columns hold the id, the coordinates and, in a trace, the time."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from roadstar_cli.batch.errors import BatchError

Role = Literal["id", "vehicle", "lon", "lat", "time", "date", "accuracy"]
_VEHICLE_NAMES = (
    "(vehicle|van|truck|car|taxi|device|tracker|unit)[ _-]?(id|no|number|name)?|imei",
    "(licen[cs]e[ _-]?|number[ _-]?)?plate|registration",
    "(driver|courier|rider|user)[ _-]?(id|no|number|name)?",
)
_MEANINGS = {"lon": "longitude", "lat": "latitude"}


@dataclass(frozen=True)
class Columns:
    """The names that the user gave. The other columns are looked for under their usual names."""

    id: str | None = None
    lon: str | None = None
    lat: str | None = None

    # The likeliest names come first. Case, and a unit in brackets, do not count.
    usual_names: ClassVar[dict[str, tuple[str, ...]]] = {
        "id": ("id", r"\w+[ _-]id", "name", "code", "label", r"\w+[ _-]name"),
        "lon": ("lon|lng|long|longitude", r"\w+[ _-](lon|lng|long|longitude)", "x"),
        "lat": ("lat|latitude", r"\w+[ _-](lat|latitude)", "y"),
    }

    def candidates(self, role: Role, names: Sequence[str]) -> list[int]:
        given = getattr(self, role)
        for pattern in self.usual_names[role] if given is None else [re.escape(given.strip())]:
            fits = re.compile(rf"({pattern})(\s*[(\[].*[)\]])?", re.IGNORECASE).fullmatch
            if found := [place for place, name in enumerate(names) if fits(name.strip())]:
                return found
        return []

    def find(self, role: Role, names: Sequence[str]) -> int:
        found = self.candidates(role, names)
        if len(found) == 1:
            return found[0]
        meaning, advice = _MEANINGS.get(role, role), f"Name one with --{role}-column."
        if found:
            raise BatchError(f"any of {listed([names[place] for place in found])} could be the {meaning}. {advice}")
        if given := getattr(self, role):
            raise BatchError(f"there is no column {given!r} among {listed(names)}.")
        raise BatchError(f"there is no {meaning} column among {listed(names)}. {advice}")

    def find_optional(self, role: Role, names: Sequence[str]) -> int | None:
        return self.find(role, names) if getattr(self, role) or self.candidates(role, names) else None


@dataclass(frozen=True)
class TraceColumns(Columns):
    """The id is that of the trace. Each vehicle may number its own, and a date goes with a time that has none."""

    time: str | None = None
    date: str | None = None
    accuracy: str | None = None
    vehicle: str | None = None

    usual_names: ClassVar = Columns.usual_names | {
        "id": (
            "(trace|track|trip|ride|journey|tour|route)[ _-]?(id|fid|no|number|name)|trace|trip|ride|journey|tour",
            *_VEHICLE_NAMES,
            "id",
            r"\w+[ _-]id",
        ),
        "vehicle": _VEHICLE_NAMES,
        "time": (
            "time|time[ _-]?stamp|date[ _/-]?time",
            r"(gps|fix|utc|local|device|event|record|log|position|unix|epoch)[ _-]?(date)?time|\w+[ _-]?timestamp",
            r"(time|timestamp|datetime)[ _-](utc|local|s|ms)|(recorded|created|logged)[ _-]at|utc|epoch|ts|t",
            "date",
        ),
        "date": ("date", "(gps|fix|utc|local)[ _-]?date"),
        "accuracy": ("accuracy([ _-]m)?|horizontal[ _-]?accuracy",),
    }


def listed(names: Sequence[str]) -> str:
    return (", ".join(repr(name[:40]) for name in names[:12]) or "none") + ", ..." * (len(names) > 12)
