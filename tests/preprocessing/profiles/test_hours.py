import os
from pathlib import Path

import pytest

from benchmarks.conditional_values import verdict
from roadstar import Router
from roadstar_preprocessing import build
from roadstar_preprocessing.demo.sketch import Sketch
from roadstar_preprocessing.profiles.hours import read_hours


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mo-Fr 07:00-09:00", "Mo-Fr 07:00-09:00"),
        ("monday - friday 7:00 \u2013 9:00", "Mo-Fr 07:00-09:00"),
        ("Mo-Fr 7-9,16-18h", "Mo-Fr 07:00-09:00,16:00-18:00"),
        ("Mo-Fr 7am-9:30 AM,12pm-12am", "Mo-Fr 07:00-09:30,12:00-00:00"),
        ("0700-0900", "07:00-09:00"),
        ("06:00-09:00; 13:00-19:00", "06:00-09:00,13:00-19:00"),
        ("Sa 06:00-09:00; Sa 13:00-19:00", "Sa 06:00-09:00,13:00-19:00"),
        ("2027-06-01 - 2027-06-30", "2027 Jun 01-2027 Jun 30"),
        ("1 June to 30 Sept", "Jun 1-Sep 30"),
        ("Sunset-Sunrise", "sunset-sunrise"),
        *((text, None) for text in ["wet", "off", "", "weight>7.5", 'Mo "if signed"', "Mo\x00"]),
    ],
)
def test_common_slips_are_mended_and_other_words_are_no_hours(text, expected):
    assert read_hours(text) == expected


def test_no_real_value_stops_a_build_or_a_route(tmp_path):
    if "ROADSTAR_TEST_CONDITIONS" not in os.environ:
        pytest.skip("ROADSTAR_TEST_CONDITIONS does not name a file of conditional values")
    values = Path(os.environ["ROADSTAR_TEST_CONDITIONS"]).read_text(encoding="utf-8").splitlines()
    sketch = Sketch(10, 50)
    nodes = [sketch.node(10 * number, 0) for number in range(len(values) + 1)]
    for number, value in enumerate(values):
        tags = {f"{key}:conditional": value for key in ("access", "maxspeed", "maxweight", "oneway")}
        sketch.way(nodes[number : number + 2], {"highway": "residential"} | tags)
    sketch.save(tmp_path / "map.osm")
    router = Router.open(build(tmp_path / "map.osm", tmp_path / "graph", landmarks=0))
    assert router.route([sketch.location(0, 0), sketch.location(10, 0)], depart_at="2027-03-01T08:00").arrival
    assert list(map(verdict, values)).count("understood") > 0.9 * len(values)
