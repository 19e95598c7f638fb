"""Directions, in stages: intersections, manoeuvres, merging and wording. `stages.py` and `directions.py` run them."""
