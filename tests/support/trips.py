"""Trips in the demo town."""

import random

ACROSS_TOWN = [[-30.02, 40.012], [-29.985, 39.984]]


def town_points(count, seed=0):
    chance = random.Random(seed)
    return [[round(chance.uniform(-30.02, -29.98), 6), round(chance.uniform(39.984, 40.016), 6)] for _ in range(count)]


LONG_ROUTE = {"points": ACROSS_TOWN * 2500, "algorithm": "dijkstra", "geometry": "none"}  # It takes seconds.
