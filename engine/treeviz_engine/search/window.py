"""What a value proves, given the window that it was searched with."""

# Compiled by mypyc.

from math import inf
from typing import Final, final

from mypy_extensions import i64

from treeviz_engine.search.settings import Settings
from treeviz_traces.vocabulary import EXACT, LOWER, MAX, NO_BOUND, UPPER


def favourable_bound(side: i64) -> i64:
    """The kind of bound that a mover proves by finding one good move."""
    return i64(LOWER) if side == MAX else i64(UPPER)


@final
class WindowRules:
    """Courses differ on when to cut, and on what to return then. The value at the root is the same."""

    def __init__(self, settings: Settings) -> None:
        self._prunes: Final[bool] = settings.prunes
        self._is_strict: Final[bool] = settings.is_strict
        self._fails_hard: Final[bool] = settings.fails_hard

    def narrowed(self, side: i64, best: float, alpha: float, beta: float) -> tuple[float, float]:
        """The window once the mover is sure of `best`. Plain minimax never narrows it, and so never cuts."""
        if not self._prunes:
            return alpha, beta
        return (max(alpha, best), beta) if side == MAX else (alpha, min(beta, best))

    def is_closed(self, alpha: float, beta: float) -> bool:
        return alpha > beta or (alpha == beta and self._prunes and not self._is_strict)

    def returned(self, best: float, alpha: float, beta: float) -> float:
        return min(max(best, alpha), beta) if self._fails_hard else best

    def bound(self, value: float, alpha: float, beta: float) -> i64:
        # Where ties cause no cutoff, a value on the window's edge is exact, unless it was clamped to that edge.
        edges_are_exact = self._is_strict and not self._fails_hard
        is_at_most = value < alpha or (value == alpha and not edges_are_exact)
        is_at_least = value > beta or (value == beta and not edges_are_exact)
        if is_at_most and is_at_least:
            return NO_BOUND
        if is_at_most and value > -inf:
            return UPPER
        if is_at_least and value < inf:
            return LOWER
        return EXACT

    def settles(self, value: float, bound: i64, alpha: float, beta: float) -> bool:
        """Whether a value that is known already makes a search with this window needless."""
        if bound == LOWER:
            return self.is_closed(value, beta)
        return self.is_closed(alpha, value) if bound == UPPER else bound == EXACT
