import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadstar_preprocessing.profiles.clauses import split_clauses
from roadstar_preprocessing.profiles.loading import load_profiles
from roadstar_preprocessing.profiles.ways import way_rule
from tests.preprocessing.profiles.shortcut import shortcut, who_passes

(TRUCK,) = load_profiles("truck")
FRAGMENTS = ["@", ";", ",", "(", ")", " AND ", " ", "no", "yes", "weight", ">=", "<", "7.5", "0", "hgv", "delivery"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("no@wet", [("no", "wet")]),
        ("no @ (Sa 08:00-18:00; Su); yes @ delivery;", [("no", "Sa 08:00-18:00; Su"), ("yes", "delivery")]),
        ("no @ Sa; Su; 30 @ wet", [("no", "Sa; Su"), ("30", "wet")]),
        ("no @ (Su); delivery;bus @ (Sa)", [("no", "Su"), ("delivery;bus", "Sa")]),
        ("60 @ wet, 40 @ snow", [("60", "wet"), ("40", "snow")]),
        ("no @ (wet) AND (weight>3)", [("no", "(wet) AND (weight>3)")]),
        ("no @ ((sunset-01:00)-06:00)", [("no", "(sunset-01:00)-06:00")]),
        ("no @ (Sa; yes @ (Su)", [("no", "(Sa"), ("yes", "Su")]),
        ("@ Su", [("", "Su")]),
        ("on market days", []),
    ],
)
def test_clauses_are_split(text, expected):
    assert split_clauses(text) == expected


@given(st.lists(st.sampled_from(FRAGMENTS)).map("".join) | st.text())
def test_any_text_gives_a_clause_for_each_at_sign_and_is_counted(text):
    assert len(split_clauses(text)) == text.count("@")
    keys = ("hgv", "maxweight", "maxspeed", "hazmat", "oneway", "toll")
    warnings = set()
    way_rule(TRUCK, {"highway": "primary"} | {f"{key}:conditional": text for key in keys}, warnings)
    assert sum("conditional tag" in warning for warning in warnings) == len(keys)


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("motorcar=yes access=rubbish", ["access value not understood, so ignored (access)"]),
        ("vehicle:forward=yes;rubbish", ["access value not understood, so ignored (vehicle:forward)"]),
        ("motor_vehicle=yes;share_taxi", []),
        ("maxheight:conditional=3 @ snow", ["conditional tag, not enforced (maxheight)"]),
        ("access:conditional=no @ destination", ["conditional tag, not enforced (access)"]),
        ("access:conditional=rubbish @ weight>3", ["conditional tag, not enforced (access)"]),
        ("access:conditional=no @ weight>3; no @ wet", ["conditional tag, partly enforced (access)"]),
        (
            "maxweight:forward:conditional=none @ delivery toll:conditional=yes @ Su",
            ["conditional tag, enforced (maxweight:forward)", "conditional tag, not enforced (toll)"],
        ),
    ],
)
def test_the_summary_counts_unread_access_values_and_every_conditional_tag(draw, tags, expected):
    dropped = shortcut(draw, tags, node=tags, profile="car").manifest.profiles["car"].dropped
    assert dropped == {f"{subject}: {words}": 1 for subject in ("ways", "nodes") for words in expected}


def test_a_condition_may_change_the_kind_of_road(draw):
    assert who_passes(shortcut(draw, "highway:conditional=raceway @ weight>7.5")) == "car bike foot"


def test_the_summary_counts_what_was_left_out_or_not_understood(draw):
    ways = {
        "ab": {"maxspeed": "fast"},
        "bc": {"access": "no"},
        "cd": {"highway": "footway"},
        "de": {"access:conditional": "no @ wet"},
    }
    town = draw("a---b---c---d---e", ways)
    reasons = ("speed limit", "no access", "not a kind of road", "conditional")
    assert [town.dropped(words) for words in reasons] == [1, 1, 1, 1]
