import pytest

from tests.support.live_server import eventually, live_server
from tests.support.trips import ACROSS_TOWN

NEAREST = "/v1/nearest?point=-30.0123,40"


@pytest.fixture(scope="module")
def guarded(town_directory):
    with live_server(
        town_directory, api_keys="one, two", cors_origins="https://app.example", log_coordinates=True
    ) as running:
        yield running


def test_queries_need_a_key_and_probes_do_not(guarded):
    assert [
        guarded.get(path).status_code
        for path in (NEAREST, f"{NEAREST}&api_key=on", "/v1/info", "/nearest/v1/car/-30,40")
    ] == [401] * 4
    assert [guarded.get(path).status_code for path in ("/healthz", "/readyz", "/metrics")] == [200] * 3
    assert guarded.get(NEAREST, headers={"X-API-Key": "one"}).status_code == 200
    assert guarded.get(NEAREST, headers={"Authorization": "bearer two"}).status_code == 200
    assert guarded.get("/nearest/v1/car/-30,40?api_key=two&number=2").json()["code"] == "Ok"
    assert guarded.get("/v1/traffic", headers={"Authorization": "Bearer one"}).status_code == 401


def test_the_redirect_from_a_stray_slash_keeps_the_key_and_the_log_does_not(guarded):
    reply = guarded.get("/v1/nearest/?api_key=two&point=-30.0456,40", follow_redirects=True)
    assert [step.status_code for step in (*reply.history, reply)] == [307, 200]
    eventually(lambda: sum("30.0456" in line.get("target", "") for line in guarded.log()) == 2)
    assert "api_key" not in str(guarded.log())


def test_only_listed_origins_get_cors_headers(guarded, server):
    def allowed(client, origin, method="GET"):
        return client.request(method, NEAREST, headers={"Origin": origin}).headers.get("access-control-allow-origin")

    assert (
        allowed(guarded, "https://app.example")
        == allowed(guarded, "https://app.example", "OPTIONS")
        == "https://app.example"
    )
    assert allowed(guarded, "https://other.example") is None
    assert allowed(server, "https://other.example") == "*"


def test_logs_leave_out_coordinates_unless_asked_and_keys_always(guarded, server):
    server.get("/route/v1/car/-30.0123,40;-30,40.01")
    server.route([[-30.0123, 40], ACROSS_TOWN[1]])
    server.head(NEAREST)
    eventually(lambda: any(line.get("method") == "HEAD" for line in server.log()))
    assert "30.0123" not in str(server.log())

    guarded.get(f"{NEAREST}&api_key=two&forged=%0A%7B%7D")
    eventually(
        lambda: any("forged" in line.get("target", "") and "30.0123" in line["target"] for line in guarded.log())
    )
    assert "api_key=two" not in str(guarded.log())


def test_a_preflight_needs_no_key_and_allows_one(guarded):
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "content-type, x-api-key"}
    reply = guarded.options("/v1/route", headers={"Origin": "https://app.example", **asking})
    assert (reply.status_code, reply.headers["access-control-allow-origin"]) == (204, "https://app.example")
    assert "X-API-Key" in reply.headers["access-control-allow-headers"]
    stranger = guarded.options("/v1/route", headers={"Origin": "https://other.example", **asking})
    assert "access-control-allow-origin" not in stranger.headers


@pytest.mark.parametrize("target", ["POST /v1/route", "POST /v1/isochrone", "PUT /v1/traffic"])
def test_a_stranger_is_refused_before_the_body_is_read(guarded, target):
    head, _ = guarded.raw(f"{target} HTTP/1.1\r\nHost: x\r\nContent-Length: 1000\r\nConnection: close\r\n\r\n")
    assert head.startswith("HTTP/1.1 401")


def test_every_endpoint_but_the_probes_needs_a_key_and_says_so(guarded):
    for path, operations in guarded.get("/openapi.json").json()["paths"].items():
        for method, operation in operations.items():
            is_guarded = path.startswith("/v1/")
            assert (guarded.request(method, path).status_code == 401) == bool(operation.get("security")) == is_guarded
