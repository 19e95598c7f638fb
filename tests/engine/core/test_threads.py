import os
import threading

import pytest

from roadstar.core import threads
from roadstar.core.cancellation import Cancelled, run_until_cancelled
from roadstar.routes import itinerary
from tests.support.trips import town_points


@pytest.mark.parametrize(
    ("group", "files", "cores"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("0::/pod/app", {"pod/cpu.max": "300000 100000", "pod/app/cpu.max": "max 100000"}, 3),
        (
            "3:cpu,cpuacct:/docker/1",
            {"cpu,cpuacct/cpu.cfs_quota_us": "500", "cpu,cpuacct/cpu.cfs_period_us": "1000"},
            1,
        ),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 64),
    ],
)
def test_a_container_s_quota_limits_the_cores(tmp_path, monkeypatch, group, files, cores):
    for name, text in {"own": group, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(threads, "_CGROUPS", tmp_path)
    monkeypatch.setattr(threads, "_OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(threads, "_cpu_quota", threads._cpu_quota.__wrapped__)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    assert threads.usable_cores() == cores


def test_cancelled_work_stops_at_its_next_leg_and_leaves_the_workspace_sound(town, monkeypatch):
    points, is_cancelled = town_points(50), threading.Event()
    expected = town.route(points).cost
    searches, between = [], itinerary.PathFinder.between

    def search_and_cancel(*arguments):
        searches.append(1)
        is_cancelled.set()
        return between(*arguments)

    monkeypatch.setattr(itinerary.PathFinder, "between", search_and_cancel)
    with pytest.raises(Cancelled):
        run_until_cancelled(lambda: town.route(points), is_cancelled)
    assert len(searches) == 1
    assert town.route(points).cost == expected
