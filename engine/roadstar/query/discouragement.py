"""What one request discourages, found on a profile's network."""

from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from roadstar.api.avoidance import Discourage
from roadstar.core.arrays import Array
from roadstar.core.sphere import metres_between
from roadstar.core.units import DEGREE, INFINITY
from roadstar.graph.factors import MAX_FACTOR, NO_DEAR_SECTIONS, ClassFactors, DearSections, multiplied
from roadstar.graph.metric import MetricName
from roadstar.graph.roads import Ways
from roadstar.graph.sections import sections, united
from roadstar.query.areas import AreaSearch
from roadstar.storage.manifest import Manifest

_MIN_CEILING = 100.0
_DEAREST_CROSSING = 8  # times the least that the straight line across a map could cost


class Discouragement(NamedTuple):
    classes: ClassFactors = ()
    dear: DearSections = NO_DEAR_SECTIONS
    ceiling: float = MAX_FACTOR


NO_DISCOURAGEMENT = Discouragement()


def factor_ceiling(manifest: Manifest, profile: str, metric: MetricName) -> float:
    """A larger factor counts as this one, so that a route across the map still has a cost that fits in 32 bits."""
    crossing = _diagonal_m(manifest.bounds) * manifest.profiles[profile].heuristic_scales[metric].cost_per_metre
    return min(max(INFINITY // (1 + _DEAREST_CROSSING * crossing), _MIN_CEILING), MAX_FACTOR)


@lru_cache(1)
def _diagonal_m(bounds: tuple[float, ...]) -> float:
    return float(metres_between(*(degrees * DEGREE for degrees in bounds)))


def find_discouraged(discourage: Discourage, ways: Ways, search: AreaSearch, ceiling: float) -> Discouragement:
    classes = sorted((name, min(factor, ceiling)) for name, factor in discourage.classes.items() if factor > 1)
    found = _in_areas(discourage, search) + _on_ways(discourage, ways, search)
    return Discouragement(tuple(classes), multiplied(found), ceiling)


def _in_areas(discourage: Discourage, search: AreaSearch) -> list[DearSections]:
    """The polygons of one area count once where they overlap."""
    polygons = search.polygons("discourage.areas", [each["area"] for each in discourage.areas])
    found = []
    for area, own in groupby(polygons, attrgetter("area")):
        inside = united(*(each for _, roads in own for each in (_whole(roads.edges, search), roads.sections)))
        if (factor := discourage.areas[area]["factor"]) > 1:
            found.append(DearSections(inside, np.full(len(inside), factor)))
    return found


def _on_ways(discourage: Discourage, ways: Ways, search: AreaSearch) -> list[DearSections]:
    """A way that is named twice is looked up once."""
    factor_of: dict[int, float] = {}
    for each in discourage.ways:
        if each["factor"] > 1:
            factor_of[each["way"]] = factor_of.get(each["way"], 1) * each["factor"]
    if not factor_of:
        return []
    rows, named = ways.with_ids(np.array(list(factor_of)))
    edges, row = search.edges.of_ways(rows)
    order = np.argsort(edges)
    factors = np.array(list(factor_of.values()), float)[named[row[order]]]
    return [DearSections(_whole(edges[order], search), factors.repeat(2))]


def _whole(edges: Array, search: AreaSearch) -> Array:
    """Both darts of each."""
    darts = (2 * edges).repeat(2)
    darts[1::2] += 1
    offsets = search.search.points.offset[search.edges.dart_point[darts]]
    return sections(darts, 0, (offsets[1::2] - offsets[::2]).repeat(2))
