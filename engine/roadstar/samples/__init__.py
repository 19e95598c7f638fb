"""Trips that suit the graph at hand, for examples and for warming an engine."""
