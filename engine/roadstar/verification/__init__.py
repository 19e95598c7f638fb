"""Checking a graph directory, from its bytes up to its heuristics."""
