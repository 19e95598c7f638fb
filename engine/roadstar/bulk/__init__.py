"""Many routes, nearest facilities and isochrones in one call, a part at a time on every core."""
