"""What makes a match the match that it is, and which games it consists of."""

from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from itertools import chain, combinations, count
from typing import NamedTuple


class Entrant(NamedTuple):
    """`name` is its label if it was given one, or else its spec as typed. Two entrants may be typed alike."""

    name: str
    spec: str


class Fixture(NamedTuple):
    """One game to play. Games are numbered from 1, round by round."""

    number: int
    round: int
    first: int
    second: int

    @property
    def duel(self) -> tuple[int, int]:
        """Its two games of a round share an opening. Duels do not, so that their results are independent."""
        return min(self.first, self.second), max(self.first, self.second)


@dataclass(frozen=True)
class Rules:
    """Games played under equal rules belong to one match. How many there are is not part of the rules.

    `code` has a digest of each of the user's files and objects, since changed code is another agent.
    """

    game: str
    entrants: tuple[Entrant, ...]
    seed: int
    opening_plies: int
    self_play: bool
    timeout: float
    code: dict[str, str] = field(default_factory=dict)

    @cached_property
    def labels(self) -> list[str]:
        return distinct_labels([entrant.name for entrant in self.entrants])

    @cached_property
    def duels(self) -> list[tuple[int, int]]:
        return list(combinations(range(len(self.entrants)), 2))

    @cached_property
    def pairings(self) -> list[tuple[int, int]]:
        """Who moves first and second, in each round's order. Stored game numbers rely on this order."""
        both_ways = [pairing for one, other in self.duels for pairing in ((one, other), (other, one))]
        return both_ways + [(agent, agent) for agent in range(len(self.entrants)) if self.self_play]

    def fixture(self, number: int) -> Fixture:
        round_, place = divmod(number - 1, len(self.pairings))
        return Fixture(number, round_, *self.pairings[place])

    def seed_for(self, *purpose: object) -> int:
        return derived_seed(self.seed, *purpose)


def distinct_labels(names: list[str]) -> list[str]:
    labels: list[str] = []
    for name in names:
        candidates = chain([name], (f"{name} ({repeat})" for repeat in count(2)))
        labels.append(next(label for label in candidates if label not in labels))
    return labels


def derived_seed(seed: int, *purpose: object) -> int:
    """It depends on these alone, never on which process asks or when."""
    return int.from_bytes(blake2b(repr((seed, *purpose)).encode(), digest_size=6).digest())
