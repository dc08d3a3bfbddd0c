"""A trace as a file for people or for other programs."""
