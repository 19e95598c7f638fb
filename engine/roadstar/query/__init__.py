"""What one request works with: its costs, its workspace, its snapped points and its choice of search."""
