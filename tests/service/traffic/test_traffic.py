import asyncio
import errno
import json
import time
from unittest.mock import Mock

import pytest

from roadstar import Router
from roadstar.engine import Engine
from roadstar.storage import parts
from roadstar.updates.reading import read_document
from roadstar_preprocessing import build
from roadstar_service.dispatch.dispatcher import Dispatcher
from roadstar_service.errors import StateError
from roadstar_service.operations.live import LiveEngine
from roadstar_service.operations.metrics import Metrics
from roadstar_service.settings import Settings
from roadstar_service.traffic.feed import Feed
from roadstar_service.traffic.schema import ReportLists
from roadstar_service.traffic.store import TrafficStore
from tests.support.live_server import ADMIN, eventually, live_server
from tests.support.web_server import web_server

pytestmark = pytest.mark.slow


def distances(server, town, count=1, **options):
    body = {"points": [town["s"], town["t"]], **options}
    return {
        round(reply.json()["distance_m"]) for reply in server.on_new_connections(count, "POST", "/v1/route", json=body)
    }


def closing(town, **more):
    return {"speeds": [{"way": town.way_ids["ab"], "kmh": 0, **more}]}


def test_updates_replace_amend_expire_and_clear(two_roads):
    town = two_roads
    with live_server(town.directory, admin_token="sesame") as server:
        update = {"speeds": [*closing(town)["speeds"], {"way": 404, "kmh": 5}]}
        reply = server.put("/v1/traffic", headers=ADMIN, json=update).json()
        assert (reply["applied"], reply["unmatched"]) == (1, [{"way": 404, "direction": "both", "kmh": 5}])
        assert distances(server, town) == distances(server, town, metric="distance") == {600}
        assert distances(server, town, profile="foot") == {400}

        server.patch(
            "/v1/traffic?profile=foot", headers=ADMIN, content=f"{town.node_ids['a']},{town.node_ids['b']},0\n"
        )
        assert distances(server, town) == distances(server, town, profile="foot") == {600}
        server.put("/v1/traffic", headers=ADMIN, json=closing(town, direction="backward"))
        assert distances(server, town) == {400}
        server.delete("/v1/traffic", headers=ADMIN)
        assert distances(server, town, profile="foot") == {400}

        sent = time.monotonic()
        server.patch("/v1/traffic", headers=ADMIN, json=closing(town, ttl_s=1.5))
        eventually(lambda: distances(server, town) == {400})
        assert time.monotonic() - sent >= 1.5
        assert server.get("/v1/traffic", headers=ADMIN).json()["speeds"] == []


def test_a_bad_update_changes_nothing_and_shows(two_roads):
    with live_server(two_roads.directory, admin_token="sesame", max_traffic_bytes=1000) as server:
        for headers in ({}, {"Authorization": "Bearer sesam"}, {"Authorization": "Basic sesame"}):
            assert server.put("/v1/traffic", headers=headers, json=closing(two_roads)).status_code == 401
        assert distances(server, two_roads) == {400}
        server.put("/v1/traffic", headers=ADMIN, json=closing(two_roads))
        for text in ("Invalid response from upstream server", "", "{}"):
            assert server.put("/v1/traffic", headers=ADMIN, content=text).status_code == 422
        reply = server.put("/v1/traffic", headers=ADMIN, json={"speeds": [{"way": 1, "kmh": 9}, {"way": 2, "kmh": -1}]})
        assert reply.status_code == 422 and "speeds[1].kmh" in reply.json()["detail"]
        assert server.put("/v1/traffic", headers=ADMIN, content=b"1,2,3\n" * 200).status_code == 413
        state = server.get("/v1/traffic", headers=ADMIN).json()
        assert state["version"] == 1 and "speeds[1].kmh" in state["last_error"]["detail"]
        assert distances(server, two_roads) == {600}


