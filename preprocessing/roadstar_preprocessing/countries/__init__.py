"""Where each road lies, and what follows from that: the side that traffic keeps, and who may use it."""
