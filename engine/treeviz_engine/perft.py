"""Counting move sequences, to test a game's rules against published numbers."""

# Compiled by mypyc.

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from treeviz_engine.agent import Progress
from treeviz_engine.failure import located, taken_back, unplayable
from treeviz_engine.game import Game, MoveList
from treeviz_engine.limits import Limits


def count_sequences(game: Game, depth: int, progress: Progress | None = None) -> list[int]:
    """How many sequences of legal moves there are of each length from 1 to `depth`."""
    limits = Limits(None, None, None, progress)
    walk = _Walk(game, depth, limits)
    try:
        walk.visit(0)
    except Exception as error:
        raise located(error, game, limits)  # noqa: B904
    return [walk.counts[ply] for ply in range(depth)]


@final
class _Walk:
    def __init__(self, game: Game, depth: i64, limits: Limits) -> None:
        self._game: Final = game
        self._limits: Final = limits
        self._moves: Final = MoveList()
        self.counts = vec[i64]([0] * depth)

    def visit(self, ply: i64) -> None:
        game, moves = self._game, self._moves
        self._limits.spend()
        self._limits.check_ply(ply)
        if game.is_over():
            return
        first = moves.size
        game.add_moves(moves)
        self.counts[ply] += moves.size - first
        if ply + 1 < len(self.counts):
            for index in range(first, moves.size):
                self._visit_after(moves.items[index], ply + 1)
        moves.size = first

    def _visit_after(self, move: i64, ply: i64) -> None:
        try:
            self._game.play(move)
        except Exception as error:
            raise unplayable(error, self._game, move) from error
        try:
            self.visit(ply)
        except BaseException as error:
            raise taken_back(error, self._game, move, self._limits)  # noqa: B904
        self._game.undo(move)
