"""Ways to compare evaluations that do not depend on their scales."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist

import numpy as np


def ranks(values: Sequence[float]) -> list[float]:
    """Each value's place among them, from 0 to 1. Equal values share the middle of their places."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    places: list[float] = ((np.cumsum(counts) - counts / 2)[which] / len(values)).tolist()
    return places


def rank_correlation(one: Sequence[float], other: Sequence[float]) -> float | None:
    """Spearman's. None if either gives all positions the same value."""
    if len(set(one)) < 2 or len(set(other)) < 2:
        return None
    return round(float(np.corrcoef(ranks(one), ranks(other))[0, 1]), 12)


def is_more_often_right(one: Sequence[bool], other: Sequence[bool]) -> bool:
    """McNemar's test at 5%, with Edwards' correction: only positions where just one is right say anything."""
    gains = sum(mine and not theirs for mine, theirs in zip(one, other, strict=True))
    losses = sum(theirs and not mine for mine, theirs in zip(one, other, strict=True))
    return gains - losses - 1 > NormalDist().inv_cdf(0.975) * sqrt(gains + losses)
