"""Each kind of rule, just inside and outside its hours. 1 March 2027 is a Monday."""

import pytest
import shapely
from pytest import approx

from roadstar import NoRouteError

SHORT, LONG = "sambt", "sacdbt"
MONDAY_8, MONDAY_NOON, SUNDAY_8 = "2027-03-01T08:00", "2027-03-01T12:00", "2027-03-07T08:00"
MORNINGS = "(Mo-Fr 07:00-09:00)"
OLDER_MORNINGS = {"hour_on": "07:00", "hour_off": "09:00", "day_on": "Monday", "day_off": "Friday"}


def routes_at(drawn, *times, **options):
    return [drawn.route("s", "t", depart_at=time, **options) for time in times]


@pytest.mark.parametrize(
    "tags",
    [
        {"access:conditional": f"no @ {MORNINGS}"},
        {"motor_vehicle:conditional": f"destination @ {MORNINGS}"},
        {"motor_vehicle:forward:conditional": "no@(mon-fri 7:00 - 9:00)"},
        {"access:conditional": "no @ (Mo-Fr 07:00-09:00; SH off)"},
        {"oneway:conditional": f"-1 @ {MORNINGS}"},
        {"maxheight:conditional": f"1.2 @ {MORNINGS}"},
        {"maxspeed:conditional": f"5 @ {MORNINGS}"},
        {"access:conditional": "no @ (Mo-Fr 07:00-09:00 AND weight>1)"},
        {"opening_hours": "24/7; Mo-Fr 07:00-09:00 off"},
    ],
)
def test_a_rule_binds_in_its_hours_and_never_without_a_time(fork, tags):
    drawn = fork(tags)
    assert routes_at(drawn, MONDAY_8, MONDAY_NOON, SUNDAY_8, None) == [LONG, SHORT, SHORT, SHORT]
    assert [drawn.route("s", "t", arrive_by=time) for time in (MONDAY_8, MONDAY_NOON)] == [LONG, SHORT]


@pytest.mark.parametrize(
    "tags",
    [
        {"access": "no", "access:conditional": f"yes @ {MORNINGS}"},
        {"highway": "residential", "oneway": "-1", "oneway:conditional": f"no @ {MORNINGS}"},
        {"oneway": "reversible", "oneway:conditional": f"yes @ {MORNINGS}; -1 @ (16:00-19:00)"},
        {"maxheight": "1.2", "maxheight:conditional": f"none @ {MORNINGS}"},
    ],
)
def test_a_road_that_is_usually_closed_opens_in_its_hours(fork, tags):
    assert routes_at(fork(tags), MONDAY_8, MONDAY_NOON, SUNDAY_8, None) == [SHORT, LONG, LONG, LONG]


@pytest.mark.parametrize("rule", [{"motor_vehicle": "no"}, {"oneway": "-1"}, {"maxheight": "1.2"}])
def test_the_older_tags_lift_a_rule_outside_their_hours(fork, rule):
    assert routes_at(fork(rule | OLDER_MORNINGS), MONDAY_8, MONDAY_NOON, SUNDAY_8, None) == [LONG, SHORT, SHORT, LONG]


@pytest.mark.parametrize("members", [("sa", "a", "amb"), ("sa", "amb", "bt")])
@pytest.mark.parametrize(
    ("tags", "without_a_time"),
    [
        ({"restriction:conditional": f"no_straight_on @ {MORNINGS}"}, SHORT),
        ({"restriction": "no_straight_on"} | OLDER_MORNINGS, LONG),
    ],
)
def test_turn_restrictions(fork, tags, without_a_time, members):
    drawn = fork(restrictions=[(tags, *members)])
    assert routes_at(drawn, MONDAY_8, MONDAY_NOON, None) == [LONG, SHORT, without_a_time]


@pytest.mark.parametrize("tags", [{"opening_hours": "10:00-18:00"}, {"access:conditional": "no @ (18:00-10:00)"}])
def test_a_gate(fork, tags):
    drawn = fork(nodes={"m": {"barrier": "gate", "access": "yes"} | tags})
    assert routes_at(drawn, MONDAY_8, MONDAY_NOON, "2027-03-01T23:59:59") == [LONG, SHORT, LONG]


