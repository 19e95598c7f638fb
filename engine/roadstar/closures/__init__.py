"""What closures do to the points of a query: which are cut off, where they go, and what the user is told."""
