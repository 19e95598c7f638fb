"""What a file of typical speeds means, and the forms in which people save one."""

import itertools

import pytest
from pytest import approx

from roadstar import InvalidRequestError

MONDAY_8, MONDAY_NOON, SATURDAY_8 = "2027-03-01T08:10", "2027-03-01T12:00", "2027-03-06T08:10"
WAYS = {"abc": {"highway": "primary", "maxspeed": "60"}, "cd": {"highway": "residential"}}  # 1 and 2; nodes 1 to 4


@pytest.fixture
def with_speeds(draw, tmp_path):
    numbers = itertools.count()

    def build(content, **options):
        file = tmp_path / f"speeds{next(numbers)}.csv"
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return draw("a---b---c---d", WAYS, scale=5, typical_speeds=file, **options)

    return build


def kmh(drawn, ends, time=MONDAY_8, **options):
    route = drawn.trip(*ends, depart_at=time, **options)
    return approx(3.6 * route.distance_m / route.duration_s, rel=0.005)


def test_a_way_has_its_speed_in_its_hours_and_direction_and_only_with_a_time(with_speeds):
    drawn = with_speeds("way,direction,day,hour,kmh\n1,forward,Mo-Fr,8,12\n")
    built = kmh(drawn, "ac", None)
    assert kmh(drawn, "ac") == 12 and built != 12
    assert [kmh(drawn, "ca"), kmh(drawn, "ac", MONDAY_NOON), kmh(drawn, "ac", SATURDAY_8)] == [built.expected] * 3


def test_the_narrower_row_wins(with_speeds):
    rows = ["1,2,,,,10", ",,1,,8,20", ",,1,,,25", ",,,primary,,30", ",,,all,,15"]
    drawn = with_speeds("\n".join(["from_node,to_node,way,road_class,hour,kmh", *rows]))
    assert [kmh(drawn, ends) for ends in ("ab", "ba", "bc", "cd")] == [10, 20, 20, 15]
    assert kmh(drawn, "bc", MONDAY_NOON) == 25


def test_a_factor_multiplies_what_broader_rows_gave(with_speeds):
    drawn = with_speeds("road_class,way,kmh,factor\nall,,,0.5\nprimary,,40,\n,1,,0.5\n")
    assert kmh(drawn, "ac") == 20
    assert kmh(drawn, "cd") == kmh(drawn, "cd", None).expected / 2


def test_a_class_keeps_to_the_limit_and_a_way_s_own_speed_need_not(with_speeds):
    drawn = with_speeds("road_class,way,direction,kmh\nprimary,,,90\n,1,backward,90\n")
    assert (kmh(drawn, "ac"), kmh(drawn, "ca")) == (60, 90)
    for heuristic in ("great_circle", "landmarks", "zero"):
        assert kmh(drawn, "ca", heuristic=heuristic) == 90


def test_a_row_is_for_drivers_unless_it_names_a_mode(with_speeds):
    drawn = with_speeds("way,mode,kmh\n1,,12\n1,cycling,8\n", profile="car,bike,foot")
    assert (kmh(drawn, "ac"), kmh(drawn, "ac", profile="bike")) == (12, 8)
    assert kmh(drawn, "ac", profile="foot") == kmh(drawn, "ac", None, profile="foot").expected


def test_leaving_later_never_arrives_sooner(with_speeds):
    drawn = with_speeds("way,hour,kmh\n1,8,2\n")
    departures = [f"2027-03-01T08:{minute}" for minute in range(20, 60, 3)]
    arrivals = [drawn.trip("a", "d", depart_at=time).arrival for time in departures]
    assert arrivals == sorted(arrivals)


@pytest.mark.parametrize(
    "content",
    [
        "way,hour_of_week,kmh\n1,8,12.5\n",
        "way,dir,dow,hr,kmh\n1,forward,Mo\u2013Fr,7\u20139,12.5\n",
        "way,day,hour,kmh\n1,weekday,7-9,12.5",
        'way,day,hour,kmh\n1,"Mon,Wed",08:00,12.5\n',
        "way,day,hour,kmh\n1,Sunday,22-9,12.5\n",
        "\ufeffWay ID;Day of week;Hour;Speed (km/h);Street\r\n1.0;Monday;8;12,5;Große Straße\r\n;;;;\r\n",
        "osmid\tday\thour\tavg_speed_mph\n1\tMo\t8\t7.767\n".encode("utf-16"),
        "way,name,day,hour,kmh\n1,Große Straße,Mo,8,12.5\n".encode("cp1252"),
        "# bought in March\n\nway, day, hour, kmh\n1, Mo, 8, 12.5\n1, Mo, 12,\n999,Mo,8,30\n",
    ],
)
def test_files_as_people_save_them(with_speeds, content):
    drawn = with_speeds(content)
    assert kmh(drawn, "ac") == 12.5
    assert kmh(drawn, "ac", MONDAY_NOON) == kmh(drawn, "ac", None).expected


def test_columns_that_are_not_read_are_named(with_speeds, caplog):
    with_speeds("way,Tag,Stunde,kmh,\n1,Sa,3,40,\n")
    assert "not read: 'Tag', 'Stunde'." in caplog.text


def test_roads_that_the_map_lacks_are_counted(with_speeds):
    drawn = with_speeds("way,from_node,to_node,kmh\n1,,,10\n77,,,10\n,1,4,10\n")
    assert (drawn.dropped("ways that this profile lacks"), drawn.dropped("no segment of this profile")) == (1, 1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("way,kmh\n", "no speeds"),
        ("<html>Forbidden</html>", "a header that names"),
        ("way,time,kmh\n1,08:15,30", "name its times"),
        ("way,day,kmh\n1,1,30", "(?i)line 2.*number the days in different ways"),
        ("way,hour,kmh\n1,8,30\n1,24,30", "(?i)line 3.*from 0 to 23"),
        ("way,hour,kmh\n1,08:15,30", "a whole hour"),
        ("way,kmh\n1,0", "above 0"),
        ("way,kmh\n1,nan", "above 0"),
        ("way,kmh\n1,12,5", "2 columns"),
        ("way,kmh\n2.36E+09,30", "a whole id"),
        ("road_class,kmh\nfreeway,30", "road_class such as"),
        ("road_class,direction,kmh\nprimary,backward,30", "a road_class has none"),
        ("way,profile,kmh\n1,bike,10", "driving, .* for mode"),
        ("way,kmh,factor\n1,30,0.5", "either kmh or factor"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(with_speeds, content, cause):
    with pytest.raises(InvalidRequestError, match=cause):
        with_speeds(content)
