"""What every layer builds on: arrays, units, the sphere, errors, threads and compiling."""
