"""The two solvers on bare costs."""

import os
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest

from benchmarks.tsplib import OPTIMA, read_problems
from roadstar.trips.local_search import short_tour
from roadstar.trips.ordering import Ends, order_stops

ROUND = Ends(0, None, returns=True)


def tour_cost(legs, order):
    assert sorted(order) == list(range(len(legs)))
    return legs[order, np.roll(order, -1)].sum()


def test_the_exact_order_is_the_best_of_all():
    for seed in range(20):
        legs = np.random.default_rng(seed).integers(100, size=(7, 7))
        least = min(tour_cost(legs, [0, *rest]) for rest in permutations(range(1, 7)))
        assert tour_cost(legs, order_stops(legs, ROUND)) == least


def test_local_search_nearly_always_equals_the_exact_order():
    all_legs = [np.random.default_rng(seed).integers(1000, size=(12, 12)) for seed in range(30)]
    ratios = [tour_cost(legs, short_tour(legs)) / tour_cost(legs, order_stops(legs, ROUND)) for legs in all_legs]
    assert min(ratios) == 1 and np.mean(ratios) < 1.005


def test_local_search_finds_a_hidden_tour_that_greed_misses():
    random = np.random.default_rng(0)
    legs, hidden = random.integers(30, 1000, size=(80, 80)), random.permutation(80)
    legs[hidden, np.roll(hidden, -1)] = 2
    legs[hidden[::4], np.roll(hidden, -3)[::4]] = 1
    assert tour_cost(legs, short_tour(legs)) == 160


def test_published_optima_are_within_one_percent_on_average():
    if "ROADSTAR_TEST_TOURS" not in os.environ:
        pytest.skip("ROADSTAR_TEST_TOURS does not name a folder of TSPLIB's asymmetric problems")
    problems = read_problems(Path(os.environ["ROADSTAR_TEST_TOURS"]))
    ratios = [tour_cost(legs, order_stops(legs, ROUND)) / OPTIMA[name] for name, legs in problems.items()]
    assert len(ratios) == len(OPTIMA) and min(ratios) >= 1 and np.mean(ratios) < 1.01
