"""Typical speeds: from a table of them to the patterns that a graph stores."""
