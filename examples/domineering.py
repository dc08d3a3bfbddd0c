"""A game of your own, with make and undo: Domineering. One player lays dominoes upright, the other across.

treeviz conform domineering.py:Domineering
treeviz search domineering.py:Domineering:size=4 alphabeta:depth=end,table=on
treeviz play domineering.py:Domineering
"""

Move = tuple[int, int]  # the row and column of a domino's top left cell


class Domineering:
    player_names = ("Upright", "Across")

    def __init__(self, size: int = 5) -> None:
        self.size = size
        self.covered: set[Move] = set()
        self.player = 1

    def to_move(self) -> int:
        return self.player

    def moves(self) -> list[Move]:
        return self._places(self.player)

    def make(self, move: Move) -> None:
        self.covered |= self._cells(move, self.player)
        self.player = 3 - self.player

    def undo(self, move: Move) -> None:
        self.player = 3 - self.player
        self.covered -= self._cells(move, self.player)

    def outcome(self) -> int | None:
        """For player 1. Who cannot move has lost."""
        if self.moves():
            return None
        return -1 if self.player == 1 else 1

    # The rest is optional.

    def evaluate(self, player: int) -> int:
        return len(self._places(player)) - len(self._places(3 - player))

    def key(self) -> frozenset[Move]:
        return frozenset(self.covered)

    def __str__(self) -> str:
        cells = range(self.size)
        return "\n".join(" ".join("#" if (row, column) in self.covered else "." for column in cells) for row in cells)

    def _cells(self, move: Move, player: int) -> set[Move]:
        row, column = move
        return {move, (row + 1, column) if player == 1 else (row, column + 1)}

    def _places(self, player: int) -> list[Move]:
        rows, columns = (self.size - 1, self.size) if player == 1 else (self.size, self.size - 1)
        corners = [(row, column) for row in range(rows) for column in range(columns)]
        return [corner for corner in corners if self.covered.isdisjoint(self._cells(corner, player))]
