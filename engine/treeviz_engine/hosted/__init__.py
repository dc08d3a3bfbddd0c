"""Games whose rules are somebody else's code: a user's own, or a library's."""
