import math

from tests.support.live_server import ADMIN, eventually, live_server

ROUTE = "/v1/route?from=-30.02,40.012&to=-29.985,39.984"


def logged_under(server, request_id):
    return eventually(lambda: [line for line in server.log() if line.get("request_id") == request_id])


def test_a_request_id_is_echoed_and_logged_on_every_kind_of_reply(server):
    for target in (ROUTE, "/v1/route?from=0", "/route/v1/car/x", "/v1/info", "/nothing"):
        reply = server.get(target, headers={"X-Request-ID": target})
        assert reply.headers["x-request-id"] == target
        assert [line["status"] for line in logged_under(server, target)] == [reply.status_code]
    assert "x-request-id" not in server.get(ROUTE).headers


def test_a_request_id_stays_text(server):
    awkward = '"},{"level":"error\\n\N{LINE SEPARATOR}\x9b31m é'
    reply = server.get(ROUTE, headers={"X-Request-ID": awkward.encode()})
    assert dict(reply.headers.raw)[b"x-request-id"] == awkward.encode()
    assert len(logged_under(server, awkward)) == 1
    assert len(server.get(ROUTE, headers={"X-Request-ID": "x" * 5000}).headers["x-request-id"]) == 200


def test_a_browser_may_read_retry_after_and_the_request_id(server):
    for target in (ROUTE, "/v1/info"):
        reply = server.get(target, headers={"Origin": "https://app.example"})
        assert reply.headers["access-control-expose-headers"] == "Retry-After, X-Request-ID"


def test_metrics_tell_of_ages_errors_and_a_failing_feed(two_roads, tmp_path):
    settings = {"admin_token": "sesame", "traffic_feed": tmp_path / "missing", "traffic_interval_s": 0.1}
    with live_server(two_roads.directory, **settings) as server:
        assert 0 < server.metric("roadstar_graph_age_seconds") < 600
        assert math.isnan(server.metric("roadstar_traffic_age_seconds"))
        server.put("/v1/traffic", json={"speeds": []}, headers=ADMIN)
        assert 0 <= server.metric("roadstar_traffic_age_seconds") < server.metric("roadstar_graph_age_seconds")
        eventually(lambda: server.metric("roadstar_traffic_feed_failures_total") >= 2)

        for target in ("/v1/route?from=0,0&to=1,1", "/v1/route", "/v1/roads", "/route/v1/car/x"):
            server.get(target)
        counts = {"no_road_nearby": 1, "invalid_request": 2, "InvalidQuery": 1}
        assert {code: server.metric("roadstar_errors_total", code=code) for code in counts} == counts
