"""Learning typical speeds from GPS traces."""