def test_a_limit_by_the_clock_binds_only_the_vehicles_that_exceed_it(fork):
    drawn = fork({"maxweight:conditional": "7.5 @ (22:00-06:00)"})
    times = "2027-03-01T23:00", "2027-03-02T01:00", MONDAY_NOON
    assert routes_at(drawn, *times, vehicle={"weight_t": 8}) == [LONG, LONG, SHORT]
    assert routes_at(drawn, *times, vehicle={"weight_t": 7.5}) == [SHORT] * 3


def test_a_road_is_judged_when_the_route_gets_there(fork):
    drawn = fork({"access:conditional": "no @ (08:00-09:00)"})
    to_the_fork = drawn.trip("s", "a").duration_s
    assert 10 < to_the_fork < 20
    assert routes_at(drawn, "2027-03-01T07:59:40", "2027-03-01T07:59:50") == [SHORT, LONG]
    assert routes_at(drawn, "2027-03-01T08:59:40", "2027-03-01T08:59:50") == [LONG, SHORT]


def test_a_speed_limit_that_starts_on_the_way_slows_the_rest_of_it(draw):
    drawn = draw("a-------b", {"ab": {"maxspeed": "50", "maxspeed:conditional": "10 @ (08:00-09:00)"}}, scale=10)
    free, slow = (drawn.trip("a", "b", depart_at=time).duration_s for time in (MONDAY_NOON, MONDAY_8))
    caught = drawn.trip("a", "b", depart_at="2027-03-01T07:59").duration_s
    assert slow > 3 * free
    assert caught == approx(60 + (1 - 60 / free) * slow, abs=0.05)


@pytest.mark.parametrize(
    ("origin", "holiday", "workday"),
    [((10, 50), "2028-10-03", "2028-07-04"), ((-77, 40), "2028-07-04", "2028-10-03")],
)
def test_public_holidays_are_the_country_s(fork, origin, holiday, workday):
    drawn = fork({"access:conditional": "no @ (Mo-Fr; PH off)"}, origin=origin)
    assert routes_at(drawn, f"{holiday}T12:00", f"{workday}T12:00") == [SHORT, LONG]


def test_the_sun_sets_by_the_place_and_the_season(fork):
    drawn = fork({"access:conditional": "no @ (sunset-sunrise)"})
    assert routes_at(drawn, "2027-12-21T17:00", "2027-06-21T21:00", "2027-06-21T22:00") == [LONG, SHORT, LONG]


def test_dates(fork):
    drawn = fork({"access:conditional": "no @ (Nov 15-Apr 15); no @ (2027 Jul 01-2027 Jul 10)"})
    days = "2027-01-10", "2027-04-15", "2027-04-16", "2027-07-05", "2028-07-05"
    assert routes_at(drawn, *(f"{day}T12:00" for day in days)) == [LONG, LONG, SHORT, LONG, SHORT]


@pytest.mark.parametrize("condition", ["wet", "winter", "(Mo-Fr 07:00-09:00 AND snow)", "(25:99-", '"on demand"', ""])
def test_what_is_not_understood_is_counted_and_never_holds(fork, condition):
    drawn = fork({"access:conditional": f"no @ {condition}"})
    assert drawn.dropped("not enforced") == 1
    assert routes_at(drawn, MONDAY_8) == [SHORT]


def test_too_many_times_on_one_way_are_counted(fork):
    drawn = fork({"access:conditional": "; ".join(f"no @ ({hour:02}:00-{hour:02}:30)" for hour in range(7, 14))})
    assert drawn.dropped("different times") == 1


def test_a_point_on_a_road_that_is_closed_then_moves_with_a_warning(fork):
    drawn = fork({"access:conditional": f"no @ {MORNINGS}"})
    inside = drawn.at("m", east=-30)
    assert not drawn.trip("s", inside, depart_at=MONDAY_NOON).warnings
    moved = drawn.trip("s", inside, depart_at=MONDAY_8)
    assert drawn.spell(moved) == "sa"
    assert [(warning.index, "time restriction" in warning.detail) for warning in moved.warnings] == [(1, True)]


