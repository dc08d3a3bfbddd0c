"""The rows of a match's result, as Python and `--json` give them."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from treeviz.arena.elo import Interval
from treeviz.arena.ratings import rate
from treeviz.arena.standings import Standings


@dataclass(frozen=True)
class Pairing:
    """The games in which `first` moved first, from its side."""

    first: str
    second: str
    wins: int
    losses: int
    draws: int
    distinct: int


@dataclass(frozen=True)
class Duel:
    """All pairs of games between two agents, from the side of `agent`. `low` and `high` bound its Elo at 95%."""

    agent: str
    opponent: str
    pairs: Sequence[int]
    distinct_pairs: int
    score: float | None
    elo: float
    low: float
    high: float
    normalised_elo: float | None
    normalised_margin: float | None

    @property
    def stronger(self) -> str | None:
        return self.agent if self.low > 0 else self.opponent if self.high < 0 else None

    def elo_of(self, label: str) -> Interval:
        interval = Interval(self.elo, self.low, self.high)
        return interval if label == self.agent else -interval


@dataclass(frozen=True)
class Rating:
    """Elo against the agent that was named first, with its 95% interval."""

    agent: str
    spec: str
    elo: float
    low: float
    high: float
    seconds_per_move: float | None
    nodes_per_move: float | None
    forfeits: int


def pairings_of(standings: Standings) -> list[Pairing]:
    names = [entrant.name for entrant in standings.rules.entrants]
    return [
        Pairing(names[first], names[second], totals.scores[1], totals.scores[0], totals.scores[0.5], len(totals.lines))
        for (first, second), totals in standings.pairings.items()
    ]


def duels_of(standings: Standings) -> list[Duel]:
    duels = []
    for (one, other), totals in standings.duels.items():
        pairs = totals.pairs()
        elo, normalised = pairs.elo(), pairs.normalised_elo()
        duels.append(
            Duel(
                standings.rules.labels[one],
                standings.rules.labels[other],
                pairs.counts,
                pairs.sample_size,
                pairs.moments()[0] if pairs.sample_size else None,
                elo.value,
                elo.low,
                elo.high,
                normalised.value if normalised else None,
                normalised.margin if normalised else None,
            )
        )
    return duels


def ratings_of(standings: Standings) -> list[Rating]:
    """Highest first."""
    rules = standings.rules
    intervals = rate(len(rules.entrants), {duel: totals.pairs() for duel, totals in standings.duels.items()})
    ratings = [
        Rating(
            label,
            entrant.spec,
            elo.value,
            elo.low,
            elo.high,
            totals.microseconds / totals.moves / 1e6 if totals.moves else None,
            totals.nodes / totals.moves if totals.moves else None,
            totals.forfeits,
        )
        for label, entrant, elo, totals in zip(rules.labels, rules.entrants, intervals, standings.agents, strict=True)
    ]
    return sorted(ratings, key=lambda rating: -rating.elo)


def sprt_of(standings: Standings) -> dict[str, Any] | None:
    test = standings.plan.sprt
    if test is None:
        return None
    lower, upper = test.limits
    return {**asdict(test), "llr": standings.llr, "lower": lower, "upper": upper, "verdict": standings.verdict}
