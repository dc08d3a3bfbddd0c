from collections import defaultdict

from games import noise


class Board:
    """Undo restores neither the order of the free squares nor the last digit of the weight."""

    def __init__(self):
        self.free, self.owners, self.weight, self.player = list(range(6)), defaultdict(int), 0.0, 1

    def take(self, square):
        self.free.remove(square)
        self.owners[square] = self.player
        self.weight += 0.1 * square * self.player
        self.player = -self.player

    def give_back(self, square):
        self.player = -self.player
        self.free.append(square)
        self.owners[square] = 0
        self.weight -= 0.1 * square * self.player


def negamax(board, depth, alpha, beta):
    if depth == 0:
        return noise([board.owners[square] for square in range(6)]) * board.player
    for square in sorted(board.free):
        board.take(square)
        value = -negamax(board, depth - 1, -beta, -alpha)
        board.give_back(square)
        if value >= beta:
            return value
        alpha = max(alpha, value)
    return alpha


def row_and_column(board):
    top = -99
    for square in sorted(board.free):
        board.take(square)
        value = -negamax(board, 3, -99, -top)
        board.give_back(square)
        if value > top:
            top, chosen = value, square
    return divmod(chosen, 3)


print(row_and_column(Board()))
