"""`roadstar table`."""
