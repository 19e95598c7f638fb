"""Live traffic, as met by a trip at another time."""

from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from pytest import approx

from roadstar import Router
from roadstar.engine import Engine
from roadstar.query import timed_costs
from roadstar.traffic.metric import apply_reports
from roadstar.updates.reading import read_speeds

PRESENT = datetime(2027, 3, 1, 7, 5, tzinfo=UTC)


@pytest.fixture
def drawn(fork, tmp_path, monkeypatch):
    monkeypatch.setattr(timed_costs, "time", SimpleNamespace(time=PRESENT.timestamp))
    (tmp_path / "speeds.csv").write_text("road_class,kmh\nall,20\n")
    return fork(typical_speeds=tmp_path / "speeds.csv")


def later(minutes):
    return PRESENT + timedelta(minutes=minutes)


@pytest.mark.parametrize(("minutes", "live_share"), [(0, 1), (15, 1), (30, 0.75), (45, 0.5), (60, 0.25), (75, 0)])
def test_a_live_speed_fades_into_the_typical_one(drawn, minutes, live_share):
    jammed = drawn.router.with_traffic([{"way": drawn.way_ids["sa"], "kmh": 5}])
    points, expected = [drawn["s"], drawn["a"]], 72 * live_share + 18 * (1 - live_share)
    assert jammed.route(points, depart_at=later(minutes)).duration_s == approx(expected, abs=0.1)
    assert jammed.table(points, depart_at=later(minutes)).durations_s[0, 1] == approx(expected, abs=0.1)
    assert jammed.route(points).duration_s == approx(72, abs=0.1)


@pytest.mark.parametrize(("lasts_minutes", "is_closed"), [(180, [True, True, False]), (None, [True, True, True])])
def test_a_closure_holds_until_it_expires(drawn, lasts_minutes, is_closed):
    engine = Engine.open(drawn.directory)
    reports = read_speeds([{"way": drawn.way_ids["amb"], "kmh": 0}]).reports.copy()
    if lasts_minutes:
        reports["expires_at"] = later(lasts_minutes).timestamp()
    router = Router(engine.with_traffic({"car": apply_reports(engine.graph.roads, engine.profile(None), reports)}))
    points, times = [drawn["s"], drawn["t"]], [later(minutes) for minutes in (0, 175, 181)]
    assert ["m" not in drawn.spell(router.route(points, depart_at=time)) for time in times] == is_closed
    assert [router.table(points, depart_at=time).distances_m[0, 1] > 500 for time in times] == is_closed
