"""Partial customisation against a full one, on random maps."""

import numpy as np
import pytest

from roadstar.cch import customisation
from roadstar.cch.customisation import Customiser
from roadstar.core.arrays import frozen, spans
from roadstar.core.units import INFINITY
from roadstar.storage.reading import open_graph
from tests.support.random_map import RandomMap

pytestmark = pytest.mark.slow


def unpacked(shortcuts):
    """The head, the cost and the turns of each shortcut in use, run by run."""
    halves = shortcuts.halves.tolist()
    turns = []
    for first, offset in halves:
        turns.append(hash((first, offset) if first < 0 else (turns[first], turns[first - offset])))
    in_use = spans(shortcuts.first[:-1], shortcuts.stop)
    return (shortcuts.stop - shortcuts.first[:-1]).tolist(), shortcuts.arcs[in_use].tolist(), [turns[i] for i in in_use]


def changed(random, costs, built):
    """A few turns closed, reopened, much cheaper, dearer, or off by one to make and break ties."""
    costs = costs.astype(np.int64)
    for turn in random.integers(len(costs), size=random.choice([1, 3, 20])):
        choices = [INFINITY, built[turn], built[turn] // 7, int(built[turn]) * 5, costs[turn] + 1, INFINITY - 1]
        costs[turn] = random.choice(choices)
    return frozen(costs.clip(1, INFINITY).astype(np.int32))


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("metric", ["time", "distance"])
def test_amending_equals_customising_and_leaves_earlier_results_alone(tmp_path, monkeypatch, seed, metric):
    monkeypatch.setattr(customisation, "_SPARE_SHARE", 30)
    profile = open_graph(RandomMap(tmp_path, seed).directory).profiles["car"]
    amending, fresh = profile.customiser, Customiser(profile.topology, profile.network.turns)
    random, built = np.random.default_rng(seed), profile.metrics[metric].metric.arc_cost
    costs, results = built, []
    amending.shortcuts_for(metric, costs)
    for _ in range(25):
        costs = changed(random, costs, built)
        amended, full = amending.amended(metric, costs), fresh.in_full(metric, costs)
        for ours, theirs in zip(amending._latest[metric].weights, full.weights, strict=True):
            np.testing.assert_array_equal(ours, theirs)
        results.append((amended, full.result()))
    for amended, full in results:
        assert unpacked(amended) == unpacked(full)


def test_with_no_room_left_or_a_large_change_it_starts_again(town_directory, monkeypatch):
    monkeypatch.setattr(customisation, "_SPARE_SHARE", 0)
    profile = open_graph(town_directory).profiles["car"]
    customiser, built = profile.customiser, profile.time_metric.arc_cost
    few_dearer, all_dearer = built.copy(), built.clip(max=INFINITY - 1) + 1
    few_dearer[:50] = all_dearer[:50]
    for costs in map(frozen, (few_dearer, all_dearer)):
        customiser.shortcuts_for("time", built)
        assert customiser.amended("time", costs) is None
        expected = customisation.customise(customiser.network(), costs)
        assert unpacked(customiser.shortcuts_for("time", costs)) == unpacked(expected)
