"""A game of your own, with immutable states and chance: Pig. Roll to add to your stake, or hold it; a 1 loses it.

treeviz search pig.py:Pig expectimax:depth=4
treeviz play pig.py:Pig:goal=30 mcts:simulations=500
"""

from typing import NamedTuple


class Pig(NamedTuple):
    goal: int = 20
    scores: tuple[int, int] = (0, 0)
    stake: int = 0
    player: int = 1
    is_rolling: bool = False

    def to_move(self) -> int:
        return 0 if self.is_rolling else self.player

    def moves(self) -> list[int | str]:
        if self.is_rolling:
            return [1, 2, 3, 4, 5, 6]
        return ["roll", "hold"] if self.stake else ["roll"]

    def probability(self, move: int | str) -> float:
        return 1 / 6

    def after(self, move: int | str) -> "Pig":
        if move == "roll":
            return self._replace(is_rolling=True)
        if move == "hold":
            return Pig(self.goal, (self._points(1), self._points(2)), player=3 - self.player)
        if move == 1:
            return Pig(self.goal, self.scores, player=3 - self.player)
        return self._replace(stake=self.stake + int(move), is_rolling=False)

    def outcome(self) -> int | None:
        if self._points(self.player) < self.goal:
            return None
        return 1 if self.player == 1 else -1

    def evaluate(self, player: int) -> int:
        return self._points(player) - self._points(3 - player)

    def _points(self, player: int) -> int:
        return self.scores[player - 1] + (self.stake if player == self.player else 0)
