"""`table`, `routes`, `match` and `learn`: jobs of any size from files to a file, on this machine or on a cluster."""
