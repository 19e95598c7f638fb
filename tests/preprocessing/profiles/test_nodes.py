import pytest

from tests.preprocessing.profiles.shortcut import ALL, EVERYONE, shortcut, tags_of, who_passes

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("barrier=bollard", "bike foot"),
        ("barrier=bollard motor_vehicle=yes", EVERYONE),
        ("barrier=bollard motorcar=yes", "car bike foot"),
        ("barrier=gate", EVERYONE),
        ("barrier=gate access=no foot=yes", "foot"),
        ("barrier=gate access=private", ""),
        ("barrier=gate locked=yes", ""),
        ("barrier=gate width=2", "car bike foot"),
        ("barrier=toll_booth", EVERYONE),
        ("barrier=cattle_grid", EVERYONE),
        ("barrier=kerb", EVERYONE),
        ("barrier=kerb kerb=lowered", EVERYONE),
        ("barrier=kerb kerb=raised", "bike foot"),
        ("barrier=kerb kerb:height=15 cm", "bike foot"),
        ("barrier=kerb kerb=raised highway=crossing bicycle=no", EVERYONE),
        ("barrier=stile", "foot"),
        ("barrier=fence", ""),
        ("barrier=fence sensory=audible", EVERYONE),
        ("barrier=height_restrictor maxheight=2.1", "car bike foot"),
        ("access=no", ""),
        ("motor_vehicle=no", "bike foot"),
        ("hgv=destination", "car bike foot"),
        ("railway=level_crossing access=private", ""),
        ("railway=crossing crossing=uncontrolled bicycle=no", "car foot truck"),
        ("amenity=parking_entrance access=private", ""),
        ("amenity=parking access=private", EVERYONE),
        ("highway=crossing bicycle=no", EVERYONE),
        ("crossing=no foot=no", EVERYONE),
        ("highway=traffic_signals bicycle=no", EVERYONE),
        ("highway=bus_stop access=bus", EVERYONE),
        ("entrance=yes", EVERYONE),
        ("entrance=yes access=private", ""),
        ("entrance=emergency", ""),
        ("entrance=emergency foot=yes", "foot"),
        ("exit=emergency", ""),
        ("entrance=main exit=emergency", EVERYONE),
        ("door=hinged locked=yes", ""),
    ],
)
def test_who_passes_a_node_and_that_both_sides_stay_reachable(draw, tags, expected):
    town = shortcut(draw, "", node=tags)
    assert who_passes(town) == expected
    assert town.route("s", town.at("x", east=-5), profile="truck") == "sa"
    assert town.route("t", town.at("x", east=5), profile="truck") == "tb"


@pytest.mark.parametrize(
    ("tags", "crossers"), [("access=no", []), ("foot=no", ["bike"]), ("bicycle=no", ["bike", "foot"])]
)
def test_the_tags_of_a_crossing_bind_those_who_cross_and_a_bike_may_be_pushed(draw, tags, crossers):
    picture = """
            n
            |
        w---x---e
            |
            s
    """
    nodes = {"x": tags_of(f"highway=crossing {tags}")}
    town = draw(picture, {"wxe": {}, "nxs": {"highway": "path"}}, nodes=nodes, profile=ALL)
    assert {town.route("w", "e", profile=name) for name in town.router.profiles} == {"wxe"}
    assert [name for name in ("bike", "foot") if town.route("n", "s", profile=name) == "nxs"] == crossers
