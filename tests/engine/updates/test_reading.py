import json
import math
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roadstar import InvalidRequestError
from roadstar.core.errors import TooLargeError
from roadstar.updates import csv_speeds, reading
from roadstar.updates.reading import read_document

FOREVER = math.inf
TWO_SEGMENTS = [(1, 2, 0, 30.5, FOREVER), (-3, 4, 0, 0, FOREVER)]


def reports(text, **options):
    return read_document(text.encode() if isinstance(text, str) else text, now=0, **options).reports.tolist()


@pytest.mark.parametrize(
    "text",
    [
        "1,2,30.5\n-3,4,0",
        "1,2,30.5\r-3,4,0\r",
        "\ufefffrom_node,to_node,speed\r\n1,2,30.5\r\n\r\n-3,4,0\r\n,,\r\n",
        "From;To;Speed\n1;2;30,5\n-3;4;0",
        "sep=;\nFrom node;To node;Speed (km/h)\n1;2;30,5\n-3;4;0",
        '"1", "2", "30.5", 8.4, a comment\n# closed\n-3,4,0,,',
        "1\t2\t30.5\n-3\t4\t0",
        "1,\N{NO-BREAK SPACE}2,30.5,São João\n-3,4,0,🚧",
        "1,2,30.5,São João\n-3,4,0".encode("cp1252"),
        "u\tv\tspeed\r\n1\t2\t30.5\r\n-3\t4\t0\r\n".encode("utf-16"),
        "u,v,speed\n1,2,30.5\n-3,4,0",
        "# From the council, 5 May, at noon\n1,2,30.5 # roadworks\n-3,4,0",
        "# from_node,to_node,length_m,speed\n1,2,87.5,30.5\n# closed\n-3,4,87.5,0",
        "#,u,v,speed\n#1,1,2,30.5\n#N/A,-3,4,0",
        "from_node,to_node,velocidade,source,start,end,direction\n1,2,30.5,police,5,6,NB\n-3,4,0,,,,",
        "from_osm_id,next,speed\n1,2,30.5,8.4\n-3,4,0",
        "source;target;Average speed\n1,0;2,0;30,5\n-3,0;4,0;0,0",
        "from_node,to_node,length_m,speed\n1,2,99,30.5\n-3,4,99,0",
        "speed,to_node,from_node\n30.5,2,1\n0,4,-3",
        ',u,v,key,osmid,name,maxspeed,speed_kph\n0,1.0,2.0,0,"[7, 8]","A, B",50,30.5\n1,-3.0,4.0,0,9,,50,0.0',
        '{"speeds": [{"from_node": 1, "to_node": 2, "kmh": 30.5}, {"u": -3.0, "v": 4, "speed": 0}]}',
        '\ufeff{"speeds": [{"from_node": 1, "to_node": 2, "kmh": 30.5}, {"from_node": -3, "to_node": 4, "kmh": 0}]}',
    ],
)
def test_an_update_reads_alike_however_it_was_saved(text):
    assert reports(text) == TWO_SEGMENTS


def test_ways_read_alike_from_csv_and_json():
    speeds = [{"way": 7, "kmh": 5}, {"way": 8, "kmh": 0, "direction": "backward", "ttl_s": 60}]
    expected = [(7, 0, 3, 5, FOREVER), (8, 0, 2, 0, 60)]
    assert reports(json.dumps({"speeds": speeds})) == expected
    assert reports("way_id,speed,direction,ttl_s\n7,5\n8.0,0,Backward,60\n") == expected


@pytest.mark.parametrize(
    ("name", "kmh"),
    [
        ("speed_mph", 16.09344),
        ("Speed (mi/h)", 16.09344),
        ("speed_ms_avg", 36),
        ("speed_meters_per_second", 36),
        ("kmph", 10),
    ],
)
def test_a_unit_in_the_header_is_honoured_and_a_long_id_keeps_its_digits(name, kmh):
    expected = [(2**53 + 1, 0, 3, pytest.approx(kmh), FOREVER)]
    assert reports(f"way,{name},source\n9007199254740993.0,10,police") == expected


CELLS = st.sampled_from(["1", "-2", " 3", "+4", "5.0", "6e0", "1_0", "0x1", "501", "nan", "", "x", "7#", str(2**63)])


@given(st.sampled_from(["", "u,v,speed\n", "way,kmh\n", "kmh,x,way\n"]), st.lists(CELLS, min_size=2, max_size=4))
@settings(max_examples=500)
def test_the_short_cut_for_bare_numbers_changes_nothing(header, cells):
    def outcome():
        try:
            return reports(header + ",".join(cells))
        except InvalidRequestError as error:
            return str(error)

    quickly = outcome()
    with patch.object(csv_speeds, "_plain_columns", return_value=None):
        assert outcome() == quickly


