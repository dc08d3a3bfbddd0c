"""The games: built-in ones, typed trees, and adapters for those written in Python."""
