"""Traffic that the server of each release saved. Never make the fixtures again.

Release 1's is in `traffic-1.tar.xz`, for the graph in `version-1.tar.xz`. Release 2's is in `version-2.tar.xz`.
Each has posted and fed reports for several profiles, by way and by segment: closures, an expiry, one that matches no
road, and a refused update. Beside it is what that server then said.
"""

import shutil
from typing import NamedTuple

import numpy as np
import pytest

from roadstar.storage.parts import File, Folder
from roadstar.storage.reading import open_graph
from roadstar_service.errors import StateError
from roadstar_service.traffic.schema import TRAFFIC_SCHEMAS, ReportLists
from roadstar_service.traffic.store import TrafficStore
from tests.formats.answers import stored, unpacked
from tests.support.live_server import ADMIN, live_server


@pytest.fixture
def saved(tmp_path):
    unpacked("traffic-1", tmp_path / "state")
    return unpacked("version-1", tmp_path)


with_and_without_derived = pytest.mark.parametrize("keeps_derived", [True, False], ids=["as saved", "reports alone"])


def restarted(folder, state):
    """The feed is down, so all that it said must come from the saved state."""
    return live_server(folder / "graph", admin_token="sesame", state_dir=state, traffic_feed=folder / "missing")


def statuses(server, expected):
    replies = {name: server.get("/v1/traffic", params={"profile": name}, headers=ADMIN).json() for name in expected}
    return {name: {key: replies[name][key] for key in keys} for name, keys in expected.items()}


def totals(reply):
    return [reply.get(key) for key in ("cost", "duration_s", "distance_m")]


@with_and_without_derived
def test_a_server_gives_the_same_answers_under_that_of_release_1(saved, keeps_derived):
    answers = stored(saved / "state/answers.json")
    for derived in [] if keeps_derived else list(saved.glob("state/traffic/reports-*/build-*")):
        shutil.rmtree(derived)

    with restarted(saved, saved / "state") as server:
        assert statuses(server, answers["traffic"]) == answers["traffic"]
        for case in answers["routes"]:
            reply = server.route(**case["request"])
            if case["under_traffic"][0] is None and reply.get("warnings"):
                continue  # Release 1 had no route for a point that closures cut off.
            assert totals(reply) == case["under_traffic"]
    assert sum(case["under_traffic"] != case["without"] for case in answers["routes"]) >= 10


@with_and_without_derived
def test_a_server_gives_the_same_answers_under_that_of_release_2(tmp_path, keeps_derived):
    sample = unpacked("version-2", tmp_path)
    cases, expected = stored(sample / "cases.json"), stored(sample / "traffic.json")
    if not keeps_derived:
        shutil.rmtree(sample / "traffic/derived")

    with restarted(sample, sample) as server:
        assert statuses(server, expected) == expected
        for case in cases:
            assert totals(server.route(**case["request"])) == case["answers"][1]["totals"], case["request"]
    assert sum(plain != jammed for plain, jammed in (case["answers"] for case in cases)) >= 10


class Weather(NamedTuple):
    rain_mm: np.ndarray


class LaterLists(NamedTuple):
    fed: np.ndarray
    posted: np.ndarray
    weather: Weather | None = None

    is_empty, in_force, unexpired = ReportLists.is_empty, ReportLists.in_force, ReportLists.unexpired


def test_a_later_format_takes_it_over_whole_and_adds_a_layer(saved, monkeypatch):
    folder, graph = saved / "state/traffic", open_graph(saved / "graph")
    before = TrafficStore(folder).load(graph)
    with monkeypatch.context() as later_release:
        version = max(TRAFFIC_SCHEMAS)
        fields = TRAFFIC_SCHEMAS[version].fields
        weather = Folder("weather", Weather, {"rain_mm": File("rain", np.float64)}, layer="weather")
        later_release.setitem(TRAFFIC_SCHEMAS, version, Folder("", LaterLists, fields))
        later_release.setitem(TRAFFIC_SCHEMAS, version + 1, Folder("", LaterLists, {**fields, "weather": weather}))

        store = TrafficStore(folder)
        store.update(graph, ["foot"], lambda old: old._replace(weather=Weather(np.array([2.5]))))
        after = store.load(graph)

    assert (after.reports["car"].weather, after.reports["foot"].weather.rain_mm.tolist()) == (None, [2.5])
    for profile in ("car", "foot"):
        assert after.reports[profile].fed.tolist() == before.reports[profile].fed.tolist()
        assert after.reports[profile].posted.tolist() == before.reports[profile].posted.tolist() != []
    with pytest.raises(StateError, match="from a newer Roadstar"):
        TrafficStore(folder)
