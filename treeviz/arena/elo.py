"""The Elo difference of two agents, from pairs of games that share an opening."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import copysign, inf, log, log10, sqrt
from statistics import NormalDist

PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
# Normalised Elo for each standard deviation by which a pair's mean score is above one half.
NORMALISED_ELO_SCALE = 800 / log(10) / sqrt(2)
_TAIL = 0.025
_Z = NormalDist().inv_cdf(1 - _TAIL)


@dataclass(frozen=True)
class Interval:
    """An estimate, and the ends of its 95% interval."""

    value: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2

    def __neg__(self) -> "Interval":
        return Interval(-self.value, -self.high, -self.low)


UNKNOWN = Interval(0.0, -inf, inf)


def score_to_elo(score: float) -> float:
    return 400 * log10(score / (1 - score)) if 0 < score < 1 else copysign(inf, score - 0.5)


@dataclass(frozen=True)
class PairCounts:
    """How many pairs of games gave an agent 0, ½, 1, 1½ and 2 points.

    `distinct` of them differ in their moves. A repeat counts towards the score, but adds no certainty.
    """

    counts: Sequence[int]
    distinct: int | None = None

    @property
    def sample_size(self) -> int:
        return sum(self.counts) if self.distinct is None else self.distinct

    @property
    def shares(self) -> list[float]:
        total = sum(self.counts)
        return [count / total for count in self.counts]

    def moments(self) -> tuple[float, float]:
        return mean_and_deviation(self.shares)

    def score(self) -> Interval:
        """The share of the points. A clean sweep concedes half a game, so that its Elo is finite."""
        size = self.sample_size
        if not size:
            return Interval(0.5, 0.0, 1.0)
        mean, deviation = self.moments()
        spread = _Z * deviation / sqrt(size)
        # A few pairs that all ended alike have no spread, yet this share of all pairs may end the other way unseen.
        unseen = 1 - _TAIL ** (1 / size)
        low = max(0.0, mean - max(spread, unseen * mean))
        high = min(1.0, mean + max(spread, unseen * (1 - mean)))
        return Interval(mean if 0 < mean < 1 else abs(mean - 0.25 / size), low, high)

    def elo(self) -> Interval:
        score = self.score()
        return Interval(score_to_elo(score.value), score_to_elo(score.low), score_to_elo(score.high))

    def normalised_elo(self) -> Interval | None:
        """Elo in units of the results' own spread, so that it does not depend on how drawish the game is."""
        if sum(map(bool, self.counts)) < 2:
            return None
        mean, deviation = self.moments()
        value = (mean - 0.5) / deviation * NORMALISED_ELO_SCALE
        margin = _Z / sqrt(self.sample_size) * NORMALISED_ELO_SCALE
        return Interval(value, value - margin, value + margin)


def mean_and_deviation(shares: Sequence[float]) -> tuple[float, float]:
    mean = sum(share * score for share, score in zip(shares, PAIR_SCORES, strict=True))
    return mean, sqrt(sum(share * (score - mean) ** 2 for share, score in zip(shares, PAIR_SCORES, strict=True)))
