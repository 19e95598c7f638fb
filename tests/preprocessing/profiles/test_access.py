import pytest
from pytest import approx

ALL = "car,bike,foot,truck"
SHORTCUT = """
    s---a-b---t
        | |
        | |
        c-d
"""


def tags_of(text):
    return dict(tag.split("=") for tag in text.split())


def who_passes(town, start, end):
    """The profiles that take the shortcut."""
    return " ".join(
        name for name in town.router.profiles if "c" not in town.route(start, end, profile=name, metric="distance")
    )


def shortcut(draw, tags, **options):
    return draw(SHORTCUT, {"sa": {}, "ab": tags_of(tags), "bt": {}, "acdb": {}}, profile=ALL, **options)


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("access=no", ""),
        ("access=no motorcar=yes", "car"),
        ("access=yes vehicle=no motor_vehicle=yes hgv=no", "car foot"),
        ("motor_vehicle=agricultural;forestry", "bike foot"),
        ("motor_vehicle=agricultural;yes", "car bike foot truck"),
        ("access=rubbish", "car bike foot truck"),
        ("highway=construction", ""),
        ("highway=proposed", ""),
        ("construction=yes", ""),
        ("construction=minor", "car bike foot truck"),
        ("highway=pedestrian area=yes", "bike foot"),
        ("highway=service area=yes", "bike foot"),
        ("highway=pedestrian motor_vehicle=yes", "car bike foot truck"),
        ("highway=footway access=yes", "bike foot"),
        ("highway=footway bicycle=no", "foot"),
        ("highway=cycleway foot=no", "bike"),
        ("highway=motorway oneway=no", "car truck"),
        ("highway=trunk motorroad=yes", "car truck"),
        ("highway=track", "bike foot"),
        ("highway=path sac_scale=alpine_hiking", ""),
        ("smoothness=impassable", "foot"),
        ("maxheight=3.5", "car bike foot"),
        ("maxheight=4", "car bike foot truck"),
        ("maxheight=12'6\"", "car bike foot"),
        ("maxheight=default", "car bike foot truck"),
        ("maxheight=none", "car bike foot truck"),
        ("maxwidth=1.5", "bike foot"),
        ("maxlength=10", "car bike foot"),
        ("maxweight=7.5", "car bike foot"),
        ("maxweight:hgv=12", "car bike foot"),
        ("route=ferry motor_vehicle=yes", "car bike foot truck"),
        ("route=ferry motor_vehicle=no", "bike foot"),
        ("route=ferry foot=yes bicycle=yes", "bike foot"),
        ("route=ferry ferry=footway", "bike foot"),
    ],
)
def test_who_may_use_a_way(draw, tags, expected):
    town = shortcut(draw, tags)
    assert who_passes(town, "s", "t") == who_passes(town, "t", "s") == expected


