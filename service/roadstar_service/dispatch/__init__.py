"""What endpoints are given, and how their work gets to the engine."""
