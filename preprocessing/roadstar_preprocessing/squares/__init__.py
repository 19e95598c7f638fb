"""The straight ways across pedestrian squares."""