def test_an_acknowledged_update_holds_in_every_worker_after_a_restart_and_on_a_new_map(two_roads, tmp_path):
    town, settings = two_roads, {"admin_token": "sesame", "state_dir": tmp_path / "state"}
    graph_files = sorted(town.directory.rglob("*"))
    with live_server(town.directory, "--workers", 2, **settings) as server:
        eventually(lambda: distances(server, town, 20) and len({line.get("pid") for line in server.log()}) >= 2)
        for update, metres in [(closing(town), 600), ({"speeds": []}, 400), (closing(town), 600)]:
            server.put("/v1/traffic", headers=ADMIN, json=update)
            assert distances(server, town, 30) == {metres}
    assert sorted(town.directory.rglob("*")) == graph_files

    for derived in (tmp_path / "state").rglob("arc_cost.npy"):  # As after a power cut.
        derived.write_bytes(bytes(derived.stat().st_size))
    with live_server(town.directory, **settings) as server:
        assert distances(server, town) == {600}
        build(town.file, town.directory)
        eventually(lambda: list(server.get("/v1/info").json()["profiles"]) == ["car"])
        assert distances(server, town) == {600}


@pytest.mark.parametrize("kind", ["file", "url"])
def test_a_feed_is_polled_and_its_failures_leave_the_last_good_state(two_roads, tmp_path, kind):
    town, file = two_roads, tmp_path / "feed"
    with web_server({}) as origin:

        def publish(text):
            file.with_suffix(".new").write_text(text)
            file.with_suffix(".new").replace(file)
            origin.files["/feed"] = text.encode()

        def feed_error():
            return (server.get("/v1/traffic", headers=ADMIN).json()["feed"] or {}).get("error") or ""

        source = file if kind == "file" else f"{origin.url}/feed?key=secret"
        with live_server(
            town.directory, "--traffic-feed", source, admin_token="sesame", traffic_interval_s=0.1
        ) as server:
            eventually(feed_error)
            publish(json.dumps(closing(town)))
            eventually(lambda: distances(server, town) == {600} and not feed_error())
            publish("Invalid response from upstream server")
            eventually(lambda: "line 1" in feed_error())
            assert distances(server, town) == {600}
            assert "secret" not in server.get("/v1/traffic", headers=ADMIN).text

            server.put("/v1/traffic", headers=ADMIN, json=closing(town, kmh=25))
            publish(f"{town.node_ids['a']},{town.node_ids['b']},0")
            eventually(lambda: not feed_error())
            assert distances(server, town) == {400}
            server.delete("/v1/traffic", headers=ADMIN)
            assert distances(server, town) == {600}
            publish("")
            eventually(lambda: distances(server, town) == {400})


def test_catching_up_with_traffic_leaves_the_event_loop_free(two_roads, tmp_path):
    """The update is prepared for a newer graph, so this worker must prepare it again, and waits for the lock."""
    store, old = TrafficStore(tmp_path / "traffic"), Engine.open(two_roads.directory)
    dispatcher = Dispatcher(LiveEngine(two_roads.directory, old, store, Metrics()), Settings(), None, None)
    _, reports = read_document(json.dumps(closing(two_roads)).encode(), now=0)
    store.update(
        Engine.open(build(two_roads.file, tmp_path / "newer")).graph, ["car"], lambda _: ReportLists(posted=reports)
    )

    async def ask():
        with store._lock:
            asking = asyncio.create_task(dispatcher.engine())
            await asyncio.sleep(0.1)
            assert not asking.done()
        return await asking

    assert Router(asyncio.run(ask())).route([two_roads["s"], two_roads["t"]]).distance_m == pytest.approx(600, abs=1)


def test_one_update_names_several_profiles_or_changes_none(two_roads):
    town = two_roads
    with live_server(town.directory, admin_token="sesame") as server:

        def both():
            return [*distances(server, town), *distances(server, town, profile="foot")]

        csv = f"way,speed\n{town.way_ids['ab']},0"
        for target, request in [
            ("/v1/traffic", {"json": closing(town) | {"profile": ["car", "foot"]}}),
            ("/v1/traffic", {"json": closing(town) | {"profile": "*"}}),
            ("/v1/traffic?profile=*", {"content": csv}),
            ("/v1/traffic?profile=car,foot", {"content": csv}),
            ("/v1/traffic?profile=car&profile=foot", {"content": csv}),
        ]:
            assert server.put(target, headers=ADMIN, **request).json()["profiles"] == ["car", "foot"]
            assert both() == [600, 600]
            server.delete("/v1/traffic", headers=ADMIN)
        refusal = server.put("/v1/traffic?profile=car,boat", headers=ADMIN, content=csv)
        assert "no 'boat'" in refusal.json()["detail"] and both() == [400, 400]


