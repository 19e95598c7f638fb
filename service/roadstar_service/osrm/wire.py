"""Taking an OSRM request apart into a profile, coordinates and options, from either a URL or a JSON body."""

import math
import re
from itertools import accumulate, repeat
from typing import Any, NamedTuple, TypeAlias
from urllib.parse import unquote_to_bytes

import orjson
from starlette.types import Scope

from roadstar.core.errors import TooLargeError, quoted
from roadstar.languages.tags import ENGLISH
from roadstar_service.http.long_json import decoded_if_long
from roadstar_service.osrm.errors import OsrmError
from roadstar_service.settings import Settings

Points: TypeAlias = list[tuple[float, float]]

_SERVICE_NAMES = ("route", "table", "nearest", "match", "trip", "tile")
_ENDPOINT_NAMES = {service: f"/{service}/v1" for service in _SERVICE_NAMES}
# After its first slash, a path has a known service, or else any word and a version.
PATH_PATTERN = rf"(?:{'|'.join(_SERVICE_NAMES)}|\w+/v\d+)/(?s:.+)"
_PATH = re.compile(f"/{PATH_PATTERN}")
# A polyline may hold a question mark, but never a bracket.
_GET_TARGET = re.compile(r"/(\w+)/v(\d+)/([^/?]+)/(polyline6?\([^)]*\)[^?]*|[^?]+)(?:\?(.*))?", re.DOTALL | re.ASCII)
_POST_TARGET = re.compile(r"/(\w+)/v(\d+)/([^/?]+)/?()(?:\?(.*))?", re.DOTALL | re.ASCII)
# MapLibre Navigation asks for a route here, and expects these unless it says otherwise.
_DIRECTIONS = re.compile(r"/directions/v5/[^/?]+/")
_DIRECTIONS_DEFAULTS = {"language": ENGLISH, "roundabout_exits": "false"}
_WAYPOINT_NAMES = re.compile(rb"waypoint_names=[^&]*")  # Once decoded, an ampersand in one would start an option.
_POLYLINE = re.compile(r"polyline(6?)\(([?-~]*)\)")
_POLYLINE_NUMBER = re.compile(r"[_-~]{0,6}[?-^]")
_POLYLINE_CONTINUATIONS = bytes(range(ord("_"), ord("~") + 1))
_PIECE = re.compile(rb".{1,30000}[^%]*", re.DOTALL)
_MAX_OPTIONS = 100
_MAX_WRAPPED_LON = 180 + 360
_NUMBERS = re.compile(r"[-+0-9.eE,;]+")
_COMMA_LISTS = ("annotations", "exclude")


class Call(NamedTuple):
    profile: str
    points: Points
    options: dict[str, str]


def is_osrm_path(path: str) -> bool:
    return _PATH.match(path) is not None


def endpoint_name(path: str) -> str | None:
    """Such as "/route/v1"; None unless the path is that of one of OSRM's services."""
    service, _, rest = path[1:].partition("/")
    if service == "directions" and _DIRECTIONS.match(path):
        service = "route"
    return _ENDPOINT_NAMES.get(service) if rest else None


def read_call(scope: Scope, body: bytes, settings: Settings) -> Call:
    path, query_string = scope["raw_path"], scope["query_string"]  # The decoded path of a long URL is cut short.
    target = _decoded(path + b"?" + query_string if query_string else path)
    if directions := _DIRECTIONS.match(target):
        target = _decoded(path + b"?" + _WAYPOINT_NAMES.sub(b"", query_string))
        target = f"/route/v1/{target[directions.end() :]}"
    match = (_POST_TARGET if scope["method"] == "POST" else _GET_TARGET).fullmatch(target)
    if not match:
        raise OsrmError("InvalidUrl", "A URL is /{service}/v1/{profile}/{coordinates}; a POST has no coordinates.")
    service, version, profile, coordinates, query = match.groups()
    if service not in _SERVICE_NAMES:
        raise OsrmError("InvalidService", f"There is no service {quoted(service)}.")
    if version != "1":
        raise OsrmError("InvalidVersion", f"The {service} service has only version 1.")
    options = _options_of_query(query) if query else {}
    if directions:
        options = _DIRECTIONS_DEFAULTS | options
    is_trace = service == "match"
    if scope["method"] == "POST":
        max_bytes = settings.max_trace_bytes if is_trace else settings.max_body_bytes
        if directions and not body.lstrip().startswith(b"{"):  # A request that is too long for a URL is a form.
            options |= _options_of_query(_decoded(_WAYPOINT_NAMES.sub(b"", body)))
        else:
            options |= _options_of_body(decoded_if_long(body, max_bytes))
        coordinates = options.pop("coordinates", "")
        if options.pop("format", "json") != "json":
            raise OsrmError("NotImplemented", "Roadstar has no format but json.")
    if len(target) + len(body) > settings.max_points:  # An item takes at least a character.
        limit = settings.max_trace_points if is_trace else max(settings.max_points, settings.max_table_points)
        _limit_items(coordinates, options, limit)
    return Call(profile, read_points(coordinates.removesuffix(".json")), options)


