import math

import pytest
from pytest import approx

from roadstar import InvalidRequestError, Router
from roadstar.api.traffic import read_reports
from roadstar.traffic.matching import is_matched
from roadstar.traffic.metric import apply_reports
from roadstar.traffic.reports import merged


def under(town, *documents):
    """A router with these updates applied in order, and which of their reports matched."""
    engine = town.router._engine
    reports = merged(*(read_reports(document.encode(), now=0)[1] for document in documents))
    roads, profile = engine.graph.roads, engine.profile(None)
    router = Router(engine.with_traffic({"car": apply_reports(roads, profile, reports)}))
    return router, is_matched(roads, profile.network.edges, profile.rtree, reports).tolist()


def seconds(town, router, *trips, **options):
    return [router.route([town[name] for name in trip], **options).duration_s for trip in trips]


@pytest.fixture
def street(draw):
    """One way, 200 m long, which takes 28.8 s."""
    return draw("a---b---c", ["abc"])


def test_a_speed_holds_in_its_direction_under_either_metric_and_leaves_the_first_router_alone(street):
    router = street.router.with_traffic([{"way": 1, "direction": "backward", "kmh": 100}])
    for metric in ("time", "distance"):
        assert seconds(street, router, "ac", "ca", metric=metric) == approx([28.8, 7.2], abs=0.02)
        assert router.table([street["c"]], [street["a"]], metric=metric).durations_s[0, 0] == approx(7.2, abs=0.02)
    assert seconds(street, street.router, "ca") == approx([28.8], abs=0.02)


def test_a_pair_of_nodes_changes_its_share_of_the_road(street):
    router, matched = under(street, "1,2,10\n3,1,10\n77,78,10")
    assert seconds(street, router, "ac", "ca") == approx([36 + 14.4, 28.8], abs=0.02)
    assert matched == [True, False, False]


def test_later_reports_win_and_null_withdraws(street):
    slow, fast, withdrawn = (
        f'{{"speeds": [{{"way": 1, {more}}}]}}'
        for more in ('"kmh": 10', '"kmh": 100, "direction": "forward"', '"kmh": null, "direction": "backward"')
    )
    assert seconds(street, under(street, slow, fast)[0], "ac", "ca") == approx([7.2, 72], abs=0.02)
    assert seconds(street, under(street, fast, slow)[0], "ac", "ca") == approx([72, 72], abs=0.02)
    assert seconds(street, under(street, slow, withdrawn)[0], "ac", "ca") == approx([72, 28.8], abs=0.02)
    assert seconds(street, under(street, slow, "1,2,100")[0], "ac") == approx([3.6 + 36], abs=0.02)
    assert seconds(street, under(street, "1,2,100", slow)[0], "ac") == approx([72], abs=0.02)


def test_a_report_against_a_one_way_matches_nothing(draw):
    town = draw("a---b", {"ab": {"oneway": "yes"}})
    assert under(town, '{"speeds": [{"way": 1, "direction": "backward", "kmh": 5}]}', "2,1,5\n1,2,5")[1] == [
        False,
        False,
        True,
    ]


@pytest.mark.parametrize(
    "text",
    [
        "1,2,30.5\n-3,4,0",
        "\ufefffrom_node,to_node,speed\r\n1,2,30.5\r\n\r\n-3,4,0\r\n,,\r\n",
        "From;To;Speed\n1;2;30,5\n-3;4;0",
        '"1", "2", "30.5", 8.4, a comment\n# closed\n-3,4,0,,',
        "1\t2\t30.5\n-3\t4\t0",
        "1,\N{NO-BREAK SPACE}2,30.5,São João\n-3,4,0,🚧",
    ],
)
def test_csv_reads_alike_however_it_was_saved(text):
    assert read_reports(text.encode(), now=0)[1].tolist() == [(1, 2, 0, 30.5, math.inf), (-3, 4, 0, 0, math.inf)]


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (b"1,2,30\n2.36E+09,4,30", r"line 2: .*2\.36E\+09"),
        (b"1,2", "line 1"),
        *((f"1,2,3\n{chr(code)},2,3".encode(), "line 2") for code in (0x663, 0x4A618, 0x10A40E)),
        (b"from,to,speed\n\n" + b"1,2,3\n" * 50 + b"1,x,3\n1,2,3\n4", "line 53"),
        (b"1,2,-5", "line 1"),
        (b"1,2,nan", "line 1"),
        (b" \n", "is empty"),
        (b"\xff\xfe1", "not UTF-8"),
        (b'{"speeds": [{"way": 1}]}', r"speeds\[0\].kmh: Field required"),
        (b'{"speeds": [{"way": 1, "kmh": false}]}', r"speeds\[0\].kmh"),
        (b'{"speeds": [{"way": 1, "kmh": 5, "direction": "north"}]}', r"speeds\[0\].direction"),
    ],
)
def test_a_bad_row_refuses_the_whole_update(document, words):
    with pytest.raises(InvalidRequestError, match=words):
        read_reports(document, now=0)
