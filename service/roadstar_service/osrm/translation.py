"""From OSRM's profile words and options to the fields of Roadstar's queries."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, get_args

from roadstar.api.parsing import parse
from roadstar.api.queries import (
    MAX_ALTERNATIVES,
    MAX_NEAREST,
    NO_LANGUAGE,
    Approach,
    Language,
    NearestQuery,
    RouteQuery,
    TableQuery,
    TripQuery,
    WithStepTables,
)
from roadstar.api.traces import MatchQuery
from roadstar.core.errors import quoted
from roadstar.engine import Engine
from roadstar_service.osrm.errors import OsrmError
from roadstar_service.osrm.options import (
    MATCH,
    NAVIGATION,
    NEAREST,
    ROUTE,
    SPEED_ANNOTATIONS,
    TABLE,
    TIMES,
    TRIP,
    read_options,
)
from roadstar_service.osrm.wire import Call

TRAVEL_MODES = {
    **dict.fromkeys(["driving", "driving-traffic", "car"], "driving"),
    **dict.fromkeys(["cycling", "bike", "bicycle"], "cycling"),
    **dict.fromkeys(["walking", "walk", "foot"], "walking"),
}
_USUAL_PROFILES = {"driving": "car", "cycling": "bike", "walking": "foot"}
_PER_POINT_OPTIONS = {"bearings": "bearings", "radiuses": "radiuses_m", "approaches": "approaches"}
_MAX_REMEMBERED_CHARACTERS = 400
_MAX_TIMESTAMP = 2**32 - 1


class _RouteQuery(WithStepTables, RouteQuery):
    language: Language = NO_LANGUAGE  # OSRM's steps have no words.


class _TripQuery(WithStepTables, TripQuery):
    language: Language = NO_LANGUAGE


class _BareMatchQuery(WithStepTables, MatchQuery):
    language: Language = NO_LANGUAGE
    needs_speeds = False
    usual_max_gap_s = 60


class RouteCall(NamedTuple):
    """Like the others below, a query and OSRM's options as they were read, which shape the reply."""

    query: RouteQuery
    options: dict[str, Any]


class TripCall(NamedTuple):
    query: TripQuery
    options: dict[str, Any]
    coordinate_of_point: list[int]  # for each of the query's points


class MatchCall(NamedTuple):
    query: MatchQuery
    options: dict[str, Any]


class TableCall(NamedTuple):
    query: TableQuery
    options: dict[str, Any]
    coordinate_of_point: list[int]  # for each of the query's points


class NearestCall(NamedTuple):
    query: NearestQuery
    options: dict[str, Any]


def _profile_for(engine: Engine, word: str) -> str:
    profiles = engine.graph.profiles
    if len(profiles) == 1:
        return next(iter(profiles))
    mode = TRAVEL_MODES.get(word, "")
    of_that_mode = (name for name, profile in profiles.items() if profile.metadata.travel_mode == mode)
    for name in (word, _USUAL_PROFILES.get(mode), *of_that_mode):
        if name in profiles:
            return name
    raise OsrmError("InvalidValue", f"This graph has the profiles {', '.join(profiles)}, and none for {quoted(word)}.")


def _shared_fields(profile: str, options: dict[str, Any], order: Iterable[int]) -> dict[str, Any]:
    """What all services take. `order` lists the coordinates as the query will."""
    fields: dict[str, Any] = {"profile": profile, "radius_m": None, "snapping": options.get("snapping", "default")}
    if any(options.get("exclude", ())):
        fields["avoid"] = {"classes": options["exclude"]}
    for name, field in _PER_POINT_OPTIONS.items():
        if name in options:
            fields[field] = [options[name][index] for index in order]
    for name in TIMES:
        if name in options:
            fields[name] = options[name]
    return fields


def _path_fields(options: dict[str, Any]) -> dict[str, Any]:
    overview = options.get("overview", "simplified")
    return {
        "geometry": options.get("geometries", "polyline") if overview != "false" or options.get("steps") else "none",
        "simplify": overview == "simplified",
        "steps": options.get("steps", False),
        "annotations": bool(options.get("annotations")),
        "speed_annotations": any(name in SPEED_ANNOTATIONS for name in options.get("annotations", ())),
        "roundabout_exits": True,
        **{name: options[name] for name in NAVIGATION if name in options},
    }


def _check_waypoints(stops: Sequence[int], count: int) -> None:
    if (stops[0], stops[-1]) != (0, count - 1) or list(stops) != sorted(stops):
        raise OsrmError("InvalidValue", "waypoints must rise from the first coordinate to the last.")


