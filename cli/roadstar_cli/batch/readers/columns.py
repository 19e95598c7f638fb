"""Telling from their names which columns hold the id, the coordinates and, in a trace, the time."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from roadstar.core.errors import quoted
from roadstar_cli.batch.errors import BatchError

Role = Literal["id", "vehicle", "lon", "lat", "geometry", "time", "date", "accuracy"]
_VEHICLE_NAMES = (
    "(vehicle|van|truck|car|taxi|device|tracker|unit)[ _-]?(id|no|number|name)?|imei",
    "(licen[cs]e[ _-]?|number[ _-]?)?plate|registration",
    "(driver|courier|rider|user)[ _-]?(id|no|number|name)?",
)
_MAX_LISTED_NAMES = 12
_MEANINGS = {"lon": "longitude", "lat": "latitude"}
_LON, _LAT = "lon|lng|long|longitude", "lat|latitude"
_GEOMETRY = "wkt|geometry|geom|the_geom|wkb_geometry|shape|point|location"
_ORIGIN = "origin|orig|o|from|start|source|src|pickup|pick[ _-]up|home"
_DESTINATION = "destination|dest|d|to|end|target|dst|dropoff|drop[ _-]off|work"


@dataclass(frozen=True)
class Columns:
    """What the user said of a file. The other columns are looked for under their usual names."""

    id: str | None = None
    lon: str | None = None
    lat: str | None = None
    geometry: str | None = field(default=None, kw_only=True)
    crs: str | None = field(default=None, kw_only=True)  # of what states none itself
    layer: str | None = field(default=None, kw_only=True)

    id_name: ClassVar[str] = "id"  # in the output
    examples: ClassVar[tuple[str, str]] = "lon", "lat"
    # The likeliest names come first. Case, and a unit in brackets, do not count.
    usual_names: ClassVar[dict[str, tuple[str, ...]]] = {
        "id": ("id", r"\w+[ _-]id", "name", "code", "label", r"\w+[ _-]name"),
        "lon": (_LON, rf"\w+[ _-]({_LON})", "x", r"(point|coord|utm)[ _-]?x|x[ _-]?coord\w*|easting"),
        "lat": (_LAT, rf"\w+[ _-]({_LAT})", "y", r"(point|coord|utm)[ _-]?y|y[ _-]?coord\w*|northing"),
        "geometry": (
            "wkt|geometry|geom|the_geom|st_as(text|ewkt|binary)",
            r"\w+[ _-](wkt|geometry|geom)",
            "shape|point|location",
        ),
    }

    def candidates(self, role: Role, names: Sequence[str]) -> list[int]:
        given = getattr(self, role)
        usual = self.usual_names[role]
        if self.crs and role in _MEANINGS:  # Where x and y stand beside degrees, it is they that need a CRS.
            usual = usual[::-1]
        for pattern in usual if given is None else [re.escape(given.strip())]:
            fits = re.compile(rf"({pattern})(\s*[(\[].*[)\]])?", re.IGNORECASE).fullmatch
            if found := [place for place, name in enumerate(names) if fits(name.strip())]:
                return found
        return []

    def find(self, role: Role, names: Sequence[str]) -> int:
        found = self.candidates(role, names)
        if len(found) == 1:
            return found[0]
        meaning, advice = _MEANINGS.get(role, role), f"Name one with --{role}-column."
        if self.id_name != "id":
            meaning = f"{self.id_name}'s {meaning}"
        if found:
            raise BatchError(f"any of {_listed([names[place] for place in found])} could be the {meaning}. {advice}")
        if given := getattr(self, role):
            raise BatchError(f"there is no column {given!r} among {_listed(names)}.")
        raise BatchError(f"there is no {meaning} column among {_listed(names)}. {advice}")

    def find_optional(self, role: Role, names: Sequence[str]) -> int | None:
        return self.find(role, names) if getattr(self, role) or self.candidates(role, names) else None

    def can_locate(self, names: Sequence[str]) -> bool:
        return self.has_coordinates(names) or bool(self.candidates("geometry", names))

    def find_location(self, names: Sequence[str]) -> tuple[int, ...]:
        """The places of x and y, or that of a geometry."""
        wants_coordinates = self.lon or self.lat or self.has_coordinates(names)
        if self.geometry or (self.candidates("geometry", names) and not wants_coordinates):
            return (self.find("geometry", names),)
        return self.find("lon", names), self.find("lat", names)

    def has_coordinates(self, names: Sequence[str]) -> bool:
        return bool(self.candidates("lon", names) and self.candidates("lat", names))


def _names_at_an_end(words: str, number: int) -> dict[str, tuple[str, ...]]:
    def beside(names: str) -> str:
        return rf"({words})[ _.-]?({names})|({names})[ _.-]?({words}|{number})"

    return {
        "id": (beside("id"), beside("name|code|zone"), words),
        "lon": (beside(_LON), rf"({words})[ _-]\w+[ _-]({_LON})", beside("x|easting")),
        "lat": (beside(_LAT), rf"({words})[ _-]\w+[ _-]({_LAT})", beside("y|northing")),
        "geometry": (beside(_GEOMETRY), words),
    }


class OriginColumns(Columns):
    id_name = "origin"
    examples = "origin_lon", "origin_lat"
    usual_names: ClassVar = _names_at_an_end(_ORIGIN, 1)


class DestinationColumns(Columns):
    id_name = "destination"
    examples = "destination_lon", "destination_lat"
    usual_names: ClassVar = _names_at_an_end(_DESTINATION, 2)


class PairColumns(Columns):
    usual_names: ClassVar = {"id": ("id", "(pair|trip|route|ride|journey|order|od)[ _-]?(id|no|number)", "name")}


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
        "geometry": (),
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


def for_each_side(given: Mapping[str, Sequence[str]], sides: int, side: str) -> list[dict[str, str]]:
    """A flag is given once for both sides, or for the origins and then for the destinations."""
    for name, values in given.items():
        if len(values) > sides:
            flag = name if name in ("crs", "layer") else f"{name}-column"
            raise BatchError(f"Give --{flag} once, or once for each {side}.")
    return [{name: values[end] for name, values in given.items()} for end in (0, -1)[:sides]]


def _listed(names: Sequence[str]) -> str:
    first_few = ", ".join(map(quoted, names[:_MAX_LISTED_NAMES])) or "none"
    return f"{first_few}, ..." if len(names) > _MAX_LISTED_NAMES else first_few
