"""One game of a match: its moves, what the agents thought of them, and how it ended."""

from array import array
from dataclasses import dataclass, field
from math import nan
from typing import Literal, NamedTuple

from treeviz.arena.rules import Fixture
from treeviz.reporting.wording import number

NOBODY = 2  # the seat of a move that the opening or chance made; the agents sit at 0 and 1

Fault = Literal["error", "timeout", "crash"]


class Turn(NamedTuple):
    """`value` is the mover's own, and NaN if it gave none."""

    move: str
    seat: int = NOBODY
    value: float = nan
    nodes: int = 0
    microseconds: int = 0


class Forfeit(NamedTuple):
    seat: int
    fault: Fault
    reason: str


@dataclass(slots=True)
class GameRecord:
    """Turns are held by column, which keeps a long match small. `score` is the first player's: 1, 0.5 or 0."""

    fixture: Fixture
    opening_length: int
    moves: list[str] = field(default_factory=list)
    seats: "array[int]" = field(default_factory=lambda: array("b"))
    values: "array[float]" = field(default_factory=lambda: array("d"))
    nodes: "array[int]" = field(default_factory=lambda: array("q"))
    microseconds: "array[int]" = field(default_factory=lambda: array("q"))
    score: float = 0.5
    margin: float | None = None
    forfeit: Forfeit | None = None

    @property
    def number(self) -> int:
        return self.fixture.number

    @property
    def opening(self) -> list[str]:
        return self.moves[: self.opening_length]

    @property
    def turns(self) -> list[Turn]:
        return list(map(Turn, self.moves, self.seats, self.values, self.nodes, self.microseconds))

    def agent_at(self, seat: int) -> int:
        return self.fixture.second if seat else self.fixture.first

    def add(self, turn: Turn) -> None:
        self.moves.append(turn.move)
        self.seats.append(turn.seat)
        self.values.append(turn.value)
        self.nodes.append(turn.nodes)
        self.microseconds.append(turn.microseconds)

    def concede(self, forfeit: Forfeit) -> None:
        self.forfeit, self.score = forfeit, float(forfeit.seat)

    def result(self) -> str:
        """1-0, ½-½ or 0-1, with the margin or a forfeit."""
        points = {1.0: "1-0", 0.5: "½-½", 0.0: "0-1"}[self.score]
        if self.forfeit:
            return f"{points} by forfeit"
        return f"{points} by {number(abs(self.margin))}" if self.margin else points
