"""Finding roads by where they lie: the nearest to a point, and all in a box or a polygon."""
