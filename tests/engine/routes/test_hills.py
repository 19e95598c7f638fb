import pickle
from xml.etree import ElementTree

import numpy as np
import pytest
from pytest import approx

from roadstar import InvalidRequestError
from tests.support.terrain import ridge, rising_east

ROAD = "a-------b-------c-------d", ["abc", "dc"]


@pytest.fixture
def slope(draw_on):
    return draw_on(rising_east(5), *ROAD)


@pytest.mark.parametrize(
    "options", [{}, {"geometry": "none"}, {"simplify": True}, {"depart_at": "now"}, {"trace": True}]
)
def test_a_route_counts_just_what_it_travels(slope, options):
    route = slope.trip(slope.at("a", east=100), "d", slope.at("b", east=50), **options)
    assert (route.ascent_m, route.descent_m) == approx((25, 17.5), abs=0.3)
    assert route.elevations_m is None


@pytest.mark.parametrize("simplify", [False, True])
@pytest.mark.parametrize("east", [(60, 530), (530, 60), (210, 260), (260, 210), (0, 600)])
def test_each_point_has_its_height_in_a_route_a_trip_and_a_matching(slope, east, simplify):
    points, options = [slope.at("a", east=metres) for metres in east], {"elevation": True, "simplify": simplify}
    found = [
        slope.router.route(points, **options),
        slope.router.trip(points, roundtrip=False, **options),
        *slope.router.match(points, accuracy_m=1, **options).matchings,
    ]
    for route in found:
        metres = np.interp(route.coordinates[:, 0], [slope["a"][0], slope["d"][0]], [0, 600])
        assert route.elevations_m == approx(300 + metres / 20, abs=0.3)
        assert route.ascent_m - route.descent_m == approx((east[1] - east[0]) / 20, abs=0.3)


def test_many_routes_climb_as_single_ones_do(draw_on):
    town = draw_on(ridge(200, 20, 200), *ROAD)
    starts, end = [town.at("a", east=metres) for metres in (30, 250, 500)], town.at("a", east=350)
    frame = town.router.routes(starts, [end])
    single = [town.router.route([start, end]) for start in starts]
    assert frame[["ascent_m", "descent_m"]].values.tolist() == [[each.ascent_m, each.descent_m] for each in single]


def test_gpx_has_the_heights_even_after_pickling(slope):
    gpx = ElementTree.fromstring(pickle.loads(pickle.dumps(slope.trip("a", "d"))).to_gpx().encode())
    assert [float(each.text) for each in gpx.iterfind(".//{*}trkpt/{*}ele")] == approx([300, 310, 320, 330], abs=0.3)


def test_heights_need_a_line_and_a_graph_that_has_them(slope, draw):
    with pytest.raises(InvalidRequestError, match="geometry cannot be none"):
        slope.trip("a", "d", elevation=True, geometry="none")
    flat = draw(*ROAD)
    with pytest.raises(InvalidRequestError, match="--elevation"):
        flat.trip("a", "d", elevation=True)
    assert flat.trip("a", "d").ascent_m is None
    assert "ascent_m" not in flat.router.routes([flat["a"]], [flat["d"]])
