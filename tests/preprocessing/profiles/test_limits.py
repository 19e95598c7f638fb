import pytest

from tests.preprocessing.profiles.shortcut import verdict

pytestmark = pytest.mark.slow

HAZMAT = {"hazmat": True}


@pytest.mark.parametrize(
    ("tags", "vehicle", "expected"),
    [
        ("maxweight=3,500", {}, "closed"),
        ("maxgcweightrating:hgv=7.5", {}, "closed"),
        ("maxaxleload=2", {}, "closed"),
        ("maxaxleload=13", {}, "open"),
        ("maxaxleload=8", {"axle_load_t": 8}, "open"),
        ("maxweight=7.5 maxweight:conditional=none @ destination", {}, "local"),
        ("maxweight=7.5 maxweight:conditional=none @ destination", {"weight_t": 7.5}, "open"),
        ("maxweight=7.5 maxweight:conditional=none @ psv; none @ (agricultural;delivery)", {}, "local"),
        ("maxweight=7.5 maxweight:conditional=none @ psv", {}, "closed"),
        ("maxweight=7.5 maxweight:conditional=none @ (destination AND 22:00-06:00)", {}, "closed"),
        ("maxweight=7.5 maxweight:conditional=18 @ delivery", {}, "closed"),
        ("maxweight=7.5 maxweight:conditional=18 @ delivery", {"weight_t": 18}, "local"),
        ("maxweight=7.5 maxweight:destination=none", {}, "local"),
        ("maxweight:hgv=7.5 maxweight:hgv:conditional=none @ destination", {}, "local"),
        ("maxweight=7.5 maxweight:conditional=none @ destination maxheight=3", {}, "closed"),
        ("maxweight=10 maxweightrating=10 maxweight:conditional=none @ destination", {}, "local"),
        ("maxweight=26 maxweightrating=7.5 maxweightrating:conditional=none @ destination", {}, "closed"),
        ("maxheight=3 maxheight:physical=3 maxheight:conditional=none @ destination", {}, "closed"),
        ("maxlength=12 maxlength:conditional=none @ destination", {}, "local"),
        ("maxweight:conditional=7.5 @ hgv", {}, "closed"),
        ("hgv:conditional=no @ (weight>7.5)", {}, "closed"),
        ("hgv:conditional=no @ (weight>7.5)", {"weight_t": 7.5}, "open"),
        ("hgv:conditional=no @ (weight>7.5); yes @ destination", {}, "local"),
        ("hgv:conditional=no @ (weight>7.5 AND 22:00-06:00)", {}, "open"),
        ("hgv:conditional=no @ (weight>7.5 AND length>20)", {}, "open"),
        ("hgv:conditional=no @ (weight>7.5 OR length>20)", {}, "closed"),
        ("access:conditional=destination @ weight>=3.5", {"weight_t": 3.5}, "local"),
        ("access:conditional=destination @ weight>=3.5", {"weight_t": 3.499}, "open"),
        ("access:conditional=no @ weight>7,5 hgv=yes", {}, "open"),
        ("access:conditional=no @ weight>7,5 motorcar=yes", {}, "closed"),
        ("vehicle:conditional=no @ length>25ft", {"length_m": 7.7}, "closed"),
        ("hgv=no hgv:conditional=yes @ (height<4.3 AND length<19)", {}, "open"),
        ("hgv=no hgv:conditional=yes @ (height<4.3 AND length<19)", {"length_m": 19}, "closed"),
        ("hgv=no hgv:conditional=yes @ delivery", {}, "local"),
        ("hgv=no hgv:conditional=yes @ permit_holder", {}, "closed"),
        ("access:conditional=no @ hgv", {}, "closed"),
        ("access:conditional=no @ hazmat", {}, "open"),
        ("access:conditional=no @ hazmat", HAZMAT, "closed"),
        ("hazmat=no", {}, "open"),
        ("hazmat=no", HAZMAT, "closed"),
        ("hazmat=delivery", HAZMAT, "local"),
        ("hazmat=no hazmat:conditional=yes @ destination", HAZMAT, "local"),
        ("hazmat:conditional=no @ (weight>7.5)", HAZMAT, "closed"),
        ("hazmat=designated hazmat:water=no", HAZMAT, "closed"),
        ("hazmat:water=permissive", HAZMAT, "open"),
        ("hazmat:E=no", HAZMAT, "closed"),
        ("hazmat:adr_tunnel_cat=C", HAZMAT, "closed"),
        ("hazmat:adr_tunnel_cat=A", HAZMAT, "open"),
    ],
)
@pytest.mark.parametrize("on", ["way", "node"])
def test_what_a_limit_means_for_a_lorry(draw, on, tags, vehicle, expected):
    way, node = (tags, "") if on == "way" else ("", tags)
    assert verdict(draw, way, node=node, **vehicle) == expected


@pytest.mark.parametrize("condition", ["hgv", "weight>3.5"])
def test_a_condition_on_size_binds_a_car_whose_request_makes_it_heavy(draw, condition):
    tags = f"motor_vehicle:conditional=no @ ({condition})"
    assert [verdict(draw, tags, profile="car", weight_t=weight) for weight in (2, 4)] == ["open", "closed"]


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("width=2", "local"),
        ("est_width=2.3", "local"),
        ("width=7'", "local"),
        ("width=3 est_width=2", "open"),
        ("width=narrow", "open"),
        ("width=0.3", "open"),
        ("width=2 lanes=2", "open"),
        ("width=2 highway=primary", "open"),
        ("width=2 maxwidth=2.6", "open"),
    ],
)
def test_a_lorry_keeps_off_a_road_that_is_credibly_too_narrow(draw, tags, expected):
    assert verdict(draw, tags) == expected
