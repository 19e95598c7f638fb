import numpy as np
import pytest
import tzfpy

from roadstar import Router
from roadstar.storage.manifest import read_manifest
from roadstar_preprocessing import build
from roadstar_preprocessing.countries.driving_side import LEFT_HAND_COUNTRIES
from roadstar_preprocessing.countries.lookup import _table, countries_at
from roadstar_preprocessing.demo.sketch import Sketch

LONDON, PARIS, ATLANTIC = (-0.1, 51.5), (2.35, 48.85), (-30, 40)


@pytest.mark.parametrize(
    ("place", "code", "keeps_left"),
    [
        pytest.param((-5.35, 36.14), "GI", False, id="Gibraltar"),
        pytest.param((114.17, 22.3), "HK", True, id="Kowloon"),
        pytest.param((114.06, 22.54), "CN", False, id="Shenzhen"),
        pytest.param((113.55, 22.19), "MO", True, id="Macau"),
        pytest.param((-64.93, 18.34), "VI", True, id="Charlotte Amalie"),
        pytest.param((-66.1, 18.45), "PR", False, id="San Juan"),
        pytest.param((105.85, 21.03), "VN", False, id="Hanoi"),
        pytest.param((103.02, 21.39), "VN", False, id="Dien Bien Phu"),
        pytest.param((104.76, 17.4), "TH", True, id="Nakhon Phanom"),
        pytest.param((102.63, 17.97), "LA", False, id="Vientiane"),
        pytest.param((33.94, 35.12), "CY", True, id="Famagusta"),
        pytest.param((-171.77, -13.83), "WS", True, id="Apia"),
        pytest.param((-170.7, -14.28), "AS", False, id="Pago Pago"),
        pytest.param((-55.2, 5.85), "SR", True, id="Paramaribo"),
        pytest.param((180, -16.8), "FJ", True, id="Taveuni"),
        pytest.param((139.83, 35.49), "JP", True, id="the middle of Tokyo Bay"),
        pytest.param(ATLANTIC, "", False, id="the high seas"),
    ],
)
def test_the_country_of_a_place(place, code, keeps_left):
    countries = countries_at(np.array([place]).dot(1e7).astype(np.int32))
    assert countries.commonest_first() == code.split()
    assert countries.among(LEFT_HAND_COUNTRIES).tolist() == [keeps_left]


def test_the_tables_agree():
    zone_country = {zone: code for code, _, zone, *_ in _table("zone.tab")}
    assert {zone for zone in tzfpy.timezonenames() if not zone.startswith("Etc/")} <= zone_country.keys()
    assert set(zone_country.values()) >= LEFT_HAND_COUNTRIES


class Junctions:
    """A T-junction at each place, all in one map."""

    def __init__(self, folder, places, tags=None, **options):
        sketch, self._ends = Sketch(0, 0), {}
        for place in places:
            sketch._origin = place
            metres = [(-100, 0), (0, 100), (0, -100)]
            centre = sketch.node(0, 0)
            for end in metres:
                sketch.way([sketch.node(*end), centre], {"highway": "residential"} | (tags or {}).get(place, {}))
            self._ends[place] = [sketch.location(*end) for end in metres]
        sketch.save(folder / "map.osm")
        directory = build(folder / "map.osm", folder / "graph", landmarks=0, **options)
        self._router, self.manifest = Router.open(directory), read_manifest(directory)
        self.notes = " ".join(self.manifest.notes)

    def sides(self):
        """The turn towards the kerb is the quicker."""
        turns = [
            [self._router.route([west, end]).duration_s for end in (north, south)]
            for west, north, south in self._ends.values()
        ]
        return ["left" if left < right else "right" for left, right in turns]


@pytest.mark.parametrize(("third", "side"), [((-6.26, 53.35), "left"), ((4.35, 50.85), "right")])
def test_a_map_may_have_both_sides_and_the_sea_has_that_of_most(tmp_path, third, side):
    built = Junctions(tmp_path, [LONDON, PARIS, third, ATLANTIC])
    assert built.sides() == ["left", "right", side, side]
    assert built.manifest.driving_side == side
    assert "United Kingdom" in built.notes and "France (right-hand traffic)" in built.notes


@pytest.mark.parametrize(
    ("flag", "side", "contradicted"), [(True, "left", "France"), (False, "right", "United Kingdom")]
)
def test_the_flag_holds_for_the_whole_map(tmp_path, flag, side, contradicted):
    built = Junctions(tmp_path, [LONDON, PARIS], {PARIS: {"driving_side": "opposite"}}, left_hand_traffic=flag)
    assert built.sides() == [side, side] and built.manifest.driving_side == side
    assert f"against the rule in {contradicted}." in built.notes


@pytest.mark.parametrize("values", [("right", "left", "left"), ("opposite",) * 3])
def test_a_ways_tag_overrules_its_country(tmp_path, values):
    places = [LONDON, PARIS, ATLANTIC]
    tags = {place: {"driving_side": value} for place, value in zip(places, values, strict=True)}
    assert Junctions(tmp_path, places, tags).sides() == ["right", "left", "left"]


def test_the_summary_says_when_no_country_is_found(tmp_path):
    built = Junctions(tmp_path, [ATLANTIC])
    assert built.sides() == ["right"] and "No country was found" in built.notes


def test_a_way_that_lacks_its_middle_node_still_has_a_country(draw, tmp_path):
    text = draw("a---b---c---d---e", ["abcde"], origin=LONDON).file.read_text()
    (tmp_path / "map.osm").write_text(text.replace('<node id="3"', '<node id="33"'))
    assert read_manifest(build(tmp_path / "map.osm", tmp_path / "graph")).driving_side == "left"
