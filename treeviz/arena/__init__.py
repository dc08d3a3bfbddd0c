"""Matches between agents, their ratings, and comparisons of evaluation functions."""