@pytest.mark.parametrize(
    ("tags", "in_its_hours"),
    [
        ({"access:conditional": f"no @ {MORNINGS}"}, "sjajw"),
        ({"access:conditional": f"destination @ {MORNINGS}"}, "sjajw"),
        ({"oneway:conditional": f"-1 @ {MORNINGS}"}, "sjajw"),
        ({"maxspeed:conditional": f"30 @ {MORNINGS}"}, "sjabajw"),
    ],
)
def test_a_route_turns_round_before_a_road_only_while_that_is_barred(draw, tags, in_its_hours):
    ways = {"sj": {}, "jw": {"oneway": "yes"}, "ja": {}, "ab": tags}
    ban = {"restriction": "no_left_turn"}, "sj", "j", "jw"
    drawn = draw("w---j---a---b\n    |\n    s", ways, restrictions=[ban])
    for option in ("depart_at", "arrive_by"):
        routes = [drawn.route("s", "w", **{option: time}) for time in (MONDAY_8, MONDAY_NOON, None)]
        assert routes == [in_its_hours, "sjabajw", "sjabajw"]
    for time in (MONDAY_8, MONDAY_NOON):
        table = drawn.router.table([drawn["s"]], [drawn["w"]], depart_at=time)
        assert table.distances_m.item() == drawn.trip("s", "w", depart_at=time).distance_m


@pytest.mark.parametrize("options", [{}, {"pass_through": [1]}, {"continue_straight": True}])
def test_a_route_drives_on_from_a_point_whose_road_has_closed_behind_it(fork, options):
    drawn = fork({"access:conditional": "no @ (08:00-09:00)"})
    direct = drawn.trip("s", "t", depart_at="2027-03-01T07:59:40")
    for time in ({"depart_at": direct.departure}, {"arrive_by": direct.arrival}):
        route = drawn.trip("s", "m", "t", **time, **options)
        assert (drawn.spell(route), route.warnings) == (SHORT, [])
        assert route.duration_s == approx(direct.duration_s, abs=0.02)


@pytest.mark.parametrize("option", ["depart_at", "arrive_by"])
def test_a_repeated_point_is_no_way_onto_a_closed_road(fork, option):
    drawn = fork({"access:conditional": f"no @ {MORNINGS}"})
    inside = drawn.at("m", east=-30)
    route = drawn.trip(inside, inside, "t", pass_through=[1], **{option: MONDAY_8})
    assert drawn.spell(route) == "acdbt"


def test_details_have_the_speed_limit_in_force(draw):
    drawn = draw("a---b---c", {"ab": {}, "bc": {"maxspeed": "50", "maxspeed:conditional": f"30 @ {MORNINGS}"}})
    for time, limit in [(MONDAY_8, 30), (MONDAY_NOON, 50), (None, 50)]:
        (leg,) = drawn.trip("a", "c", depart_at=time, details=True).legs
        assert [stretch.speed_limit_kmh for stretch in leg.details] == [None, limit]


def test_no_route_names_the_time_restriction(draw):
    drawn = draw("s---a---b---t", {"sa": {}, "ab": {"access:conditional": f"no @ {MORNINGS}"}, "bt": {}}, scale=20)
    assert drawn.route("s", "t", depart_at=MONDAY_NOON) == "sabt"
    with pytest.raises(NoRouteError, match=f"time restriction on way {drawn.way_ids['ab']}"):
        drawn.trip("s", "t", depart_at=MONDAY_8)


def test_tables_and_isochrones_hold_the_rules_of_their_moment(fork):
    drawn = fork({"access:conditional": f"no @ {MORNINGS}"})
    for time in (MONDAY_8, MONDAY_NOON):
        table = drawn.router.table([drawn["s"]], [drawn["t"]], depart_at=time)
        assert table.durations_s.item() == drawn.trip("s", "t", depart_at=time).duration_s

    def reaches_t(time):
        area = drawn.router.isochrone(drawn["s"], limits_m=[450], depart_at=time)["features"][0]["geometry"]
        return shapely.geometry.shape(area).contains(shapely.Point(drawn["t"]))

    assert (reaches_t(MONDAY_8), reaches_t(MONDAY_NOON)) == (False, True)


def test_a_trip_s_legs_follow_the_clock(fork):
    drawn = fork({"access:conditional": "no @ (08:00-09:00)"})
    trip = drawn.router.trip([drawn["s"], drawn["t"]], depart_at="2027-03-01T07:59:30")
    assert drawn.spell(trip) == "sambtbdcas"
    assert trip.legs[0].arrival == trip.legs[1].departure


def test_steps_without_a_time_know_nothing_of_a_road_that_is_usually_closed(draw):
    ways = {"smt": {}, "mx": {"access": "no", "access:conditional": f"yes @ {MORNINGS}"}}
    drawn = draw("s---m---t\n    |\n    x", ways)

    def intersections(time):
        return len(drawn.trip("s", "t", steps=True, depart_at=time).legs[0].steps[0].intersections)

    assert (intersections(None), intersections(MONDAY_8)) == (1, 2)
