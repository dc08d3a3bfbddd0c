"""What can be said about a recorded search."""