def translate_route(engine: Engine, call: Call) -> RouteCall:
    """A client sends the same options each time, so short ones are remembered."""
    profile = engine.profile(_profile_for(engine, call.profile))
    texts = tuple(call.options.items())
    is_short = len(call.points) == 2 and (not texts or len(str(texts)) <= _MAX_REMEMBERED_CHARACTERS)
    translate = _route_template if is_short else _route_template.__wrapped__
    template, options = translate(profile.name, profile.metadata.travel_mode, texts, len(call.points))
    return RouteCall(template.with_fields(points=call.points), options)


@lru_cache(256)
def _route_template(profile: str, mode: str, texts: tuple[tuple[str, str], ...], count: int) -> RouteCall:
    options = read_options(dict(texts), ROUTE, count, min_points=2)
    stops = options.get("waypoints") or range(count)
    if options.get("alternatives", 0) > MAX_ALTERNATIVES:
        raise OsrmError("TooBig", f"There can be {MAX_ALTERNATIVES} alternatives at most.")
    _check_waypoints(stops, count)
    keeps_direction = options.get("continue_straight")
    fields = _shared_fields(profile, options, range(count)) | _path_fields(options)
    fields |= {
        "points": [(0, 0)] * count,
        "alternatives": options.get("alternatives", 0) if count == 2 else 0,
        "continue_straight": mode == "driving" if keeps_direction is None else keeps_direction,  # as in OSRM's profiles
        "pass_through": sorted(set(range(count)).difference(stops)),
    }
    return RouteCall(parse(_RouteQuery, fields), options)


def translate_trip(engine: Engine, call: Call) -> TripCall:
    count, texts = len(call.points), call.options
    if texts.get("approaches") in get_args(Approach):
        texts = texts | {"approaches": ";".join([texts["approaches"]] * count)}
    options = read_options(texts, TRIP, count, min_points=2)
    ends = {"start": options.get("source", "any"), "end": options.get("destination", "any")}
    order, roundtrip = list(range(count)), options.get("roundtrip", True)
    if roundtrip and ends == {"start": "any", "end": "last"}:  # OSRM's returns there, and so starts there too.
        order, ends = [count - 1, *order[:-1]], {"start": "first", "end": "any"}
    fields = _shared_fields(_profile_for(engine, call.profile), options, order) | _path_fields(options) | ends
    fields |= {"points": [call.points[index] for index in order], "roundtrip": roundtrip}
    return TripCall(parse(_TripQuery, fields), options, order)


def translate_match(engine: Engine, call: Call) -> MatchCall:
    count = len(call.points)
    options = read_options(call.options, MATCH, count, min_points=2)
    stops = options.get("waypoints")
    if stops:
        _check_waypoints(sorted(stops), count)
    times = options.get("timestamps")
    if times and (times != sorted(times) or times[-1] > _MAX_TIMESTAMP):
        raise OsrmError("InvalidValue", "timestamps are in seconds, and must not fall.")

    # The points and the times have been checked already, and are too many to check again for nothing.
    accuracies_m = options.pop("radiuses", None)
    fields = _shared_fields(_profile_for(engine, call.profile), options, range(count)) | _path_fields(options)
    has_point_options = accuracies_m or "bearings" in options or "approaches" in options
    fields |= {"points": call.points if has_point_options else call.points[:2], "accuracy_m": accuracies_m}
    max_gap_s = math.inf if options.get("gaps") == "ignore" else None
    trace = {"points": call.points, "times": times, "stops": stops or [*range(count)], "max_gap_s": max_gap_s}
    return MatchCall(parse(_BareMatchQuery, fields).with_fields(**trace), options)


def translate_table(engine: Engine, call: Call) -> TableCall:
    options = read_options(call.options, TABLE, len(call.points), min_points=2)
    rows, columns = (options.get(side) or list(range(len(call.points))) for side in ("sources", "destinations"))
    sources, destinations = ([call.points[index] for index in side] for side in (rows, columns))
    order = rows if rows == columns else rows + columns
    fields = _shared_fields(_profile_for(engine, call.profile), options, order)
    fields |= {"sources": sources, "destinations": None if rows == columns else destinations}
    return TableCall(parse(TableQuery, fields), options, order)


def translate_nearest(engine: Engine, call: Call) -> NearestCall:
    options = read_options(call.options, NEAREST, len(call.points), min_points=1)
    if len(call.points) > 1:
        raise OsrmError("InvalidOptions", "The nearest service takes one coordinate.")
    if options.get("number", 1) > MAX_NEAREST:
        raise OsrmError("TooBig", f"number can be {MAX_NEAREST} at most.")
    fields = _shared_fields(_profile_for(engine, call.profile), options, [0])
    fields |= {"point": call.points[0], "count": options.get("number", 1)}
    return NearestCall(parse(NearestQuery, fields), options)
