import pytest
from pytest import approx

from roadstar import ProfileError
from roadstar_preprocessing.profiles.loading import load_profiles
from tests.preprocessing.profiles.shortcut import verdict


def test_a_profile_extends_another_and_may_read_any_tag(draw, tmp_path):
    (tmp_path / "base.toml").write_text('extends = "car"\n[speeds]\nresidential = 50\n')
    (tmp_path / "night.toml").write_text('\ufeffextends = "base.toml"\r\n[speed_caps]\r\nlit = { no = 10 }\r\n')
    town = draw(
        "a---b---c---d",
        {"ab": {}, "bc": {"lit": "no"}, "cd": {"highway": "primary"}},
        profile=["car", tmp_path / "night.toml"],
    )
    assert town.router.profiles == ["car", "night"]
    assert [360 / town.trip(*trip, profile="night").duration_s for trip in ("ab", "bc", "cd")] == approx(
        [50, 10, 62], rel=0.003
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('extends = "car"\n[turns]\nu_trun_s = 5', "turns.u_trun_s: unknown field"),
        ('extends = "car"\n[speeds]\nprimary = "fast"', "speeds.primary: Input should be a valid number"),
        ('extends = "car"\n[speeds]\nprimary = -1', "speeds.primary: Input should be greater"),
        ('extends = "car"\nname = "../up"', "name: String should match"),
        ('extends = "cart"', "extends: There is no profile 'cart'"),
        ('extends = "mine.toml"', "extends itself"),
        ("[turns]", "speeds: Field required"),
        ("[speeds", "not readable as TOML"),
    ],
)
def test_a_mistake_is_named_by_key(tmp_path, text, words):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(ProfileError, match=f"mine.toml.*{words}"):
        load_profiles(tmp_path / "mine.toml")


@pytest.mark.parametrize(
    ("names", "words"), [("car,boat", "no profile 'boat'"), ("car,car", "Two profiles"), ("", "at least one")]
)
def test_a_wrong_list_is_explained(names, words):
    with pytest.raises(ProfileError, match=words):
        load_profiles(names)


BUS = 'extends = "car"\n[access]\nkeys = ["bus", "motor_vehicle", "access"]\n[vehicle]\nweight_t = 18'
CAR_POOL = 'extends = "car"\n[access]\nkeys = ["hov", "motorcar", "access"]'
COURIER = 'extends = "truck"\n[access]\nallowed = ["yes", "delivery"]'
LORRY = '[speeds]\nresidential = 20\n[access]\nkeys = ["hgv", "motorcar", "motor_vehicle", "access"]'
WALKER = 'travel_mode = "walking"\n[speeds]\nresidential = 5'


@pytest.mark.parametrize(
    ("text", "tags", "node", "expected"),
    [
        (BUS, "motor_vehicle=psv", "", "open"),
        (BUS, "motor_vehicle=taxi", "", "closed"),
        (BUS, "access:conditional=no @ hgv", "", "open"),
        (BUS, "access=no access:conditional=yes @ psv", "", "open"),
        (CAR_POOL, "access=hov", "", "open"),
        (CAR_POOL, "hov:lanes=designated", "", "open"),
        (COURIER, "maxweight=7.5 maxweight:conditional=none @ delivery", "", "open"),
        (LORRY, "motor_vehicle=no motorcar=yes", "", "closed"),
        (LORRY, "access=share_taxi", "", "closed"),
        (LORRY, "ice_road=yes", "", "local"),
        (LORRY, "maxweight=2 width=1.5 hazmat=no", "", "open"),
        (WALKER, "access=foot", "", "open"),
        (WALKER, "access=horse", "", "closed"),
        ('extends = "car"\n[preferences]\nice_road = { yes = 0.5 }', "ice_road=yes", "", "open"),
        ('extends = "car"\n[access.seasonal]\nice_road = []', "ice_road=yes", "", "open"),
        ('extends = "foot"\n[speeds]\nvia_ferrata = 1', "highway=path via_ferrata_scale=4", "", "open"),
        ('extends = "foot"\n[speed_caps]\nvia_ferrata_scale = { 5 = 0 }', "via_ferrata_scale=2", "", "open"),
        ('extends = "foot"\n[barriers]\nkerb = false', "", "barrier=kerb", "closed"),
        ('extends = "foot"\n[barriers]\nkerb = false', "", "barrier=kerb kerb=flush", "open"),
    ],
)
def test_the_general_rules_serve_a_users_profile_and_yield_to_its_own(draw, tmp_path, text, tags, node, expected):
    (tmp_path / "mine.toml").write_text(text)
    assert verdict(draw, tags, node=node, profile=tmp_path / "mine.toml") == expected
