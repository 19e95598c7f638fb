"""Reading traffic reports, from JSON or from OSRM's CSV. A document is taken whole or not at all."""

import math
from typing import Annotated, Literal, NotRequired

import numpy as np
from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict

from roadstar.api.avoidance import OsmId
from roadstar.api.parsing import Options, parse
from roadstar.core.arrays import Array
from roadstar.core.errors import InvalidRequestError
from roadstar.traffic.reports import DIRECTIONS, MAX_KMH, REPORT, SEGMENT
from roadstar.traffic.segment_speeds import read_segment_speeds


@with_config(ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True))
class Speed(TypedDict):
    way: OsmId
    direction: NotRequired[Literal["forward", "backward", "both"]]
    """Along the way's order of nodes, against it, or by default both."""
    kmh: Annotated[float, Field(ge=0, le=MAX_KMH, strict=True)] | None
    """0 closes the way, and null withdraws earlier reports on it."""
    ttl_s: NotRequired[Annotated[float, Field(gt=0, le=1e9)] | None]
    """How long the report holds; by default, until it is replaced."""


class TrafficUpdate(Options):
    profile: str | None = None
    """By default the graph's first."""
    speeds: list[Speed]

    def reports(self, now: float) -> Array:
        return np.array([_report(speed, now) for speed in self.speeds], REPORT)


def _report(speed: Speed, now: float) -> tuple[int, int, int, float, float]:
    kmh = math.nan if speed["kmh"] is None else speed["kmh"]
    ttl_s = speed.get("ttl_s") or math.inf
    return speed["way"], 0, DIRECTIONS[speed.get("direction", "both")], kmh, now + ttl_s


def read_reports(document: bytes, now: float) -> tuple[str | None, Array]:
    """The profile that a document names, if any, and its reports."""
    try:
        text = document.decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        raise InvalidRequestError("The traffic update is not UTF-8 text.") from None
    if not text:
        raise InvalidRequestError('The traffic update is empty. To say that there is no traffic, send {"speeds": []}.')
    if text.startswith(("{", "[")):
        update = parse(TrafficUpdate, text.encode())
        return update.profile, update.reports(now)
    return None, read_segment_speeds(text)


def describe_report(report: tuple[int, int, int, float, float]) -> dict[str, object]:
    first, to_node, directions, kmh, expires_at = report
    if directions == SEGMENT:
        return {"from_node": first, "to_node": to_node, "kmh": kmh}
    direction = next(name for name, bits in DIRECTIONS.items() if bits == directions)
    expiry = {"expires_at": expires_at} if expires_at < math.inf else {}
    return {"way": first, "direction": direction, "kmh": kmh, **expiry}
