"""Reading files of points, of pairs and of traces."""
