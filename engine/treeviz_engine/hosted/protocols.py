"""What a user's own game provides. `docs/plugins.md` lists the optional methods."""

from collections.abc import Iterable
from typing import Protocol, Self, TypeVar

Move = TypeVar("Move")


class _Rules(Protocol):
    def to_move(self) -> int:
        """1 or 2; 0 where chance moves."""

    def outcome(self) -> float | None:
        """None while the game goes on. Then, for player 1: above 0 a win, 0 a draw, below 0 a loss."""


class ImmutableGame(_Rules, Protocol[Move]):
    """A position that never changes."""

    def moves(self) -> Iterable[Move]:
        """The legal moves: at least one, since it is asked only while the game goes on."""

    def after(self, move: Move, /) -> Self:
        """The new position."""


class MutableGame(_Rules, Protocol[Move]):
    """A position that moves change in place."""

    def moves(self) -> Iterable[Move]:
        """The legal moves: at least one, since it is asked only while the game goes on."""

    def make(self, move: Move, /) -> object:
        """Play the move."""

    def undo(self, move: Move, /) -> object:
        """Take back the move, which was the last one made."""
