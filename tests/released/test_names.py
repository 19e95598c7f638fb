"""A program written against a release keeps working: names may be added, and none may go or change its default."""

from importlib import import_module
from pathlib import Path

import pytest

import roadstar
from tests.released.names import all_names
from tests.support.live_server import live_server

KINDS_IN_EVERY_RELEASE = {"command", "http", "metric", "osrm", "profile", "python", "variable"}
# Defaults that were wrong, each with what replaced it. A call that gives the argument means what it did.
CORRECTED_DEFAULTS = {
    # With False, a British map was built for right-hand traffic. None finds the side from where the roads lie.
    "python roadstar_preprocessing.build(left_hand_traffic) = False": (
        "python roadstar_preprocessing.build(left_hand_traffic) = None"
    ),
}


@pytest.fixture(scope="module")
def todays_names(town_directory):
    with live_server(town_directory) as server:
        return all_names(town_directory, server)


@pytest.mark.parametrize("release", [1, 2])
def test_every_released_name_is_still_there(todays_names, release):
    released = Path(__file__).with_name(f"release-{release}.txt").read_text(encoding="utf-8").splitlines()
    assert {name.split()[0] for name in released} >= KINDS_IN_EVERY_RELEASE
    assert sorted({CORRECTED_DEFAULTS.get(name, name) for name in released} - todays_names) == []


def test_public_classes_are_still_in_the_modules_that_defined_them():
    for name in roadstar.__all__:
        module = "router" if name == "Router" else "errors" if name.endswith(("Error", "Warning")) else "results"
        assert getattr(import_module(f"roadstar.{module}"), name) is getattr(roadstar, name)


@pytest.mark.parametrize("module", ["errors", "results"])
def test_those_modules_give_away_nothing_else(module):
    names = {name for name in vars(import_module(f"roadstar.{module}")) if not name.startswith("_")}
    assert names - set(roadstar.__all__) <= {"SearchLimitError"}  # Release 1 defined it there.
