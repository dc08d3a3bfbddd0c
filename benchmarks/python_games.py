"""A user's Python game beside easyAI's Negamax with unmake. Both sides run the same rules and evaluation."""

from cpu_time import least_cpu
from easyAI import Negamax, TranspositionTable, TwoPlayerGame
from measuring import Measurement

import treeviz

DEPTH = 8
PEER = "easyAI with unmake"
CELL_WORTH = [min(column, 6 - column) + min(row, 5 - row) + 1 for column in range(7) for row in range(7)]


class Rules:
    """Connect Four, with cheap moves and a cheap evaluation, so that the search's own cost shows."""

    def __init__(self) -> None:
        self.stones = [0, 0, 0]  # a bitboard for each player, 1 and 2
        self.heights = [0] * 7
        self.lead = 0  # of player 1

    def open_columns(self) -> list[int]:
        return [column for column in range(7) if self.heights[column] < 6]

    def drop(self, column: int, player: int) -> None:
        cell = 7 * column + self.heights[column]
        self.heights[column] += 1
        self.stones[player] ^= 1 << cell
        self.lead += CELL_WORTH[cell] if player == 1 else -CELL_WORTH[cell]

    def lift(self, column: int, player: int) -> None:
        self.heights[column] -= 1
        cell = 7 * column + self.heights[column]
        self.stones[player] ^= 1 << cell
        self.lead -= CELL_WORTH[cell] if player == 1 else -CELL_WORTH[cell]

    def has_four(self, player: int) -> bool:
        stones = self.stones[player]
        for step in (1, 6, 7, 8):
            pairs = stones & stones >> step
            if pairs & pairs >> 2 * step:
                return True
        return False

    def is_full(self) -> bool:
        return (self.stones[1] | self.stones[2]).bit_count() == 42

    def key(self) -> tuple[int, int]:
        return self.stones[1], self.stones[2]


class ForTreeviz(Rules):
    player = 1
    moves = Rules.open_columns

    def to_move(self) -> int:
        return self.player

    def make(self, column: int) -> None:
        self.drop(column, self.player)
        self.player = 3 - self.player

    def undo(self, column: int) -> None:
        self.player = 3 - self.player
        self.lift(column, self.player)

    def outcome(self) -> int | None:
        if self.has_four(3 - self.player):
            return -1 if self.player == 1 else 1
        return 0 if self.is_full() else None

    def evaluate(self, player: int) -> int:
        return self.lead if player == 1 else -self.lead


class ForEasyAI(Rules, TwoPlayerGame):
    current_player = 1
    possible_moves = Rules.open_columns
    ttentry = Rules.key

    def make_move(self, column: int) -> None:
        self.drop(column, self.current_player)

    def unmake_move(self, column: int) -> None:
        self.lift(column, self.current_player)

    def is_over(self) -> bool:
        return self.has_four(3 - self.current_player) or self.is_full()

    def scoring(self) -> int:
        if self.has_four(3 - self.current_player):
            return -1000
        return self.lead if self.current_player == 1 else -self.lead


def measure() -> list[Measurement]:
    plain, helped = f"alphabeta:depth={DEPTH}", f"alphabeta:depth={DEPTH},table=on,deepen=on,order=all"
    own, adapted, own_helped, peer, peer_helped = least_cpu(
        lambda: treeviz.search(ForTreeviz, plain),
        lambda: treeviz.search(ForEasyAI, plain),
        lambda: treeviz.search(ForTreeviz, helped),
        lambda: Negamax(DEPTH)(ForEasyAI()),
        lambda: Negamax(DEPTH, tt=TranspositionTable())(ForEasyAI()),
    )
    title = f"A Python game to depth {DEPTH}"
    return [
        Measurement(title, own, "s", "no slower than the peer", peer, PEER),
        Measurement(f"{title}, on the easyAI class itself", adapted, "s", "", peer, PEER),
        Measurement(
            f"{title}, with table and ordering", own_helped, "s", "half the time", peer_helped, f"{PEER} and table"
        ),
    ]
