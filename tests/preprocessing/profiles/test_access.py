import pytest
from pytest import approx

from tests.preprocessing.profiles.shortcut import ALL, EVERYONE, PICTURE, shortcut, tags_of, verdict, who_passes

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("access=no", ""),
        ("access=no motorcar=yes", "car"),
        ("access=yes vehicle=no motor_vehicle=yes hgv=no", "car foot"),
        ("motor_vehicle=agricultural;forestry", "bike foot"),
        ("motor_vehicle=agricultural;yes", EVERYONE),
        ("motor_vehicle=no motorcar=yes", "car bike foot"),
        ("motor_vehicle=no motorcar=yes hgv=yes", EVERYONE),
        ("motorcar=no", "bike foot"),
        ("motorcar=no hgv=yes", "bike foot truck"),
        ("highway=pedestrian motorcar=yes", "car bike foot"),
        ("motor_vehicle=share_taxi", "bike foot"),
        ("vehicle=minibus;emergency_vehicle", "foot"),
        ("access=hgv", "truck"),
        ("access=motorcar", "car"),
        ("access=foot;bicycle", "bike foot"),
        ("access=motor_vehicle", "car truck"),
        ("access=hov", ""),
        ("hov=designated", "bike foot"),
        ("hov=only", "bike foot"),
        ("hov=yes", EVERYONE),
        ("hov=designated motor_vehicle=yes", EVERYONE),
        ("hov=designated toll=yes toll:hov=no", EVERYONE),
        ("hov:lanes=designated|designated", "bike foot"),
        ("hov:lanes=designated||", EVERYONE),
        ("hov:lanes=designated lanes=3", EVERYONE),
        ("hov=designated hov:lanes=designated|yes", EVERYONE),
        ("highway=via_ferrata", ""),
        ("highway=path via_ferrata_scale=4", ""),
        ("highway=path via_ferrata_scale=1+", ""),
        ("highway=path via_ferrata_scale=0", "bike foot"),
        ("ice_road=yes motor_vehicle=yes", ""),
        ("winter_road=yes", ""),
        ("surface=ice", ""),
        ("seasonal=winter;spring", ""),
        ("seasonal=spring;summer;autumn", EVERYONE),
        ("ice_road=no seasonal=no", EVERYONE),
        ("access=rubbish", EVERYONE),
        ("highway=construction", ""),
        ("highway=proposed", ""),
        ("construction=yes", ""),
        ("construction=minor", EVERYONE),
        ("highway=pedestrian area=yes", "bike foot"),
        ("highway=service area=yes", "bike foot"),
        ("highway=pedestrian motor_vehicle=yes", EVERYONE),
        ("highway=footway access=yes", "bike foot"),
        ("highway=footway bicycle=no", "foot"),
        ("highway=cycleway foot=no", "bike"),
        ("highway=motorway oneway=no", "car truck"),
        ("highway=trunk motorroad=yes", "car truck"),
        ("highway=track", "bike foot"),
        ("highway=path sac_scale=alpine_hiking", ""),
        ("smoothness=impassable", "foot"),
        ("maxheight=3.5", "car bike foot"),
        ("maxheight=4", EVERYONE),
        ("maxheight=12'6\"", "car bike foot"),
        ("maxheight=default", EVERYONE),
        ("maxheight=none", EVERYONE),
        ("maxwidth=1.5", "bike foot"),
        ("maxlength=10", "car bike foot"),
        ("maxweight=7.5", "car bike foot"),
        ("maxweight:hgv=12", "car bike foot"),
        ("route=ferry motor_vehicle=yes", EVERYONE),
        ("route=ferry foot=yes motorcar=yes", EVERYONE),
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
        ("oneway=yes", EVERYONE, "foot"),
        ("oneway=-1", "foot", EVERYONE),
        ("highway=motorway", "car truck", ""),
        ("junction=roundabout", EVERYONE, "foot"),
        ("junction=circular", EVERYONE, "foot"),
        ("junction=roundabout oneway=no", EVERYONE, EVERYONE),
        ("oneway=yes oneway:bicycle=no", EVERYONE, "bike foot"),
        ("oneway=yes cycleway=opposite_lane", EVERYONE, "bike foot"),
        ("oneway=yes cycleway:left=lane cycleway:left:oneway=-1", EVERYONE, "bike foot"),
        ("oneway:foot=yes", EVERYONE, "car bike truck"),
        ("oneway=reversible", "foot", "foot"),
        ("oneway=alternating", EVERYONE, EVERYONE),
        ("motor_vehicle:backward=no", EVERYONE, "bike foot"),
        ("access=no bicycle:forward=yes", "bike", ""),
        ("hov:lanes:forward=designated", "bike foot", EVERYONE),
        ("highway=steps conveying=forward", "bike foot", ""),
        ("highway=footway conveying=backward", "", "bike foot"),
        ("highway=steps conveying=yes oneway=yes", "bike foot", ""),
        ("highway=steps conveying=reversible", "bike foot", "bike foot"),
        ("oneway:conditional=yes @ (weight>7.5)", EVERYONE, "car bike foot"),
    ],
)
def test_who_may_go_which_way(draw, tags, forward, backward):
    town = shortcut(draw, tags)
    assert (who_passes(town, "s", "t"), who_passes(town, "t", "s")) == (forward, backward)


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


@pytest.mark.parametrize("tags", ["maxweight:backward=3.5", "maxweight=3.5 maxweight:forward=40"])
def test_a_size_limit_may_hold_in_one_direction(draw, tags):
    town = shortcut(draw, tags)
    assert (who_passes(town, "s", "t"), who_passes(town, "t", "s")) == (EVERYONE, "car bike foot")
    assert [town.route(*trip, vehicle={"weight_t": 5}) for trip in ("st", "ts")] == ["saxbt", "tbdcas"]


def test_a_winter_road_still_serves_a_place_that_has_no_other(draw):
    assert verdict(draw, "ice_road=yes", profile="car") == "local"


def with_deck(draw, picture, ways, deck, tags):
    """The drawn map gives every way a `highway` tag, unless it has a `route`."""
    return draw(picture, ways | {deck: tags_of(tags)}, profile=ALL)


@pytest.mark.parametrize("tags", ["railway=platform", "public_transport=platform", "man_made=pier motor_vehicle=yes"])
def test_platforms_and_piers_are_for_walking_and_pushing(draw, tags):
    town = with_deck(draw, PICTURE, {"sa": {}, "bt": {}, "acdb": {}}, "ab", tags)
    assert who_passes(town) == "bike foot"
    (stretch,) = town.trip("a", "b", profile="bike", metric="distance", details=True).legs[0].details
    assert stretch.road_class == "footway"
    assert stretch.distance_m / stretch.duration_s * 3.6 == approx(4.5, rel=0.01)


def test_a_point_does_not_snap_to_a_platform_that_no_way_leads_to(draw):
    town = with_deck(draw, "p-----------q\n\na---b", {"ab": {}}, "pq", "railway=platform")
    assert town.route(town.at("p", north=-10), "b", profile="foot") == "ab"
