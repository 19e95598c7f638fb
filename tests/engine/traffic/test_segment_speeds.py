"""A segment's speed changes that segment only."""

from itertools import pairwise

import numpy as np
import pytest
import shapely
from pytest import approx

from tests.support.trips import ACROSS_TOWN


@pytest.fixture
def street(draw):
    """Each segment takes 14.4 s."""
    return draw("a---b---c---d---e", ["abcde"])


@pytest.mark.parametrize("metric", ["time", "distance"])
def test_in_annotations_and_for_trips_that_start_or_end_in_mid_edge(street, metric):
    router = street.router.with_traffic(street.speeds(bc=10, cd=100, dc=5))
    (leg,) = router.route([street["a"], street["e"]], annotations=True, metric=metric).legs
    assert leg.annotations.durations_s == approx([14.4, 36, 3.6, 14.4], abs=0.03)
    points = [street.at("a", east=east) for east in (50, 150, 250, 350)]
    expected = [0, 25.2, 45, 54], [14.4, 0, 19.8, 28.8], [57.6, 43.2, 0, 9], [100.8, 86.4, 43.2, 0]
    routes = [[router.route([start, end], metric=metric).duration_s for end in points] for start in points]
    assert np.array(routes) == approx(np.array(expected), abs=0.05)
    assert router.table(points, metric=metric).durations_s.tolist() == routes


def test_in_an_isochrone(street):
    router = street.router.with_traffic(street.speeds(de=1))
    (feature,) = router.isochrone(street["a"], limits_s=[50])["features"]
    area = shapely.geometry.shape(feature["geometry"])
    assert [area.contains(shapely.Point(street.at("d", east=east))) for east in (-20, 30)] == [True, False]


def test_a_routes_own_speeds_sent_back_change_nothing(town):
    before = town.route(ACROSS_TOWN, annotations=True)
    parts = before.legs[0].annotations
    assert sum(parts.turn_durations_s) > 10
    assert sum(parts.durations_s) + sum(parts.turn_durations_s) == approx(before.duration_s)
    speeds = [
        {"from_node": start, "to_node": end, "kmh": 3.6 * metres / seconds}
        for (start, end), metres, seconds in zip(
            pairwise(parts.node_ids), parts.distances_m, parts.durations_s, strict=True
        )
    ]
    after = town.with_traffic(speeds).route(ACROSS_TOWN, annotations=True)
    assert after.legs[0].annotations.node_ids == parts.node_ids
    assert after.legs[0].annotations.durations_s == approx(parts.durations_s, abs=0.021)
    assert after.duration_s == approx(before.duration_s, abs=0.05)