@pytest.mark.parametrize(
    ("tags", "forward", "backward"),
    [
        ("oneway=yes", "car bike foot truck", "foot"),
        ("oneway=-1", "foot", "car bike foot truck"),
        ("highway=motorway", "car truck", ""),
        ("junction=roundabout", "car bike foot truck", "foot"),
        ("junction=circular", "car bike foot truck", "foot"),
        ("junction=roundabout oneway=no", "car bike foot truck", "car bike foot truck"),
        ("oneway=yes oneway:bicycle=no", "car bike foot truck", "bike foot"),
        ("oneway=yes cycleway=opposite_lane", "car bike foot truck", "bike foot"),
        ("oneway=yes cycleway:left=lane cycleway:left:oneway=-1", "car bike foot truck", "bike foot"),
        ("oneway:foot=yes", "car bike foot truck", "car bike truck"),
        ("oneway=reversible", "foot", "foot"),
        ("oneway=alternating", "car bike foot truck", "car bike foot truck"),
        ("motor_vehicle:backward=no", "car bike foot truck", "bike foot"),
        ("access=no bicycle:forward=yes", "bike", ""),
    ],
)
def test_who_may_go_which_way(draw, tags, forward, backward):
    town = shortcut(draw, tags)
    assert (who_passes(town, "s", "t"), who_passes(town, "t", "s")) == (forward, backward)


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("barrier=bollard", "bike foot"),
        ("barrier=bollard motor_vehicle=yes", "car bike foot truck"),
        ("barrier=gate", "car bike foot truck"),
        ("barrier=gate access=no foot=yes", "foot"),
        ("barrier=gate access=private", ""),
        ("barrier=gate locked=yes", ""),
        ("barrier=toll_booth", "car bike foot truck"),
        ("barrier=cattle_grid", "car bike foot truck"),
        ("barrier=kerb kerb=lowered", "car bike foot truck"),
        ("barrier=kerb kerb=raised", "bike foot"),
        ("barrier=stile", "foot"),
        ("barrier=height_restrictor maxheight=2.1", "car bike foot"),
        ("highway=crossing bicycle=no", "car bike foot truck"),
    ],
)
def test_who_passes_a_node_and_that_both_sides_stay_reachable(draw, tags, expected):
    town = draw(SHORTCUT.replace("a-b", "axb"), ["saxbt", "acdb"], nodes={"x": tags_of(tags)}, profile=ALL)
    assert who_passes(town, "s", "t") == expected
    assert town.route("s", town.at("x", east=-5), profile="truck") == "sa"
    assert town.route("t", town.at("x", east=5), profile="truck") == "tb"


@pytest.mark.parametrize("metric", ["time", "distance"])
@pytest.mark.parametrize("access", ["destination", "private"])
def test_through_traffic_detours_5_km_round_a_restricted_link(draw, access, metric):
    picture = "s---a-b---t\n" + "    | |\n" * 49 + "    c-d"
    town = draw(picture, {"sa": {}, "ab": {"access": access}, "bt": {}, "acdb": {}}, profile=ALL)
    assert {town.route("s", "t", profile=name, metric=metric) for name in town.router.profiles} == {"sacdbt"}
    inside = town.at("a", east=25)
    assert (town.route("s", inside, metric=metric), town.route(inside, "t", metric=metric)) == ("sa", "bt")
    assert town.trip("s", inside, metric=metric).duration_s == approx(125 / 25 * 3.6, abs=1)
    assert town.router.table([town["s"]], [inside], metric=metric).distances_m[0, 0] == approx(125, abs=0.1)


@pytest.mark.parametrize(("profile", "made_for_them"), [("bike", "cycleway"), ("foot", "footway")])
def test_a_way_made_for_the_traveller_beats_a_slightly_shorter_main_road(draw, profile, made_for_them):
    ways = {"ab": {"highway": "primary"}, "acdb": {"highway": made_for_them}}
    town = draw("a---------------------------b\nc---------------------------d", ways, profile=profile)
    assert town.route("a", "b") == "acdb"
    assert town.route("a", "b", metric="distance") == "ab"


@pytest.mark.parametrize("highway", ["steps", "footway"])
def test_a_cyclist_rides_round_rather_than_push(draw, highway):
    town = draw("a-------b\n|       |\nc-------d", {"ab": {"highway": highway}, "acdb": {}}, profile="bike")
    assert town.route("a", "b") == "acdb"


def test_the_summary_counts_what_was_left_out_or_not_understood(draw):
    ways = {
        "ab": {"maxspeed": "fast"},
        "bc": {"access": "no"},
        "cd": {"highway": "footway"},
        "de": {"access:conditional": "no @ wet"},
    }
    town = draw("a---b---c---d---e", ways)
    assert [town.dropped(words) for words in ("speed limit", "no access", "not a kind of road", "conditional")] == [
        1,
        1,
        1,
        1,
    ]


@pytest.mark.parametrize("tags", ["maxweight:backward=3.5", "maxweight=3.5 maxweight:forward=40"])
def test_a_size_limit_may_hold_in_one_direction(draw, tags):
    town = shortcut(draw, tags)
    assert (who_passes(town, "s", "t"), who_passes(town, "t", "s")) == ("car bike foot truck", "car bike foot")
    assert [town.route(*trip, vehicle={"weight_t": 5}) for trip in ("st", "ts")] == ["sabt", "tbdcas"]
