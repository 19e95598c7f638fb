"""Routes: the paths between snapped points, their alternatives, and their lines."""
