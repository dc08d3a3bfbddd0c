"""One rating for each agent of a round robin: the Bradley-Terry model, fitted to the scores of all duels."""

from collections.abc import Mapping
from math import inf, log

import numpy as np
from numpy.typing import NDArray

from treeviz.arena.elo import UNKNOWN, Interval, PairCounts

_ELO_PER_LOGIT = 400 / log(10)
_ALMOST_NEVER = 1e-10
# A score of almost 0 or 1 that moves a rating this far would move it without end.
_UNBOUNDED_ELO = 1200
_MOST_STEPS = 100
_ANCHOR = Interval(0.0, 0.0, 0.0)

Floats = NDArray[np.float64]


def rate(agents: int, duels: Mapping[tuple[int, int], PairCounts]) -> list[Interval]:
    """Elo against agent 0. Nothing is known until every duel has a pair of games.

    The fit is repeated with each duel's score at the ends of its interval, and the shifts are added in quadrature.
    So the pairing of games is respected, and two agents get exactly the interval of their duel.
    """
    if not duels or not all(pairs.sample_size for pairs in duels.values()):
        return [_ANCHOR, *[UNKNOWN] * (agents - 1)]
    identity = np.eye(agents)
    design = np.array([identity[one] - identity[other] for one, other in duels])[:, 1:]
    weights = np.array([float(pairs.sample_size) for pairs in duels.values()])
    intervals = [pairs.score() for pairs in duels.values()]
    scores = np.array([interval.value for interval in intervals])
    best = _fit(design, weights, scores, np.zeros(agents - 1))

    below, above = np.zeros(agents - 1), np.zeros(agents - 1)
    for duel, interval in enumerate(intervals):
        for end in (interval.low, interval.high):
            moved = scores.copy()
            moved[duel] = min(max(end, _ALMOST_NEVER), 1 - _ALMOST_NEVER)
            shift = (_fit(design, weights, moved, best) - best) * _ELO_PER_LOGIT
            squares = np.where((abs(shift) > _UNBOUNDED_ELO) & (end in (0, 1)), inf, shift**2)
            below += np.where(shift < 0, squares, 0)
            above += np.where(shift > 0, squares, 0)
    elo = best * _ELO_PER_LOGIT
    others = zip(elo.tolist(), (elo - np.sqrt(below)).tolist(), (elo + np.sqrt(above)).tolist(), strict=True)
    return [_ANCHOR, *(Interval(*rating) for rating in others)]


def _fit(design: Floats, weights: Floats, scores: Floats, start: Floats) -> Floats:
    """Newton's method on the likelihood, in logits. Steps are capped, since a full one can overshoot."""
    strengths = start
    for _ in range(_MOST_STEPS):
        expected = 1 / (1 + np.exp(-design @ strengths))
        curvature = design.T * (weights * expected * (1 - expected)) @ design
        step = np.linalg.lstsq(curvature, design.T @ (weights * (scores - expected)))[0]
        size = float(abs(step).max())
        strengths = strengths + step / max(1.0, size)
        if size < 1e-5:
            break
    return strengths
