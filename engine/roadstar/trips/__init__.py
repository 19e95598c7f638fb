"""Ordering stops: the travelling salesman's problem, with costs that differ by direction."""
