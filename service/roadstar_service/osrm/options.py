"""OSRM's options, read from text. A parser raises ValueError or KeyError on what it cannot read."""

import math
import re
from collections.abc import Callable
from typing import Any, TypeAlias, get_args

from roadstar.api.queries import VoiceUnits
from roadstar.core.errors import quoted
from roadstar.languages.tags import ENGLISH, catalogues_for, read_tag
from roadstar_service.osrm.errors import OsrmError

Parser: TypeAlias = Callable[[str], Any]

_SEGMENT_ANNOTATIONS = ("duration", "distance", "speed", "weight", "nodes", "datasources")
SPEED_ANNOTATIONS = ("maxspeed", "congestion")
_BOOLEANS = {"true": True, "false": False}
_COUNTS = re.compile("[0-9;]+")


def _boolean(text: str) -> bool:
    return _BOOLEANS[text]


def _one_of(*words: str) -> Parser:
    return dict(zip(words, words, strict=True)).__getitem__


def _each(parse: Parser, separator: str = ";") -> Parser:
    return lambda text: [parse(item) for item in text.split(separator)]


def _or_default(parse: Parser, *blanks: str) -> Parser:
    return lambda text: None if text in blanks else parse(text)


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit()):
        raise ValueError
    return int(text)


def _counts(text: str) -> list[int]:
    if not _COUNTS.fullmatch(text):
        raise ValueError
    return list(map(int, text.split(";")))


def _number(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError
    return number


def _bearing(text: str) -> tuple[float, float]:
    heading, spread = map(_number, text.split(","))
    return heading, spread


def _language(text: str) -> str:
    """An app sends that of the phone. English directions serve its user better than none."""
    tag = read_tag(text or ENGLISH)
    return tag if catalogues_for(tag) else ENGLISH


def _annotations(*names: str, on_request: tuple[str, ...] = ()) -> Parser:
    listed = _each(_one_of(*names, *on_request), ",")
    return lambda text: list(names) * _BOOLEANS[text] if text in _BOOLEANS else list(dict.fromkeys(listed(text)))


_GENERAL: dict[str, Parser] = {
    "bearings": _each(_or_default(_bearing, "")),
    "radiuses": _each(_or_default(_number, "", "unlimited")),
    "approaches": _each(_or_default(_one_of("unrestricted", "curb", "opposite"), "")),
    "exclude": _each(str, ","),
    "snapping": _one_of("default", "any"),
    "skip_waypoints": _boolean,
    "generate_hints": _boolean,
    "hints": str,
}
# OSRM has none of these. They are fields of a query as they are.
NAVIGATION: dict[str, Parser] = {
    "language": _language,
    "roundabout_exits": _boolean,
    "voice_instructions": _boolean,
    "banner_instructions": _boolean,
    "voice_units": _one_of(*get_args(VoiceUnits)),
}
_IGNORED: dict[str, Parser] = dict.fromkeys(["waypoint_targets", "enable_refresh"], str)
_OF_PATHS = {
    **_GENERAL,
    **NAVIGATION,
    **_IGNORED,
    "steps": _boolean,
    "annotations": _annotations(*_SEGMENT_ANNOTATIONS, on_request=SPEED_ANNOTATIONS),
    "geometries": _one_of("polyline", "polyline6", "geojson"),
    "overview": _one_of("simplified", "full", "false", "by_legs"),
    "waypoints": _counts,
}
TIMES: dict[str, Parser] = {"depart_at": str, "arrive_by": str}  # OSRM has neither.
ROUTE = {
    **_OF_PATHS,
    **TIMES,
    "alternatives": lambda text: int(_BOOLEANS[text]) if text in _BOOLEANS else _count(text),
    "continue_straight": _or_default(_boolean, "default"),
}
MATCH = _OF_PATHS | {"timestamps": _counts, "gaps": _one_of("split", "ignore"), "tidy": _boolean}
TRIP = {
    **_OF_PATHS,
    **TIMES,
    "roundtrip": _boolean,
    "source": _one_of("any", "first"),
    "destination": _one_of("any", "last"),
}
TABLE = {
    **_GENERAL,
    **TIMES,
    "sources": _or_default(_counts, "all"),
    "destinations": _or_default(_counts, "all"),
    "annotations": _annotations("duration", "distance"),
    "fallback_speed": _number,
    "fallback_coordinate": _one_of("input", "snapped"),
    "scale_factor": _number,
}
NEAREST = _GENERAL | {"number": _count}


def read_options(
    texts: dict[str, str], parsers: dict[str, Parser], point_count: int, min_points: int
) -> dict[str, Any]:
    options = {}
    for name, text in texts.items():
        if name not in parsers:
            raise OsrmError("InvalidQuery", f"This service has no option {quoted(name)}.")
        try:
            options[name] = parsers[name](text)
        except (ValueError, KeyError):
            raise OsrmError("InvalidQuery", f"{name} cannot be {quoted(text)}.") from None
    if options.get("voice_instructions") or options.get("banner_instructions"):
        options = {"language": ENGLISH} | options | {"steps": True}
    if point_count < min_points:
        raise OsrmError("InvalidOptions", f"Give at least {min_points} coordinates.")
    _check_ranges(options, point_count)
    return options


def _check_ranges(options: dict[str, Any], point_count: int) -> None:
    for name in ("bearings", "radiuses", "approaches", "timestamps"):
        if name in options and len(options[name]) != point_count:
            raise OsrmError("InvalidOptions", f"{name} has {len(options[name])} items, for {point_count} coordinates.")
    for name in ("sources", "destinations", "waypoints"):
        if max(options.get(name) or [0]) >= point_count:
            raise OsrmError("InvalidOptions", f"{name} names a coordinate that is not there.")
    for name in ("fallback_speed", "scale_factor", "number"):
        if options.get(name, 1) <= 0:
            raise OsrmError("InvalidOptions", f"{name} must be above 0.")
    for heading, spread in filter(None, options.get("bearings", ())):
        if not (0 <= heading <= 360 and 0 <= spread <= 180):
            raise OsrmError("InvalidOptions", "A bearing is 0 to 360, and its range 0 to 180.")
