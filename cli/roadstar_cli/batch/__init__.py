"""`roadstar table` and `roadstar match`: jobs of any size from files to a file, on this machine or on a cluster."""
