"""Matching a trace to the roads, with a hidden Markov model on the turn graph (after Newson and Krumm)."""