def _decoded(target: bytes) -> str:
    """A piece at a time, since `unquote` holds the GIL while it splits its text. An escape lies within one piece."""
    if b"%" not in target:
        return target.decode(errors="replace")
    return b"".join(map(unquote_to_bytes, _PIECE.findall(target))).decode(errors="replace")


def _options_of_query(query: str) -> dict[str, str]:
    if query.count("&") > _MAX_OPTIONS:
        raise OsrmError("InvalidQuery", f"The query has over {_MAX_OPTIONS} options.")
    return dict(option.partition("=")[::2] for option in query.split("&") if option)


def _limit_items(coordinates: str, options: dict[str, str], limit: int) -> None:
    """Before any of them is read."""
    counts = {name: max(text.count(";"), text.count(",") // 2) for name, text in options.items()}
    counts["coordinates"] = max(coordinates.count(";"), coordinates.count(",") // 2)
    if coordinates.startswith("polyline"):
        counts["coordinates"] = len(coordinates.encode().translate(None, _POLYLINE_CONTINUATIONS)) // 2 - len("()")
    for name, separators in counts.items():
        if separators >= limit:
            raise TooLargeError(f"{quoted(name)} has more items than this server's limit of {limit:,}.")


def _options_of_body(body: Any) -> dict[str, str]:
    """Each JSON value as the text that a URL would give, so that one parser serves both."""

    def text(value: Any, separators: str) -> str:
        if isinstance(value, list) and separators:
            return separators[0].join(text(item, separators[1:]) for item in value)
        return "" if value is None else value if isinstance(value, str) else orjson.dumps(value).decode()

    try:
        fields = orjson.loads(body) if isinstance(body, bytes) else body
        return {
            name: text(value, "," if name in _COMMA_LISTS else ";,")
            for name, value in fields.items()
            if value not in (None, [])
        }
    except (ValueError, AttributeError, TypeError):
        raise OsrmError("InvalidQuery", "The body must be a JSON object.") from None


def read_points(text: str) -> Points:
    try:
        points = _read_pairs(text) if _NUMBERS.fullmatch(text) else _decode_polyline(text)
    except ValueError:
        raise OsrmError("InvalidQuery", "Coordinates are lon,lat;lon,lat, polyline(...) or polyline6(...).") from None
    for index, (lon, lat) in enumerate(points):
        if not (-180 <= lon <= 180 and -90 <= lat <= 90):
            if abs(lat) > 90 or abs(lon) > _MAX_WRAPPED_LON:
                raise OsrmError("InvalidValue", f"Coordinate {index} is not on Earth. Longitude comes first.")
            points[index] = math.remainder(lon, 360), lat  # Leaflet counts on past 180 when the map is dragged round.
    return points


def _read_pairs(text: str) -> Points:
    return [(float(lon), float(lat)) for lon, _, lat in map(str.partition, text.split(";"), repeat(","))]


def _decode_polyline(text: str) -> Points:
    match = _POLYLINE.fullmatch(text)
    numbers = _POLYLINE_NUMBER.findall(match[2]) if match else []
    if not match or not numbers or "".join(numbers) != match[2]:
        raise ValueError
    steps = list(map(_decode_number, numbers))
    scale = 1e6 if match[1] else 1e5
    lats, lons = accumulate(steps[::2]), accumulate(steps[1::2])
    return [(lon / scale, lat / scale) for lon, lat in zip(lons, lats, strict=True)]


def _decode_number(letters: str) -> int:
    """Five bits to a letter, the lowest first. The very lowest is the sign."""
    bits = sum(((ord(letter) - ord("?")) & 0b11111) << 5 * place for place, letter in enumerate(letters))
    return ~(bits >> 1) if bits & 1 else bits >> 1
