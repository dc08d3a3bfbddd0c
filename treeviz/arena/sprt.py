"""The sequential probability ratio test, on pair counts and normalised Elo.

This is Michel Van den Bergh's generalised test, which fastchess and Fishtest use: each hypothesis is represented by
the likeliest distribution of pair scores that has its normalised Elo.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import log
from typing import Literal, TypeAlias

from treeviz.arena.elo import NORMALISED_ELO_SCALE, PAIR_SCORES, PairCounts, mean_and_deviation
from treeviz_traces.errors import TreevizError

_COUNT_OF_UNSEEN = 1e-3  # every score must stay possible
_LARGEST_BOUND = 200
_MOST_STEPS = 100
_TOLERANCE = 1e-10
_SETTLED = 1e-6


@dataclass(frozen=True)
class Sprt:
    """Is the first agent `elo0` (H0) or `elo1` (H1) stronger, in normalised Elo?

    `alpha` is the chance to accept H1 when H0 holds, and `beta` the reverse.
    """

    elo0: float
    elo1: float
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        if not -_LARGEST_BOUND <= self.elo0 < self.elo1 <= _LARGEST_BOUND:
            raise TreevizError(f"an SPRT needs ELO0 below ELO1, both within ±{_LARGEST_BOUND}, such as 0,20.")
        if not (0 < self.alpha < 0.5 and 0 < self.beta < 0.5):
            raise TreevizError("the error rates of an SPRT must be above 0 and below 0.5.")

    @property
    def limits(self) -> tuple[float, float]:
        return log(self.beta / (1 - self.alpha)), log((1 - self.beta) / self.alpha)

    def llr(self, pairs: PairCounts) -> float:
        """The logarithm of how much likelier the results are under H1 than under H0."""
        if not pairs.sample_size:
            return 0.0
        counts = [share * pairs.sample_size or _COUNT_OF_UNSEEN for share in pairs.shares]
        total = sum(counts)
        seen = [count / total for count in counts]
        under_h0, under_h1 = _likeliest(seen, self.elo0), _likeliest(seen, self.elo1)
        return sum(count * log(p1 / p0) for count, p0, p1 in zip(counts, under_h0, under_h1, strict=True))

    def verdict(self, llr: float) -> Literal["H0", "H1"] | None:
        lower, upper = self.limits
        return "H0" if llr <= lower else "H1" if llr >= upper else None


SprtSource: TypeAlias = Sprt | Sequence[float] | str


def read_sprt(source: SprtSource) -> Sprt:
    if isinstance(source, Sprt):
        return source
    words = source.strip("[]() ").replace(",", " ").split() if isinstance(source, str) else source
    with suppress(ValueError):
        if len(words) in (2, 4):
            return Sprt(*map(float, words))
    raise TreevizError("an SPRT takes ELO0,ELO1 or ELO0,ELO1,ALPHA,BETA, such as 0,20.")


def _likeliest(seen: Sequence[float], normalised_elo: float) -> list[float]:
    """The distribution with this normalised Elo under which the shares that were seen are likeliest."""
    ratio = normalised_elo / NORMALISED_ELO_SCALE
    shares = [1 / len(seen)] * len(seen)
    for _ in range(_MOST_STEPS):
        mean, deviation = mean_and_deviation(shares)
        # The constraint, made linear around the present guess: these terms must average 0.
        terms = [s - 0.5 - ratio * deviation * (1 + ((s - mean) / deviation) ** 2) / 2 for s in PAIR_SCORES]
        multiplier = _lagrange_multiplier(seen, terms)
        before, shares = shares, [share / (1 + multiplier * term) for share, term in zip(seen, terms, strict=True)]
        if max(abs(new - old) for new, old in zip(shares, before, strict=True)) < _SETTLED:
            break
    return shares


def _lagrange_multiplier(seen: Sequence[float], terms: Sequence[float]) -> float:
    """The root of the falling function Σ share × term / (1 + x × term), by Newton steps kept between its poles."""
    low, high, x = -1 / max(terms), -1 / min(terms), 0.0
    for _ in range(_MOST_STEPS):
        height = slope = 0.0
        for share, term in zip(seen, terms, strict=True):
            part = term / (1 + x * term)
            height += share * part
            slope += share * part * part
        if abs(height) < _TOLERANCE:
            break
        low, high = (x, high) if height > 0 else (low, x)
        step = x + height / slope
        x = step if low < step < high else (low + high) / 2
    return x
