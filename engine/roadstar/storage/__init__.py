"""The graph directory: one manifest, and a folder of memory-mapped arrays that a schema names."""
