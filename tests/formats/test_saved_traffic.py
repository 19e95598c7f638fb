"""Traffic that a server of release 1 saved, for the graph in `version-1.tar.xz`. Never make the fixture again.

It has posted and fed reports for two profiles, by way and by segment: closures, an expiry, one that matches no road,
and a refused update. `answers.json` has what that server then said.
"""

import json
import shutil
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from roadstar.storage.parts import File, Folder
from roadstar.storage.reading import open_graph
from roadstar_service.errors import StateError
from roadstar_service.traffic.schema import TRAFFIC_SCHEMAS, ReportLists
from roadstar_service.traffic.store import TrafficStore
from tests.support.live_server import ADMIN, live_server


@pytest.fixture
def saved(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("version-1.tar.xz"), tmp_path, filter="data")
    shutil.unpack_archive(Path(__file__).with_name("traffic-1.tar.xz"), tmp_path / "state", filter="data")
    return tmp_path


@pytest.mark.parametrize("keeps_derived", [True, False], ids=["as saved", "from the reports alone"])
def test_a_server_gives_the_same_answers_under_it(saved, keeps_derived):
    answers = json.loads((saved / "state/answers.json").read_text())
    for derived in [] if keeps_derived else list(saved.glob("state/traffic/reports-*/build-*")):
        shutil.rmtree(derived)

    # The feed is down, so all that it said must come from the saved state.
    settings = {"admin_token": "sesame", "state_dir": saved / "state", "traffic_feed": saved / "missing"}
    with live_server(saved / "graph", **settings) as server:
        for profile, expected in answers["traffic"].items():
            reply = server.get("/v1/traffic", params={"profile": profile}, headers=ADMIN).json()
            assert {key: reply[key] for key in expected} == expected
        for case in answers["routes"]:
            reply = server.route(**case["request"])
            if case["under_traffic"][0] is None and reply.get("warnings"):
                continue  # Release 1 had no route for a point that closures cut off.
            assert [reply.get(key) for key in ("cost", "duration_s", "distance_m")] == case["under_traffic"]
    assert sum(case["under_traffic"] != case["without"] for case in answers["routes"]) >= 10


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
