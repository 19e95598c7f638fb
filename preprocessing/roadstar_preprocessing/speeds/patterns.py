"""From a table of typical speeds to the pattern of each stretch of one profile's roads.

Rows are applied from the broad to the narrow: all roads, a class, a way, a pair of nodes. At each hour a speed
replaces what the broader ones gave, and a factor multiplies it.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, distinct, frozen, grouped, offsets
from roadstar.core.units import HOURS_PER_WEEK, PACE_AT_1_KMH
from roadstar.graph.network import FERRY, LINK, Network
from roadstar.graph.roads import ROAD_CLASSES, Roads
from roadstar.graph.sections import sort_keys
from roadstar.timing.typical import NO_TYPICAL_SPEEDS, PART, SPEED_SCALE, UNKNOWN, TypicalSpeeds
from roadstar.timing.zones import TimeZones
from roadstar.traffic.matching import SegmentMatches, WayMatches, match_segments, match_ways
from roadstar.traffic.reports import MAX_KMH, SEGMENT
from roadstar_preprocessing.profiles.schema import Profile
from roadstar_preprocessing.speeds.table import CLASS_NAMES, ON_A_CLASS, TRAVEL_MODES, SpeedTable

_PATTERNS_AT_ONCE = 1 << 14
_NO_WEEK = 0
_ROUNDING_TICKS = 2  # A duration that is this close to a speed's was worked out from it.


class _Weeks(NamedTuple):
    """What a table says of each road that it names, all week. Week 0 says nothing."""

    roads: Array  # as in the table
    road_week: Array
    values: Array  # [week, speed row]: as in the table, and 0 where it has none
    hour_row: Array


class _Parts(NamedTuple):
    dart: Array
    stop: Array
    week: Array  # of its pair of nodes


class ProfileRoads(NamedTuple):
    """Those to which speeds are to be given."""

    roads: Roads
    zones: TimeZones
    network: Network
    profile: Profile
    dart_kmh: Array  # the profile's round figure


def typical_speeds(table: SpeedTable, target: ProfileRoads, dropped: Counter[str]) -> TypicalSpeeds:
    roads, zones, network, profile, _ = target
    edges, first_vertex = network.edges, network.edges.dart_first_vertex
    is_for_mode = table.roads["mode"] == TRAVEL_MODES.index(profile.travel_mode)
    if not is_for_mode.any():
        return NO_TYPICAL_SPEEDS
    weeks = _weeks(table, is_for_mode)
    on_ways, on_segments = match_ways(roads, edges, weeks.roads), match_segments(roads, edges, weeks.roads)
    is_open = np.diff(first_vertex) > 0
    is_class = weeks.roads["directions"] == ON_A_CLASS
    on_ways = WayMatches._make(column[is_open[on_ways.dart] & ~is_class[on_ways.report]] for column in on_ways)
    on_segments = SegmentMatches._make(column[is_open[on_segments.dart]] for column in on_segments)
    _count_matches(weeks.roads, np.concatenate([on_ways.report, on_segments.report]), dropped)

    way_week = np.zeros(len(edges.dart_point), np.int64)
    way_week[on_ways.dart] = weeks.road_week[on_ways.report]
    class_week = np.zeros(len(CLASS_NAMES), np.int64)
    class_week[weeks.roads["id"][is_class]] = weeks.road_week[is_class]
    darts = np.flatnonzero(is_open)
    bounds = [(darts, network.vertices.length[first_vertex[darts]]), (on_segments.dart, on_segments.stop)]
    bounds.append((on_segments.dart[on_segments.start > 0], on_segments.start[on_segments.start > 0]))
    keys = distinct(np.concatenate([sort_keys(*each) for each in bounds]))
    parts = _Parts(keys >> 32, keys.astype(np.int32), np.zeros(len(keys), np.int64))
    segment_parts = np.searchsorted(keys, sort_keys(on_segments.dart, on_segments.stop))
    parts.week[segment_parts] = weeks.road_week[on_segments.report]

    edge = parts.dart // 2
    way, flags = edges.way[edge], edges.flags[edge]
    own_class = class_week[roads.ways.road_class[way]]
    link_class = class_week[roads.ways.road_class[way] + len(ROAD_CLASSES)]
    traits = np.column_stack(
        [
            np.where(flags & FERRY, _NO_WEEK, class_week[CLASS_NAMES.index("all")]),
            np.where((flags & LINK > 0) & (link_class != _NO_WEEK), link_class, own_class),
            way_week[parts.dart],
            parts.week,
            np.rint(_built_kmh(target, parts.dart) * SPEED_SCALE),
            np.rint(roads.ways.speed_limit[way, parts.dart % 2].clip(max=MAX_KMH) * SPEED_SCALE),
            zones.of_points(edges.dart_point[2 * edge]),
        ]
    ).astype(np.int32)
    traits, part_traits = _distinct_rows(traits)
    top_kmh = min(profile.speed_limits.top_kmh, MAX_KMH)
    pieces = np.split(traits, range(_PATTERNS_AT_ONCE, len(traits), _PATTERNS_AT_ONCE))
    patterns, traits_pattern = _distinct_rows(
        np.concatenate([_patterns(each, weeks.values, top_kmh) for each in pieces])
    )
    return _packed(parts, traits_pattern[part_traits], patterns, weeks.hour_row, len(edges.dart_point))


def _weeks(table: SpeedTable, is_wanted: Array) -> _Weeks:
    """Of some of its roads. Where rows for one overlap, that with fewer hours wins, and then the later."""
    rows, roads, hour_sets = table.rows, table.roads[is_wanted], table.hours
    is_named = np.zeros((HOURS_PER_WEEK, len(hour_sets)), np.bool_)
    for number, hours in enumerate(hour_sets):
        is_named[[hour % HOURS_PER_WEEK for hour in hours], number] = True
    is_named, hour_row = _distinct_rows(is_named)

    place = np.cumsum(is_wanted)  # in `values`
    values = np.zeros((1 + len(roads), len(is_named)), np.float32)
    first, by_hours = grouped(rows["hours"], len(hour_sets))
    for number in sorted(range(len(hour_sets)), key=lambda number: -len(hour_sets[number])):
        chosen = rows[by_hours[first[number] : first[number + 1]]]
        chosen = chosen[is_wanted[chosen["road"]]]
        values[np.ix_(place[chosen["road"]], np.flatnonzero(is_named[:, number]))] = chosen["value"][:, None]
    values, road_week = _distinct_rows(values)  # Nothing sorts before a row of zero bytes.
    return _Weeks(roads, road_week[1:], values, hour_row.astype(np.uint8))


def _count_matches(named: Array, matched: Array, dropped: Counter[str]) -> None:
    is_matched = np.zeros(len(named), np.bool_)
    is_matched[matched] = True
    is_way, is_pair = named["directions"] > SEGMENT, named["directions"] == SEGMENT
    ways, found_ways = (len(distinct(named["id"][chosen])) for chosen in (is_way, is_way & is_matched))
    counts = {
        "typical speeds: ways": found_ways,
        "typical speeds: ways that this profile lacks": ways - found_ways,
        "typical speeds: pairs of nodes": int((is_pair & is_matched).sum()),
        "typical speeds: pairs of nodes that are no segment of this profile": int((is_pair & ~is_matched).sum()),
        "typical speeds: classes of road": int((named["directions"] == ON_A_CLASS).sum()),
    }
    dropped.update(+Counter(counts))


def _built_kmh(target: ProfileRoads, darts: Array) -> Array:
    """The profile's round figure, so that roads share it; unless a timetable or the map's own speed overrules that."""
    vertices, rows = target.network.vertices, target.network.edges.dart_first_vertex[darts]
    kmh, ticks = target.dart_kmh[darts], vertices.duration[rows]
    kmh_ticks = vertices.length[rows] * PACE_AT_1_KMH
    return np.where(np.abs(kmh_ticks / kmh - ticks) < _ROUNDING_TICKS, kmh, kmh_ticks / ticks)


def _patterns(traits: Array, values: Array, top_kmh: float) -> Array:
    """For each row of traits, its speeds and then its zone."""
    *weeks, built, limit, zone = traits.T
    built_kmh, limit_kmh = built[:, None] / SPEED_SCALE, np.where(limit, limit / SPEED_SCALE, np.inf)[:, None]
    kmh, is_known = built_kmh, np.zeros((len(traits), values.shape[1]), np.bool_)
    for week, is_class in zip(weeks, (True, True, False, False), strict=True):
        value = values[week]
        stated = np.minimum(value, limit_kmh) if is_class else value  # A class's speed knows nothing of a road's sign.
        kmh = np.select([value > 0, value < 0], [stated, kmh * -value], kmh)
        is_known |= value != 0
    speeds = np.rint(np.minimum(kmh, np.maximum(top_kmh, built_kmh)).clip(max=MAX_KMH) * SPEED_SCALE).clip(min=1)
    return np.column_stack([np.where(is_known, speeds, UNKNOWN), zone]).astype(np.uint16)


def _packed(parts: _Parts, part_pattern: Array, patterns: Array, hour_row: Array, dart_count: int) -> TypicalSpeeds:
    """Neighbouring parts with one pattern become one, and a dart of which nothing is known has none."""
    speeds, zone = patterns[:, :-1], patterns[:, -1]
    is_known = np.bincount(parts.dart, (speeds != UNKNOWN).any(axis=1)[part_pattern], dart_count) > 0
    ends_run = np.append((np.diff(parts.dart) != 0) | (np.diff(part_pattern) != 0), True)
    is_kept = ends_run & is_known[parts.dart]
    if not is_kept.any():
        return NO_TYPICAL_SPEEDS
    packed = np.empty(is_kept.sum(), PART)
    packed["stop"], packed["pattern"] = parts.stop[is_kept], part_pattern[is_kept]
    speed, same_row = _distinct_rows(speeds.T)
    first_part = offsets(np.bincount(parts.dart[is_kept], minlength=dart_count))
    return frozen(TypicalSpeeds(first_part, packed, speed, zone, same_row[hour_row].astype(np.uint8)))


def _distinct_rows(matrix: Array) -> tuple[Array, Array]:
    """And which of them each row is. Compared as bytes, they sort several times as fast."""
    matrix = np.ascontiguousarray(matrix)
    opaque = matrix.view(np.dtype((np.void, matrix.shape[1] * matrix.itemsize))).ravel()
    _, first, inverse = np.unique(opaque, return_index=True, return_inverse=True)
    return matrix[first], inverse
