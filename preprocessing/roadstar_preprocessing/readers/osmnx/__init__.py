"""Graphs made by OSMnx: in memory, saved as GraphML, or fetched for a place name."""
