"""HTTP plumbing, which knows nothing of routing: bodies, replies, keys, CORS and the wire."""
