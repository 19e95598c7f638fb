"""`roadstar routes`."""
