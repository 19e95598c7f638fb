import pytest
from pytest import approx

from roadstar import InvalidRequestError, Router
from roadstar.api.queries import TableQuery
from roadstar.traffic.matching import is_matched
from roadstar.traffic.metric import apply_reports
from roadstar.traffic.reports import merged
from roadstar.updates.reading import read_document


def under(town, *documents):
    """A router with these updates applied in order, and which of their reports matched."""
    engine = town.router._engine
    reports = merged(*(read_document(document.encode(), now=0).reports for document in documents))
    roads, profile = engine.graph.roads, engine.profile(None)
    router = Router(engine.with_traffic({"car": apply_reports(roads, profile, reports)}))
    return router, is_matched(roads, profile.network.edges, reports).tolist()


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


def test_a_router_takes_every_form_of_update(street, tmp_path):
    speeds, table = [{"from_node": 1, "to_node": 2, "kmh": 10}], "u,v,speed\n1,2,10\n"
    (file := tmp_path / "speeds.csv").write_text(table)
    for update in (speeds, iter(speeds), {"speeds": speeds}, table, table.encode(), file, str(file)):
        assert seconds(street, street.router.with_traffic(update), "ac") == approx([36 + 14.4], abs=0.02)
    with pytest.raises(InvalidRequestError, match="neither a list of speeds nor a file"):
        street.router.with_traffic("Invalid response from upstream server")


@pytest.mark.parametrize(
    ("profile", "closed"),
    [(None, "car"), ("truck", "truck"), (["foot", "car"], "car foot"), ("*", "car truck foot")],
)
def test_an_update_names_any_profiles(draw, profile, closed):
    town = draw("s-a---b-t\n  |   |\n  c---d", ["sa", "ab", "bt", "acdb"], profile="car,truck,foot")
    router = town.router.with_traffic([{"way": town.way_ids["ab"], "kmh": 0}], profile=profile)
    routes = {name: town.spell(router.route([town["s"], town["t"]], profile=name)) for name in router.profiles}
    assert [name for name, route in routes.items() if route == "sacdbt"] == closed.split()


def test_an_update_keeps_the_metrics_of_other_profiles(draw):
    town = draw("a---b---c", {"ab": {}, "bc": {"toll": "yes"}}, profile="car,truck")

    def metric_without_tolls(router, profile):
        query = TableQuery(sources=[town["a"]] * 11, profile=profile, avoid={"classes": ["toll"]})
        return router._engine.context(query).graph.metric

    before = {profile: metric_without_tolls(town.router, profile) for profile in ("car", "truck")}
    router = town.router.with_traffic([{"way": 1, "kmh": 5}], profile="car")
    assert metric_without_tolls(router, "truck") is before["truck"]
    assert metric_without_tolls(router, "car") is not before["car"]