@pytest.mark.parametrize("text", ["from_node,to_node,speed\n", "way,kmh", '{"speeds": []}'])
def test_an_empty_list_is_no_traffic(text):
    assert reports(text) == []


@pytest.mark.parametrize(
    ("document", "words"),
    [
        ("Invalid response from upstream server", "line 1: expected from_node,to_node,speed"),
        ("Sorry, the feed is down, try again", "line 1"),
        ("502 Bad Gateway", "line 1"),
        ("<html>\n<body>1,2,3</body></html>", "line 1"),
        ("# The feed is down", "only comments"),
        ('{"error": "rate limit"}', "speeds: Field required"),
        ("{}", "speeds: Field required"),
        ("[]", "object"),
        ("null", "line 1"),
        (" \n", "is empty"),
        (b"\x1f\x8b\x08\x00\x00", "line 1"),
        ("from_node,to_node,length_m\n1,2,30", "line 1"),
        ("way,avg_speed,live_speed\n1,2,30", "'avg_speed' and 'live_speed' could each be kmh"),
        ("way,speed_bumps\n7,0", "line 1"),
        ("from,to,speed_reduction\n1,2,0", "line 1"),
        ("way,speed,start,end\n7,0,1766760000,1766790000", "If 'start' and 'end' are nodes"),
        ("way,speed,ttl_min\n7,0,5", "must be in seconds"),
        ('way,speed,ttl_s\n7,0,"3,600"', "line 2: expected some seconds"),
        ('way,speed\n"123,000",5', "line 2: expected a whole id"),
        ("way,speed\n7,0,5", "line 2: expected 2 columns"),
        ("way,speed\n7,5\n#N/A,0", "line 3: expected a whole id"),
        ("1,2,30\n2.36E+09,4,30", r"line 2: .*2\.36E\+09"),
        ("1,2,30\n1.5,4,30", "line 2: expected a whole id"),
        ("1,2", "line 1"),
        ("way,speed\n7,", "line 2: expected a speed"),
        ("u,v,speed\n1,,5", "line 2: give a way, or both"),
        ('u,v,name,speed\n1,2,"open,5\n3,4,x",6', "line 2: expected each quote to be closed"),
        ("u,v,length,speed\n1,2,99,5,30", "line 2: expected 4 columns"),
        *((f"1,2,3\n{chr(code)},2,3", "line 2") for code in (0x663, 0x4A618, 0x10A40E)),
        ("from,to,speed\n\n" + "1,2,3\n" * 50 + "1,x,3\n1,2,3\n", "line 53"),
        ("1,2,-5", "line 1"),
        ("1,2,nan", "line 1"),
        ('{"speeds": [{"way": 1}]}', r"speeds\[0\].kmh: Field required"),
        ('{"speeds": [{"way": 1, "kmh": false}]}', r"speeds\[0\].kmh"),
        ('{"speeds": [{"kmh": 5}]}', r"speeds\[0\]: give a way"),
        ('{"speeds": [{"way": 1, "kmh": 5, "direction": "north"}]}', r"speeds\[0\].direction"),
    ],
)
def test_what_is_not_clearly_a_list_of_speeds_is_refused(document, words):
    with pytest.raises(InvalidRequestError, match=words):
        reports(document)


class TestInBlocks:
    SPEEDS = tuple({"way": way, "kmh": way % 50} for way in range(1, 200))
    JSON = json.dumps({"speeds": SPEEDS, "profile": ["car", "foot"]}, indent=1)
    CSV = "way,kmh\n" + "".join(f"{speed['way']},{speed['kmh']}\n" for speed in SPEEDS)

    @pytest.fixture(autouse=True, params=[97, 100, 128, 1000])
    def short_blocks(self, request, monkeypatch):
        monkeypatch.setattr(reading, "BLOCK_CHARACTERS", request.param)

    def test_no_speed_is_lost_at_a_seam(self):
        assert reports(self.JSON) == reports(self.CSV) == [(way, 0, 3, way % 50, FOREVER) for way in range(1, 200)]
        assert read_document(self.JSON.encode(), now=0).profile == ["car", "foot"]

    def test_a_fault_is_placed_in_the_whole(self):
        with pytest.raises(InvalidRequestError, match=r"^speeds\[149\].way"):
            reports(self.JSON.replace('"way": 150', '"way": "x"'))
        with pytest.raises(InvalidRequestError, match=r"^line 151"):
            reports(self.CSV.replace("\n150,", "\nx,"))

    def test_json_that_is_cut_short_anywhere_is_refused(self):
        for length in range(1, len(self.JSON), 37):
            with pytest.raises(InvalidRequestError):
                reports(self.JSON[:length])

    def test_too_many_speeds_are_refused(self):
        for document in (self.JSON, self.CSV):
            with pytest.raises(TooLargeError, match="limit of 198"):
                reports(document, max_reports=198)
