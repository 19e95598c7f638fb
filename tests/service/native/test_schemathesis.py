"""Generated requests, good and bad, never make the server fail."""

import random

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from roadstar_service.osrm import options
from tests.support.live_server import ADMIN, live_server
from tests.support.trips import town_points

pytestmark = pytest.mark.slow

QUICKLY = {"suppress_health_check": list(HealthCheck)}


@pytest.fixture(scope="module")
def open_server(town_directory):
    with live_server(town_directory, admin_token="sesame") as running:
        yield running


@pytest.fixture(scope="module")
def document(open_server):
    return schemathesis.openapi.from_dict(open_server.get("/openapi.json").json())


def on_the_map(body):
    """Generated points nearly all lie in the sea, where a request fails before it gets far."""
    if isinstance(body, dict):
        for key in body.keys() & {"points", "sources", "destinations"}:
            body[key] = town_points(len(body[key]), len(str(body))) if isinstance(body[key], list) else body[key]
        body |= dict.fromkeys(body.keys() & {"profile"}) | {key: [-30, 40] for key in body.keys() & {"point"}}


@pytest.mark.parametrize(
    "operation",
    [
        "POST /v1/route",
        "GET /v1/route",
        "POST /v1/trip",
        "POST /v1/match",
        "POST /v1/table",
        "GET /v1/nearest",
        "POST /v1/isochrone",
        "PUT /v1/traffic",
        "PATCH /v1/traffic",
    ],
)
def test_the_native_api_keeps_to_its_schema(open_server, document, operation):
    method, path = operation.split()
    modes = schemathesis.GenerationMode

    @settings(max_examples=25, **QUICKLY)
    @given(
        st.one_of(document[path][method].as_strategy(generation_mode=mode) for mode in (modes.POSITIVE, modes.NEGATIVE))
    )
    def check(case):
        on_the_map(case.body)
        checks = [not_a_server_error, status_code_conformance, response_schema_conformance]
        case.call_and_validate(base_url=open_server.url, headers=ADMIN, checks=checks)

    check()


def test_generated_osrm_urls_get_an_answer_or_a_code(server):
    chance, codes = random.Random(0), set()
    words = "true false 0 1 2 -1 1e9 1e-320 nan 999999999999999999999 90,45 é % "
    words += "all any unlimited curb opposite full geojson toll ferry duration speed snapped first last split ignore"
    for _ in range(2000):
        service = chance.choice(["route", "table", "nearest", "match", "trip"])
        known = getattr(options, service.upper())
        points = town_points(chance.choice([1, 2, 2, 3]), chance.random())
        values = [
            ";".join(chance.choices([*words.split(), ""], k=chance.choice([1, 1, len(points)])))
            for _ in range(chance.randint(0, 2))
        ]
        target = f"/{service}/v1/driving/{';'.join(f'{lon},{lat}' for lon, lat in points)}?"
        target += "&".join(f"{chance.choice(list(known))}={value}" for value in values)
        if chance.random() < 0.2:
            place = chance.randrange(len(f"/{service}/v1/"), len(target))
            target = (
                target[:place]
                + chance.choice(["", ";", ",", "?", "(", "polyline(", "%00", "/", "e"])
                + target[place + 1 :]
            )
        reply = server.get(target)
        assert reply.status_code == (200 if reply.json()["code"] == "Ok" else 400), target
        codes.add(reply.json()["code"])
    assert codes >= {"Ok", "InvalidQuery", "InvalidOptions", "InvalidValue"}
