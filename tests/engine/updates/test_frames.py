import numpy as np
import osmnx
import pandas as pd
import pytest

from roadstar import InvalidRequestError


@pytest.fixture
def city(draw):
    return draw("    e\na-b---c-d\n\n    f", ["ab", "bec", "bfc", "cd"])


@pytest.fixture
def edges(city):
    return osmnx.graph_to_gdfs(city.router.to_networkx(), nodes=False)


@pytest.fixture
def north(city, edges):
    """The key of the short way from b to c."""
    return edges.index[(edges.osmid == city.way_ids["bec"]) & ~edges.reversed][0]


def route(city, speeds, trip="ad"):
    return city.router.with_traffic(speeds).route([city[name] for name in trip])


def test_a_frame_changes_one_of_two_parallel_edges_in_one_direction(city, edges, north):
    edges.loc[north, "speed_kph"] = 1
    forms = [
        edges,
        edges.speed_kph,
        edges.reset_index(),
        pd.Series({north: 1}),
        pd.DataFrame([(*north, 1)], columns=["u", "v", "key", "kmh"]).astype(str),
        edges.assign(travel_time=edges.travel_time.where(edges.speed_kph.isna(), np.inf)).drop(columns="speed_kph"),
    ]
    for speeds in forms:
        assert [city.spell(route(city, speeds, trip)) for trip in ("ad", "da")] == ["abfcd", "dceba"]


def test_travel_times_hold_as_given(city, edges):
    assert route(city, edges).duration_s == city.trip("a", "d").duration_s
    delay = route(city, edges.travel_time + 10).duration_s - city.trip("a", "d").duration_s
    assert delay == pytest.approx(30, abs=0.011)


def test_without_a_key_a_row_stands_for_all_parallel_edges(city, north):
    slowed = route(city, pd.DataFrame({"u": [north[0]], "v": [north[1]], "speed": [1]}))
    assert city.spell(slowed) == "abecd" and slowed.duration_s > 500


def test_a_travel_time_as_built_never_contradicts_a_speed(city, edges):
    expected = route(city, edges.assign(speed_kph=25)).duration_s
    for frame in edges.round(1), edges.reset_index().drop(columns="key"):
        assert route(city, frame.assign(speed_kph=25)).duration_s == expected


def test_a_frame_may_also_name_ways(city):
    speeds = pd.DataFrame({"way": [city.way_ids["bec"]], "kmh": [1.0], "direction": [None], "note": ["works"]})
    assert city.spell(route(city, speeds)) == city.spell(route(city, speeds.set_index("way").kmh)) == "abfcd"


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda edges: edges.reset_index().assign(key=1, kmh=5), r", 1\) is not an edge .* 4 of 8 rows"),
        (lambda edges: edges.assign(kmh=-5), "not a speed of 0 to 500"),
        (lambda edges: edges.assign(travel_time=0), "not a speed of 0 to 500"),
        (lambda edges: edges.assign(kmh="slow"), "the kmh 'slow' is not a number"),
        (lambda edges: edges.assign(kmh=5, speed_kph=6), "kmh and speed_kph could each be"),
        (lambda edges: edges.assign(speed_kph=5, travel_time=1), "does not fit its speed"),
        (lambda edges: edges["length"], "name a column, or the series"),
    ],
)
def test_a_frame_that_cannot_be_applied_is_refused_with_the_cause(city, edges, spoil, words):
    with pytest.raises(InvalidRequestError, match=words):
        city.router.with_traffic(spoil(edges))
