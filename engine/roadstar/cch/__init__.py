"""A customisable contraction hierarchy (Dibbelt, Strasser and Wagner) on the turn graph."""
