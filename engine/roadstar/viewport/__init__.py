"""The roads and the traffic of any viewport, in as much detail as a screen can show."""
