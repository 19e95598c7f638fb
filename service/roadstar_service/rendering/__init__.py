"""Writing results as JSON, for both dialects and the command line."""
