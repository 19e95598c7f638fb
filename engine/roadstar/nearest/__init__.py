"""The roads nearest to a point."""
