"""A traffic update, and its speeds as reports. JSON, CSV and Python objects all come down to `SpeedColumns`."""

import math
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal, NamedTuple, NotRequired, TypeAlias

import numpy as np
from pydantic import AliasChoices, ConfigDict, Field, with_config
from typing_extensions import TypedDict

from roadstar.api.avoidance import OsmId
from roadstar.api.parsing import Items, Options
from roadstar.core.arrays import Array
from roadstar.core.errors import InvalidRequestError
from roadstar.traffic.reports import DIRECTIONS, MAX_KMH, REPORT, SEGMENT

Direction: TypeAlias = Literal["forward", "backward", "both"]
Kmh: TypeAlias = Annotated[float, Field(ge=0, le=MAX_KMH)]
Lifetime: TypeAlias = Annotated[float, Field(gt=0, le=1e9)]
Profiles: TypeAlias = str | Annotated[Items[str], Field(min_length=1)] | None

SPEED_NAMES = ("kmh", "speed", "speed_kmh", "speed_kph")
_NO_ID = -(2**63)  # OsmId excludes it.


def _named(*names: str) -> Any:
    return Field(validation_alias=AliasChoices(*names))


@with_config(ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True))
class Speed(TypedDict):
    """It names a way, or else two neighbouring nodes in the direction of travel."""

    way: NotRequired[Annotated[OsmId | None, _named("way", "way_id", "osmid")]]
    direction: NotRequired[Direction | None]
    """Along the way's order of nodes, against it, or by default both."""
    from_node: NotRequired[Annotated[OsmId | None, _named("from_node", "from", "u")]]
    to_node: NotRequired[Annotated[OsmId | None, _named("to_node", "to", "v")]]
    kmh: Annotated[Annotated[Kmh, Field(strict=True)] | None, _named(*SPEED_NAMES)]
    """0 closes the road, and null withdraws earlier reports on it."""
    ttl_s: NotRequired[Lifetime | None]
    """How long the report holds; by default, until it is replaced."""


class TrafficUpdate(Options):
    profile: Profiles = None
    """One profile, a list of them, or `*` for all; by default the graph's first."""
    speeds: Items[Speed]


class SpeedColumns(NamedTuple):
    """The validated fields of some speeds, with None for a blank. A column that is all blank may be empty."""

    kmh: Sequence[float | None] | Array
    way: Sequence[int | None] | Array = ()
    direction: Sequence[str | None] = ()
    from_node: Sequence[int | None] | Array = ()
    to_node: Sequence[int | None] | Array = ()
    ttl_s: Sequence[float | None] = ()

    @classmethod
    def of(cls, speeds: Sequence[Any]) -> "SpeedColumns":
        return cls._make([speed.get(field) for speed in speeds] for field in cls._fields)

    def reports(self, now: float, place_of: Callable[[int], str]) -> Array:
        """`place_of` says where the user wrote a row. One with both keys is about its pair, which is the narrower."""
        way, from_node, to_node = (self._filled(ids, _NO_ID) for ids in (self.way, self.from_node, self.to_node))
        direction = self._filled([DIRECTIONS.get(name or "") for name in self.direction], SEGMENT)
        is_pair = from_node != _NO_ID
        has_way = way != _NO_ID
        faults = {
            "give a way, or both from_node and to_node": (is_pair != (to_node != _NO_ID)) | ~(is_pair | has_way),
            "only a way takes a direction; list each pair of nodes": ~has_way & (direction > DIRECTIONS["forward"]),
        }
        for message, is_at_fault in faults.items():
            if is_at_fault.any():
                raise InvalidRequestError(f"{place_of(int(is_at_fault.argmax()))}: {message}")

        reports = np.empty(len(self.kmh), REPORT)
        reports["id"] = np.where(is_pair, from_node, way)
        reports["to_node"] = np.where(is_pair, to_node, 0)
        reports["directions"] = np.where(is_pair, SEGMENT, np.where(direction, direction, DIRECTIONS["both"]))
        reports["kmh"] = self._filled(self.kmh, math.nan)
        reports["expires_at"] = now + self._filled(self.ttl_s, math.inf)
        return reports

    def _filled(self, column: Sequence[float | None] | Array, blank: float) -> Array:
        if isinstance(column, np.ndarray):
            return column
        if not column:
            return np.full(len(self.kmh), blank)
        return np.array([blank if value is None else value for value in column], type(blank))


def describe_report(report: tuple[int, int, int, float, float]) -> dict[str, object]:
    first, to_node, directions, kmh, expires_at = report
    expiry = {"expires_at": expires_at} if expires_at < math.inf else {}
    if directions == SEGMENT:
        return {"from_node": first, "to_node": to_node, "kmh": kmh, **expiry}
    direction = next(name for name, bits in DIRECTIONS.items() if bits == directions)
    return {"way": first, "direction": direction, "kmh": kmh, **expiry}
