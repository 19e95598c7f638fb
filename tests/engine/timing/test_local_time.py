"""Reading a request's time, and telling the times of its route."""

from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from roadstar import InvalidRequestError
from tests.support.drawn_map import DrawnMap

ON_THE_GUADIANA = (-7.5, 37.2)  # Spain lies 8 km to the east, and is an hour ahead.


@pytest.fixture(scope="module")
def long_road(tmp_path_factory):
    """It takes about 20 minutes, in Germany."""
    return DrawnMap(tmp_path_factory.mktemp("long") / "map", "a---b---c", ["abc"], scale=40)


@pytest.mark.parametrize(
    "time",
    [
        "2027-07-01T08:00",
        "2027-07-01 08:00:00.000",
        "2027-07-01T06:00Z",
        "2027-07-01t06:00:00z",
        "2027-07-01T11:30+05:30",
        "2027-07-01T08:00 02:00",
        datetime(2027, 7, 1, 8),
        datetime(2027, 7, 1, 2, tzinfo=ZoneInfo("America/New_York")),
        np.datetime64("2027-07-01T08:00"),
        pd.Timestamp("2027-07-01T06:00Z"),
    ],
)
def test_the_forms_of_a_time(long_road, time):
    assert long_road.trip("a", "c", depart_at=time).departure.isoformat() == "2027-07-01T08:00:00+02:00"
    assert long_road.trip("a", "c", arrive_by=time).arrival.isoformat() == "2027-07-01T08:00:00+02:00"


def test_a_date_is_its_midnight_and_now_is_now(long_road):
    assert long_road.trip("a", "c", depart_at=date(2027, 1, 1)).departure.isoformat() == "2027-01-01T00:00:00+01:00"
    assert abs(long_road.trip("a", "c", depart_at="now").departure - datetime.now(UTC)) < timedelta(minutes=1)


def test_without_a_time_there_is_none(long_road):
    route = long_road.trip("a", "c")
    assert (route.departure, route.arrival, route.legs[0].departure) == (None, None, None)


@pytest.mark.parametrize(
    ("departure", "arrival_starts", "offsets"),
    [
        ("2027-12-31T23:55", "2028-01-01T00:", ("+01:00", "+01:00")),
        ("2027-03-28T01:55", "2027-03-28T03:", ("+01:00", "+02:00")),
        ("2027-10-31T02:55", "2027-10-31T02:", ("+02:00", "+01:00")),  # the first of two such times
        ("2027-03-28T02:30", "2027-03-28T03:", ("+02:00", "+02:00")),  # which the clocks skip
    ],
)
def test_across_midnight_and_changes_of_the_clocks(long_road, departure, arrival_starts, offsets):
    route = long_road.trip("a", "b", "c", depart_at=departure)
    assert route.arrival.isoformat().startswith(arrival_starts)
    assert (route.departure.isoformat()[-6:], route.arrival.isoformat()[-6:]) == offsets
    assert (route.arrival - route.departure).total_seconds() == approx(route.duration_s, abs=0.5)
    assert long_road.trip("a", "b", "c", arrive_by=route.arrival).departure == route.departure


def test_a_rule_holds_in_both_of_a_repeated_hour(fork):
    drawn = fork({"access:conditional": "no @ (02:15-02:45)"})
    times = "02:30+02:00", "02:50+02:00", "02:05+01:00", "02:30+01:00"
    is_barred = ["m" not in drawn.route("s", "t", depart_at=f"2027-10-31T{time}") for time in times]
    assert is_barred == [True, False, False, True]


def test_each_road_keeps_the_time_of_its_own_zone(draw):
    ways = {"ab": {"highway": "primary"}, "bc": {"access:conditional": "no @ (13:00-14:00)"}, "bdec": {}}
    drawn = draw("a" + "-" * 59 + "b---c\n" + " " * 60 + "d---e", ways, scale=10, origin=ON_THE_GUADIANA)
    route = drawn.trip("a", "c", depart_at="2027-03-01T12:00")
    assert (route.departure.utcoffset(), route.arrival.utcoffset()) == (timedelta(0), timedelta(hours=1))
    assert drawn.spell(route) == "abdec"
    assert drawn.route("a", "c", depart_at="2027-03-01T13:00") == "abc"
    assert drawn.trip("a", "c", arrive_by="2027-03-01T12:00").arrival.isoformat() == "2027-03-01T12:00:00+01:00"


def test_a_route_of_several_days(draw):
    ways = {"ab": {"highway": "path"}, "bc": {"foot:conditional": "no @ (Tu-Fr)"}, "bdec": {}}
    drawn = draw("a" + "-" * 99 + "b-c\n" + " " * 100 + "d-e", ways, scale=100, origin=(8, 50), profile="foot")
    assert drawn.trip("a", "b").duration_s > 2 * 86_400
    assert drawn.route("a", "c", depart_at="2027-03-01T08:00") == "abdec"
    assert drawn.route("a", "c", depart_at="2027-03-04T08:00") == "abc"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"depart_at": "now", "arrive_by": "now"}, "one of the two"),
        ({"depart_at": "2027-03-01-02:00"}, "depart_at: .*ISO 8601"),
        ({"depart_at": "08:00"}, "depart_at: .*ISO 8601"),
        ({"arrive_by": "2027-02-30T08:00"}, "arrive_by: .*ISO 8601"),
        ({"depart_at": 1_800_000_000}, "ISO 8601"),
        ({"depart_at": pd.NaT}, "depart_at"),
        ({"depart_at": "0001-01-01T00:00"}, "a year from"),
        ({"depart_at": "now", "algorithm": "ch"}, "cannot follow the clock"),
    ],
)
def test_a_bad_time_is_refused(long_road, options, cause):
    with pytest.raises(InvalidRequestError, match=cause):
        long_road.trip("a", "c", **options)
