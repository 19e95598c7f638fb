from itertools import pairwise

import numpy as np
import pytest

from roadstar.engine import Engine
from roadstar.graph.lines import edge_lines
from roadstar.viewport import drawing as viewport_drawing
from roadstar.viewport.layers import Viewport


def lines_of(features):
    return [np.asarray(line).tolist() for feature in features for line in feature["geometry"]["coordinates"]]


def point_count(features):
    return sum(map(len, lines_of(features)))


def segments(lines):
    return {tuple(np.round([*start, *end], 7)) for line in lines for start, end in pairwise(line) if start != end}


@pytest.mark.parametrize("name", ["car", "foot"])
def test_close_up_a_viewport_has_every_segment_of_its_profile_and_no_other(town_directory, name):
    engine = Engine.open(town_directory)
    profile = engine.profile(name)
    edges = profile.network.edges
    everything = segments(edge_lines(engine.graph.roads.points, edges, np.arange(len(edges.way))))
    inside = {each for each in everything if -30.004 < each[0] < -30 and 40 < each[1] < 40.004}
    drawing = engine.viewports.roads(profile, Viewport(-30.004, 40, -30, 40.004, 20_000))
    assert drawing.is_complete
    assert set() < inside <= segments(lines_of(drawing.features)) < everything


@pytest.mark.parametrize("budget", ["MAX_POINTS_DRAWN", "MAX_POINTS_READ"])
@pytest.mark.parametrize("most", [256, 1500])
def test_past_a_budget_only_the_main_roads_are_drawn(town_directory, monkeypatch, budget, most):
    monkeypatch.setattr(viewport_drawing, budget, most)
    engine = Engine.open(town_directory)
    drawing = engine.viewports.roads(engine.profile("car"), Viewport(-30.05, 39.96, -29.95, 40.04, 5000))
    classes = [feature["properties"]["road_class"] for feature in drawing.features]
    assert not drawing.is_complete
    assert 0 < point_count(drawing.features) <= most
    assert classes[0] == "motorway"
    assert "residential" not in classes
