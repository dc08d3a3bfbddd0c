"""Running the engine: one search, a sweep over depths, and perft."""
