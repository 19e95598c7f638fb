import pytest
from pytest import approx

from tests.preprocessing.profiles.shortcut import shortcut, tags_of
from tests.support.drawn_map import ONEWAY


def with_a_way_round(draw, tags, extra_m, **options):
    """A way a-b of 200 m, and a street that is so much longer."""
    picture = "\n".join(["s-a-------b-t", *["  |"] * (extra_m // 20 - 1), "  c-------d"])
    picture = picture.replace("-------", "-" * 39)
    return draw(picture, {"sa": {}, "ab": tags_of(tags), "bt": {}, "acdb": {}}, scale=0.2, **options)


def takes_it(draw, tags, extra_m, profile="foot"):
    return with_a_way_round(draw, tags, extra_m, profile=profile).route("s", "t") == "sabt"


@pytest.mark.parametrize(
    "tags",
    [
        "highway=corridor",
        "highway=corridor indoor=yes level=-1",
        "highway=footway indoor=yes",
        "highway=footway indoor=yes tunnel=yes level=-2",
        "highway=footway level=-1",
        "railway=platform",
    ],
)
def test_a_walker_prefers_the_street_to_a_station_unless_it_is_much_longer(draw, tags):
    assert not takes_it(draw, tags, 20)
    assert takes_it(draw, tags, 100)


@pytest.mark.parametrize(
    ("tags", "is_taken"),
    [
        ("highway=primary", True),
        ("highway=primary sidewalk=no", False),
        ("highway=primary maxspeed=90", False),
        ("highway=trunk", False),
        ("highway=trunk maxspeed=90 sidewalk=both", True),
        ("highway=residential sidewalk=no", True),
    ],
)
def test_a_walker_goes_a_fifth_further_only_to_get_away_from_danger(draw, tags, is_taken):
    assert takes_it(draw, tags, 40) == is_taken


def test_a_profile_s_own_speeds_and_factors_are_not_overruled_by_what_it_extends(draw, tmp_path):
    (tmp_path / "ebike.toml").write_text('extends = "bike"\n[speeds]\npath = 25')
    (tmp_path / "quiet.toml").write_text('extends = "foot"\n[preferences.highway]\nprimary = 5')
    path = draw("a---b", {"ab": {"highway": "path"}}, profile=tmp_path / "ebike.toml").trip("a", "b")
    assert path.duration_s == approx(14.4, abs=0.1)
    tags = {"highway": "primary", "sidewalk": "both"}
    main_road = draw("a---b", {"ab": tags}, profile=tmp_path / "quiet.toml").trip("a", "b")
    assert main_road.cost == approx(5 * main_road.duration_s)


@pytest.mark.parametrize("profile", ["foot", "bike"])
def test_a_grid_is_not_crossed_in_a_zigzag(draw, profile):
    rows = ["abcd", "efgh", "ijkl", "mnop"]
    picture = "\n\n".join("---".join(row) for row in rows)
    town = draw(picture, [*rows, *map("".join, zip(*rows, strict=True))], profile=profile)
    assert len(town.trip(town.at("a", east=10), town.at("p", north=10), steps=True).legs[0].steps) <= 3


class TestPushing:
    @staticmethod
    def town(draw, tags, ride_m):
        """100 m against the way from b to a, or a ride round."""
        picture = "\n".join(["s-a---b-t", *["  |"] * (ride_m // 100 - 2), "  c---d"])
        return draw(picture, {"sa": {}, "ba": ONEWAY | tags_of(tags), "bt": {}, "acdb": {}}, profile="bike")

    @pytest.mark.parametrize("metric", ["time", "distance"])
    def test_only_to_save_a_long_ride(self, draw, metric):
        assert self.town(draw, "", 200).route("s", "t", metric=metric) == "sacdbt"
        assert self.town(draw, "", 900).route("s", "t", metric=metric) == "sabt"

    @pytest.mark.parametrize("when", [{}, {"depart_at": "now"}, {"arrive_by": "now"}])
    def test_by_distance_it_counts_three_times_even_at_the_start(self, draw, when):
        town = self.town(draw, "", 900)
        assert town.trip(town.at("a", east=20), "t", metric="distance", **when).cost == approx(290, abs=0.2)

    @pytest.mark.parametrize(
        ("tags", "at_eight", "at_noon"),
        [
            ("oneway=no oneway:conditional=yes @ (07:00-09:00)", "sacdbt", "sabt"),
            ("oneway:bicycle:conditional=no @ (07:00-09:00)", "sabt", "sacdbt"),
        ],
    )
    def test_a_one_way_by_the_clock_is_ridden_or_not_at_all(self, draw, tags, at_eight, at_noon):
        town = self.town(draw, tags, 900)
        for hour, expected in ("08", at_eight), ("12", at_noon):
            route = town.trip("s", "t", depart_at=f"2027-03-01T{hour}:00", steps=True)
            assert (town.spell(route), {step.mode for step in route.legs[0].steps}) == (expected, {"cycling"})

    def test_it_is_told_and_takes_a_walker_s_time(self, draw):
        town = self.town(draw, "", 900)
        steps = town.trip("s", "t", steps=True).legs[0].steps
        assert [step.mode for step in steps[:3]] == ["cycling", "pushing bike", "cycling"]
        assert steps[1].duration_s == approx(80, abs=1)
        assert {step.mode for step in town.trip("t", "s", steps=True).legs[0].steps} == {"cycling"}

    @pytest.mark.parametrize(
        "tags", ["foot=no", "highway=trunk", "highway=cycleway", "tunnel=yes", "junction=roundabout", "bicycle=no"]
    )
    def test_not_where_one_may_not_or_should_not_walk(self, draw, tags):
        assert self.town(draw, tags, 900).route("s", "t") == "sacdbt"


class TestWheelchair:
    @staticmethod
    def passes(draw, tags, node=""):
        return "x" in shortcut(draw, tags, node=node, profile="wheelchair").route("s", "t")

    @pytest.mark.parametrize(
        "tags",
        [
            "highway=steps",
            "highway=steps foot=designated wheelchair=yes",
            "highway=footway conveying=forward",
            "highway=footway wheelchair=no",
            "route=ferry wheelchair=no",
            "highway=footway width=0.6",
            "highway=footway surface=sand",
            "highway=footway smoothness=horrible",
            "highway=footway incline=20%",
            "highway=footway foot=no wheelchair=yes",
        ],
    )
    def test_ways_that_it_keeps_off(self, draw, tags):
        assert not self.passes(draw, tags)

    @pytest.mark.parametrize(
        ("node", "is_passed"),
        [
            ("", True),
            ("barrier=kerb kerb=lowered", True),
            ("barrier=kerb kerb=raised kerb:height=2 cm", True),
            ("barrier=kerb kerb:height=0.05", False),
            ("barrier=kerb kerb=raised foot=yes", False),
            ("barrier=kerb kerb=raised kerb:height=0", True),
            ("barrier=kerb height=0.12", False),
            ("kerb=raised", False),
            ("highway=crossing kerb=raised", False),
            ("barrier=stile foot=yes", False),
            ("barrier=kissing_gate wheelchair=yes", True),
            ("barrier=bollard maxwidth=0.6", False),
            ("entrance=main wheelchair=no", False),
            ("highway=bus_stop wheelchair=no", True),
            ("highway=elevator", True),
        ],
    )
    def test_obstacles_on_a_footway(self, draw, node, is_passed):
        assert self.passes(draw, "highway=footway width=1.2", node) == is_passed

    def test_the_kerb_of_a_crossing_is_not_in_the_street(self, draw):
        assert self.passes(draw, "highway=residential", "highway=crossing kerb=raised")

    def test_a_kerb_of_no_stated_height_is_a_cost_but_no_bar(self, draw):
        nodes = {"x": {"barrier": "kerb"}}
        route = draw("a-x-b", {"axb": {"highway": "footway"}}, nodes=nodes, profile="wheelchair").trip("a", "b")
        assert (route.duration_s, route.cost) == approx((90, 148), abs=1)

    def test_rough_ground_is_worth_a_detour(self, draw):
        assert not takes_it(draw, "highway=footway surface=cobblestone", 200, "wheelchair")
        assert takes_it(draw, "highway=footway surface=asphalt", 20, "wheelchair")
