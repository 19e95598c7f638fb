"""The code of the page for those who come from OSMnx, on the demo town in place of Porto."""

import re
from pathlib import Path

import matplotlib
import pytest
import shapely

from roadstar_preprocessing.demo.town import write_town

PAGE = Path(__file__).parents[3].joinpath("docs", "from-osmnx.md").read_text()
MOST_OF_THE_TOWN = "clip=(-30.025, 39.98, -29.98, 40.02)"


def test_its_program_plots_flows_and_each_task_gives_its_result(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    matplotlib.use("agg")
    write_town(tmp_path / "porto.osm.pbf")
    program = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
    names = {"shapely": shapely, "folder": "again"}
    exec(re.sub(r"clip=\(.*?\)", MOST_OF_THE_TOWN, program), names)
    assert Path("flows.png").stat().st_size > 10_000

    a, b = names["clinics"].geometry[:2]
    names |= {"a": a, "b": b, "G": names["router"].to_networkx()}
    tasks = dict(re.findall(r"^\| (.*?) \|.*\| `([^`]*)` \|$", PAGE, re.MULTILINE))
    del tasks["A graph of a place"]  # It needs the internet.
    results = {task: eval(code, names) for task, code in tasks.items()}
    assert len(results) == 11
    assert results["Its line"].length > 0
    assert results["A route for each pair"].index.equals(names["homes"].index)
    assert len(results["From all to all"]) == 10 * len(results["The nearest facilities"]) == 40_000
    assert len(results["Catchments"]) == 40
    assert results["Trips on each road"].flow.sum() == pytest.approx(names["flows"].flow.sum())
    slowed = results["Your own speeds"].route([a, b])
    assert slowed.distance_m / slowed.duration_s * 3.6 <= 25
