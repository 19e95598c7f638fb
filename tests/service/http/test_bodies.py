import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadstar import InvalidRequestError
from roadstar_service.http import long_json
from tests.support.live_server import ADMIN, live_server
from tests.support.trips import ACROSS_TOWN, town_points

GZIP = {"Content-Encoding": "gzip"}
TRIP = json.dumps({"points": ACROSS_TOWN}).encode()


def test_a_gzip_body_reads_like_a_plain_one(town_server):
    bodies = {"/v1/route": TRIP, "/route/v1/car": TRIP.replace(b"points", b"coordinates")}
    for path, body in bodies.items():
        reply = town_server.post(path, content=gzip.compress(body), headers=GZIP)
        assert (reply.status_code, reply.content) == (200, town_server.post(path, content=body).content)
    assert town_server.post("/v1/route", content=TRIP, headers={"Content-Encoding": "UTF-8"}).status_code == 200
    reply = town_server.patch("/v1/traffic", content=gzip.compress(b"way,kmh\n-1,5"), headers=ADMIN | GZIP)
    assert reply.json()["unmatched_count"] == 1
    town_server.delete("/v1/traffic", headers=ADMIN)


@pytest.mark.parametrize(
    ("body", "encoding", "status", "words"),
    [
        (gzip.compress(TRIP + b" " * 6_000_000), "gzip", 413, "5,000,000 bytes"),
        (gzip.compress(TRIP)[:-5], "gzip", 422, "not the gzip"),
        (TRIP, "gzip", 422, "not the gzip"),
        (TRIP, "br", 422, "may be gzip, but not 'br'"),
    ],
    ids=["too large", "cut short", "plain", "brotli"],
)
def test_a_bad_compressed_body_is_explained(server, body, encoding, status, words):
    reply = server.post("/v1/route", content=body, headers={"Content-Encoding": encoding})
    assert reply.status_code == status and words in reply.json()["detail"]


def test_replies_are_compressed_only_if_that_is_set_and_accepted(server, town_directory):
    table = {"sources": town_points(200)}
    plain = server.post("/v1/table", json=table)
    with live_server(town_directory, compress=True) as compressing:
        packed = compressing.post("/v1/table", json=table)
        unwanted = compressing.post("/v1/table", json=table, headers={"Accept-Encoding": "identity"})
    assert [reply.headers.get("content-encoding") for reply in (plain, packed, unwanted)] == [None, "gzip", None]
    assert plain.content == packed.content == unwanted.content


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"avoid": {"classes": ["x"] * 500_000}}, "avoid.classes[0]"),
        ({"avoid": {"areas": [{"type": "Polygon", "coordinates": [[[4e5, 4e6]] * 200_000]}]}}, "coordinates[0][0]"),
        ({"bearings": [[400, 0]] * 100_000}, "bearings[0][0]"),
        ({f"field{number}": 0 for number in range(5000)}, "5,000 fields are unknown"),
        ({f"field{number}": 0 for number in range(50_000)}, "has 50,001 fields"),
        ({"profile": "x" * 2_000_000}, "this graph has"),
    ],
    ids=["classes", "vertices", "bearings", "fields", "more fields", "a long name"],
)
def test_a_long_wrong_body_gets_a_short_refusal(server, fields, words):
    reply = server.post("/v1/route", json={"points": ACROSS_TOWN, **fields})
    assert reply.status_code == 422 and words in reply.json()["detail"] and len(reply.content) < 1000


LEAVES = st.none() | st.booleans() | st.integers() | st.floats(-1e9, 1e9) | st.text('a,[]{}"\\é', max_size=4)
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(st.text("ab"), inner), max_leaves=30)


@given(st.lists(VALUES), st.sampled_from([None, 1]), st.integers(0, 10_000), st.sampled_from(["", ",", "]", "x"]))
def test_long_json_reads_as_the_standard_parser_reads_it(values, indent, place, slip):
    text = json.dumps([[1.5, 2]] * 10 + values, indent=indent)
    place %= len(text)
    text = " " * 100 + text[:place] + slip + text[place:]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(long_json, "_QUICK_VALUES", 10)
        try:
            expected = json.loads(text)
        except ValueError:
            with pytest.raises(InvalidRequestError, match="Invalid JSON"):
                long_json.decoded_if_long(text.encode(), 10**6)
        else:
            assert long_json.decoded_if_long(text.encode(), 10**6) == expected
