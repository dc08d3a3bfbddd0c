"""The scale of the alpha-beta number line, which is fixed for a search."""

from bisect import bisect_left
from math import inf

import numpy as np

from treeviz_traces.search import Search
from treeviz_traces.vocabulary import NEGATED

_SAMPLED_STEPS = 4096
_MOST_KNOTS = 64
_HUGE = 1e8  # programs write infinity and wins as numbers like this
_INNER, _BEYOND, _WON = 0.14, 0.10, 0.05  # distances from either end of the line


class Scale:
    """Half linear and half by rank, so that a few huge values do not crowd all the others together."""

    def __init__(self, search: Search) -> None:
        starts = {0, max(0, search.steps - _SAMPLED_STEPS)}
        samples = [search.columns(["value", "marks"], start, start + _SAMPLED_STEPS) for start in starts]
        values = np.concatenate([np.where(rows["marks"] & NEGATED, -rows["value"], rows["value"]) for rows in samples])
        knots = np.unique(values[np.abs(values) < _HUGE])
        if len(knots) > _MOST_KNOTS:
            knots = knots[np.linspace(0, len(knots) - 1, _MOST_KNOTS).astype(int)]
        if len(knots) < 2:
            knots = np.array([-1.0, 1.0]) + knots.sum()
        shares = ((knots - knots[0]) / (knots[-1] - knots[0]) + np.linspace(0, 1, len(knots))) / 2
        self._knots: list[float] = knots.tolist()
        self._places: list[float] = (_INNER + shares * (1 - 2 * _INNER)).tolist()

    def place(self, value: float) -> float:
        """From 0 to 1. Infinities are at the ends, with wins and losses just inside them."""
        knots, places = self._knots, self._places
        if not knots[0] <= value <= knots[-1]:
            inset = 0.0 if abs(value) == inf else _WON if abs(value) >= _HUGE else _BEYOND
            return inset if value < knots[0] else 1 - inset
        above = max(1, bisect_left(knots, value))
        share = (value - knots[above - 1]) / (knots[above] - knots[above - 1])
        return round(places[above - 1] + share * (places[above] - places[above - 1]), 3)
