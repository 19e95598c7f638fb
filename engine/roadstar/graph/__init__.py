"""The road graph as arrays: roads, the turn graph, its metrics, and paths through it."""
