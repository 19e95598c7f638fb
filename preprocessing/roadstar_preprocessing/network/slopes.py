"""What hills make of each dart: its duration, its preference, and whether it is too steep."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, offsets, spans
from roadstar.core.units import CM_PER_METRE
from roadstar.graph.network import FERRY, PUSHED, STEPS, is_contraflow
from roadstar_preprocessing.elevation.smoothing import MIN_SEGMENT_M
from roadstar_preprocessing.network.layout import Layout
from roadstar_preprocessing.network.rules import Rules
from roadstar_preprocessing.profiles.schema import Slopes, at_grades

_MAX_BULGE_M = 5  # above or below the even slope between an edge's two ends


class SlopeEffects(NamedTuple):
    """For each edge, forward and backward."""

    slowness: Array  # a factor on its duration
    preference: Array  # likewise
    is_too_steep: Array


def feels_slopes(layout: Layout, rules: Rules) -> bool:
    return layout.elevation is not None and rules.profile.slopes != Slopes()


def bulges(layout: Layout, ends: Array) -> Array:
    """The point of each edge that strays furthest from an even slope, where that is far.

    A trip that starts in mid-edge takes its share of the edge's time. That holds only if it is cut at such points.
    """
    height, offset = np.append(0, np.cumsum(_rises(layout), dtype=float)), layout.roads.points.offset
    first, last = ends.T
    point, edge = spans(first, last), np.arange(len(ends)).repeat(last - first)
    share = (offset[point] - offset[first][edge]) / (offset[last] - offset[first])[edge]
    bulge = np.abs(height[point] - height[first][edge] - share * (height[last] - height[first])[edge])
    greatest = np.maximum.reduceat(bulge, offsets(last - first)[:-1])
    return np.asarray(point[(bulge == greatest[edge]) & (bulge > _MAX_BULGE_M)])


def slope_effects(layout: Layout, rules: Rules, dart_point: Array, edge_tags: Array) -> SlopeEffects:
    if not feels_slopes(layout, rules):
        level = np.broadcast_to(1, (len(edge_tags), 2))
        return SlopeEffects(level, level, np.broadcast_to(False, level.shape))
    first, last = dart_point[::2], dart_point[1::2]
    point, tags = spans(first, last), edge_tags.repeat(last - first)
    length_m = np.diff(layout.roads.points.offset)[point] / CM_PER_METRE
    percent = 100 * _rises(layout)[point] / np.maximum(length_m, MIN_SEGMENT_M)
    percent[rules.ways["flags"][tags] & (FERRY | STEPS) > 0] = 0  # The speed on steps allows for their slope.

    def total(values: Array) -> Array:
        return np.add.reduceat(values, offsets(last - first)[:-1])

    def on_side(side: int) -> SlopeEffects:
        grade = -percent if side else percent
        effort = length_m * _slowness(rules, tags, side, grade)
        minded = np.where(rules.ways["has_incline"][tags], 0, grade)
        return SlopeEffects(
            slowness=total(effort) / total(length_m),
            preference=total(effort * at_grades(rules.profile.slopes.preference, minded)) / total(effort),
            is_too_steep=total(rules.profile.slopes.forbid(minded)) > 0,
        )

    return SlopeEffects._make(map(np.column_stack, zip(on_side(0), on_side(1), strict=True)))


def _rises(layout: Layout) -> Array:
    """From each point to the next; 0 where that is unknown."""
    assert layout.elevation
    return np.nan_to_num(np.diff(layout.elevation.height))


def _slowness(rules: Rules, tags: Array, side: int, grade: Array) -> Array:
    """Of each segment. Where pushing is quicker than riding, a cyclist pushes."""
    slopes, pushing, flags = rules.profile.slopes, rules.profile.pushing, rules.ways["flags"]
    uncapped, ceiling = (rules.ways[column][tags, side] for column in ("uncapped_kmh", "ceiling_kmh"))
    is_pushed = (flags[tags] & PUSHED > 0) | is_contraflow(flags, 2 * tags + side)
    pushed_kmh = np.minimum(uncapped, pushing.kmh) * at_grades(pushing.slope_speed, grade)
    ridden_kmh = uncapped * at_grades(slopes.speed, grade)
    if pushing.slope_speed:
        ridden_kmh = np.maximum(ridden_kmh, pushed_kmh)
    kmh = np.minimum(np.where(is_pushed, pushed_kmh, ridden_kmh), ceiling)
    return np.asarray(np.divide(np.minimum(uncapped, ceiling), kmh, out=np.ones(len(kmh)), where=kmh > 0))
