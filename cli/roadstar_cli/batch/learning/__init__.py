"""`roadstar learn`."""
