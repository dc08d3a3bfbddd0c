"""Runs a user's own search again: without its cutoffs, or at another depth."""
