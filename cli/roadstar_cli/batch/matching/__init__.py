"""`roadstar match`."""
