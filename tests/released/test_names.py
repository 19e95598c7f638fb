"""A program written against a release keeps working: names may be added, and none may go or change its default."""

from importlib import import_module
from pathlib import Path

import pytest

import roadstar
from tests.released.names import all_names
from tests.support.live_server import live_server


@pytest.fixture(scope="module")
def todays_names(town_directory):
    with live_server(town_directory) as server:
        return all_names(server)


@pytest.mark.parametrize("release", [1])
def test_every_released_name_is_still_there(todays_names, release):
    released = Path(__file__).with_name(f"release-{release}.txt").read_text(encoding="utf-8").splitlines()
    assert {name.split()[0] for name in released} == {name.split()[0] for name in todays_names}
    assert sorted(set(released) - todays_names) == []


def test_public_classes_are_still_in_the_modules_that_defined_them():
    for name in roadstar.__all__:
        module = "router" if name == "Router" else "errors" if name.endswith("Error") else "results"
        assert getattr(import_module(f"roadstar.{module}"), name) is getattr(roadstar, name)
