import pytest

from tests.preprocessing.profiles.shortcut import EVERYONE, passes, shortcut, who_passes

pytestmark = pytest.mark.slow

NO_TOLLS = {"classes": ["toll"]}


@pytest.mark.parametrize(
    ("way", "node", "go_free"),
    [
        ("toll=yes", "", ""),
        ("toll=yes toll:foot=no toll:bicycle=no", "", "bike foot"),
        ("toll:hgv=yes", "", "car bike foot"),
        ("toll:N3=yes", "", "car bike foot"),
        ("toll:hgv=yes toll:N3=no", "", EVERYONE),
        ("toll:M1=yes", "", "bike foot truck"),
        ("toll=snowmobile", "", EVERYONE),
        ("toll:conditional=yes @ (weight>12)", "", "car bike foot"),
        ("", "barrier=toll_booth", ""),
        ("", "highway=toll_gantry", ""),
        ("", "barrier=toll_booth toll=no", EVERYONE),
        ("", "highway=toll_gantry toll:hgv=yes", "car bike foot"),
        ("toll:N3=yes", "highway=toll_gantry", "car bike foot"),
        ("toll=yes toll:bicycle=no", "barrier=toll_booth", "bike"),
        ("toll=no", "barrier=toll_booth", ""),
    ],
)
def test_who_pays(draw, way, node, go_free):
    town = shortcut(draw, way, node=node)
    assert who_passes(town) == EVERYONE
    assert who_passes(town, avoid=NO_TOLLS) == go_free


@pytest.mark.parametrize(("weight_t", "category"), [(3.5, "N1"), (12, "N2"), (12.1, "N3")])
def test_the_class_of_a_goods_vehicle_follows_its_weight(draw, tmp_path, weight_t, category):
    (tmp_path / "mine.toml").write_text(f'extends = "truck"\n[vehicle]\nweight_t = {weight_t}')
    town = shortcut(draw, f"toll=yes toll:{category}=no", profile=tmp_path / "mine.toml")
    assert passes(town, avoid=NO_TOLLS)


def test_a_gantry_may_collect_in_one_direction(draw):
    town = shortcut(draw, "", node="highway=toll_gantry direction=backward", profile="car")
    assert [passes(town, *trip, avoid=NO_TOLLS) for trip in ("st", "ts")] == [True, False]


def test_both_sides_of_a_booth_are_reached_and_one_can_turn_round_before_it(draw):
    town = shortcut(draw, "", node="barrier=toll_booth", profile="car")
    before, beyond = town.at("x", east=-10), town.at("x", east=10)
    assert town.route("s", before, avoid=NO_TOLLS) == "sa"
    assert town.route("s", beyond, avoid=NO_TOLLS) == "sacdb"
    assert town.route("s", before, "t", pass_through=[1], avoid=NO_TOLLS) == "saxacdbt"
