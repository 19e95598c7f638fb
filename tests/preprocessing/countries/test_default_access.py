import osmnx
import pytest

from roadstar import Router
from roadstar_preprocessing import build

ORIGINS = {"AT": (16.37, 48.2), "DE": (10, 50), "GB": (-0.1, 51.5), "NL": (5.1, 52.1)}
# So long a detour that only a rule, and no preference, leads round it.
PICTURE = "a---b---c---d\n" + "    |   |\n" * 12 + "    e---f"


def drawn(draw, country, tags, profile):
    shortcut = dict(tag.split("=") for tag in tags.split())
    return draw(PICTURE, {"ab": {}, "bc": shortcut, "cd": {}, "befc": {}}, origin=ORIGINS[country], profile=profile)


@pytest.mark.parametrize(
    ("country", "tags", "users"),
    [
        ("AT", "highway=trunk", "car"),
        ("AT", "highway=trunk_link", "car"),
        ("GB", "highway=trunk", "car bike foot"),
        ("DE", "highway=trunk", "car bike foot"),
        ("AT", "highway=trunk bicycle=yes", "car bike"),
        ("AT", "highway=trunk cycleway:right=lane", "car bike"),
        ("AT", "highway=trunk sidewalk=right", "car foot"),
        ("AT", "highway=trunk sidewalk:left=yes", "car foot"),
        ("AT", "highway=trunk sidewalk=separate", "car"),
        ("AT", "highway=trunk motorroad=no", "car bike foot"),
        ("DE", "highway=cycleway", "bike"),
        ("NL", "highway=cycleway", "bike foot"),
        ("DE", "highway=cycleway foot=designated", "bike foot"),
        ("DE", "highway=cycleway segregated=no", "bike foot"),
        ("GB", "highway=bridleway", "bike foot"),
        ("GB", "highway=bridleway access=no", ""),
    ],
)
def test_a_country_decides_where_no_tag_does(draw, country, tags, users):
    town = drawn(draw, country, tags, "car,bike,foot")
    assert [name for name in town.router.profiles if town.route("a", "d", profile=name) == "abcd"] == users.split()


def test_a_cycleway_cuts_no_walker_off(draw):
    town = draw("a---b---c---d", {"ab": {}, "bc": {"highway": "cycleway"}, "cd": {}}, profile="foot")
    assert town.route("a", "d") == "abcd"
    assert "walkers on cycleways only for access, holds on 1 of the ways" in town.manifest.notes[-1]


def test_no_default_is_applied_to_a_graph_that_may_have_lost_the_tag(draw, tmp_path):
    town = drawn(draw, "AT", "highway=trunk foot=yes", "foot")
    town.router = Router.open(build(osmnx.graph_from_xml(town.file), tmp_path / "graph", profile="foot"))
    assert town.route("a", "d") == "abcd"