@pytest.fixture
def served(two_roads, tmp_path):
    """A worker's engine and its store, in this process."""
    store = TrafficStore(tmp_path / "traffic")
    return LiveEngine(two_roads.directory, Engine.open(two_roads.directory), store, Metrics()), store


def post(served, profiles, update):
    live, store = served
    reports = read_document(json.dumps(update).encode(), time.time()).reports
    store.update(live.engine().graph, profiles, lambda _: ReportLists(posted=reports))


def test_a_report_expires_on_a_full_disk(two_roads, served, monkeypatch):
    live, _ = served
    post(served, ["car"], {"speeds": [*closing(two_roads, ttl_s=60)["speeds"], {"way": 404, "kmh": 5}]})
    trip = [two_roads["s"], two_roads["t"]]
    assert round(Router(live.engine()).route(trip).distance_m) == 600

    monkeypatch.setattr(time, "time", Mock(return_value=time.time() + 61))
    monkeypatch.setattr(parts, "write_array", Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))
    live.expire_traffic()
    assert round(Router(live.engine()).route(trip).distance_m) == 400
    with pytest.raises(StateError, match="was not applied: No space left"):
        post(served, ["car"], closing(two_roads))
    assert round(Router(live.engine()).route(trip).distance_m) == 400


def test_a_worker_keeps_what_it_has_for_the_profiles_that_an_update_leaves_alone(two_roads, served):
    live, _ = served
    post(served, ["car", "foot"], closing(two_roads))
    before = live.engine().traffic
    post(served, ["car"], closing(two_roads, kmh=5))
    after = live.engine().traffic
    assert after["foot"] is before["foot"] and after["car"] is not before["car"]


def test_damaged_reports_are_not_read(two_roads, served):
    post(served, ["car"], closing(two_roads))
    live, store = served
    (file,) = store.folder.glob("reports-*/posted.npy")
    file.write_bytes(file.read_bytes()[:-40] + bytes(40))
    with pytest.raises(StateError, match="do not match their checksums"):
        live.engine()


def test_a_feed_follows_its_profiles_through_a_new_map_and_a_new_setting(two_roads, served, tmp_path):
    live, store = served
    (file := tmp_path / "feed.csv").write_text("way,speed\n1,0\n")

    def profiles_fed(setting):
        Feed(Settings(traffic_feed=str(file), traffic_profile=setting), store, live.engine, pytest.fail).poll()
        return sorted(live.engine().traffic)

    assert profiles_fed("*") == ["car", "foot"]
    build(two_roads.file, two_roads.directory, profile="car,foot,truck")
    live.follow_graph()
    assert profiles_fed("*") == ["car", "foot", "truck"]
    assert profiles_fed("foot") == ["foot"]


def test_an_update_is_applied_even_if_its_sender_does_not_wait(two_roads):
    with live_server(two_roads.directory, admin_token="sesame") as server:
        body = json.dumps(closing(two_roads))
        head = f"PUT /v1/traffic HTTP/1.1\r\nAuthorization: Bearer sesame\r\nContent-Length: {len(body)}\r\n\r\n"
        server.connect(head + body).close()
        eventually(lambda: distances(server, two_roads) == {600})


def test_a_small_update_writes_only_its_reports_and_reaches_another_worker(two_roads, served):
    live, store = served
    live.prepare_for_traffic()
    other = LiveEngine(two_roads.directory, Engine.open(two_roads.directory), TrafficStore(store.folder), Metrics())

    def derived_files():
        return {file: file.read_bytes() for file in (store.folder / "derived").rglob("*.npy")}

    before = derived_files()
    post(served, ["car"], closing(two_roads, direction="forward"))
    for worker in (live, other):
        assert round(Router(worker.engine()).route([two_roads["s"], two_roads["t"]]).distance_m) == 600
    assert derived_files() == before != {}
