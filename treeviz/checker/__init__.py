"""Says whether a recorded search was right, and where it first went wrong."""
