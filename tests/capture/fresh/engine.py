from collections import defaultdict
from dataclasses import dataclass
from enum import Enum, auto

class Pawns:
    """Breakthrough on four files and five ranks. White is 1 and walks up."""

    def __init__(self, text="WWWW............BBBB"):
        self.cells = [{"W": 1, "B": -1, ".": 0}[ch] for ch in text]
        self.turn = 1
        self.history = []

    def moves(self):
        found = []
        for at, piece in enumerate(self.cells):
            if piece == self.turn:
                for side in (-1, 0, 1):
                    to = at + 4 * piece + side
                    if 0 <= at % 4 + side < 4 and 0 <= to < 20:
                        if self.cells[to] == 0 or (side and self.cells[to] == -piece):
                            found.append((at, to))
        return found

    def push(self, move):
        at, to = move
        self.history.append((at, to, self.cells[to]))
        self.cells[to], self.cells[at] = self.turn, 0
        self.turn = -self.turn

    def pop(self):
        at, to, taken = self.history.pop()
        self.turn = -self.turn
        self.cells[at], self.cells[to] = self.turn, taken

    def winner(self):
        if 1 in self.cells[16:] or -1 not in self.cells:
            return 1
        if -1 in self.cells[:4] or 1 not in self.cells:
            return -1
        return 0

    def material(self):
        return sum(p * (10 + (i // 4 if p > 0 else 4 - i // 4) ** 2 + (i % 4 in (1, 2))) for i, p in enumerate(self.cells))


OPENINGS = ["WWWW............BBBB", "W.WW.W......B.B..B.B", ".W.WW.W..B.....BB.B.", "WW....WW....BB..B..B"]


class Bound(Enum):
    EXACT = auto()
    LOWER = auto()
    UPPER = auto()


@dataclass
class Entry:
    depth: int
    score: int
    bound: Bound
    move: tuple | None


class Engine:
    INF = 30000

    def __init__(self, board):
        self.board = board
        self.tt = {}
        self.killers = defaultdict(list)
        self.history = defaultdict(int)
        self.best_move = None

    def ordered(self, first, ply):
        return sorted(self.board.moves(), key=lambda m: (m != first, m not in self.killers[ply], -self.history[m]))

    def pvs(self, depth, ply, alpha, beta):
        board = self.board
        if board.winner():
            return -1000
        if depth <= 0:
            return board.turn * board.material()
        key = (tuple(board.cells), board.turn)
        entry = self.tt.get(key)
        if entry is not None and ply > 0 and entry.depth >= depth:
            match entry.bound:
                case Bound.EXACT:
                    return entry.score
                case Bound.LOWER if entry.score >= beta:
                    return entry.score
                case Bound.UPPER if entry.score <= alpha:
                    return entry.score
        bound, best, best_move = Bound.UPPER, -self.INF, None
        for i, move in enumerate(self.ordered(entry and entry.move, ply)):
            board.push(move)
            if i == 0:
                score = -self.pvs(depth - 1, ply + 1, -beta, -alpha)
            else:
                score = -self.pvs(depth - 1, ply + 1, -alpha - 1, -alpha)
                if alpha < score < beta:
                    score = -self.pvs(depth - 1, ply + 1, -beta, -alpha)
            board.pop()
            if score > best:
                best, best_move = score, move
                if ply == 0:
                    self.best_move = move
            if score > alpha:
                alpha, bound = score, Bound.EXACT
            if alpha >= beta:
                bound = Bound.LOWER
                self.killers[ply] = [move] + self.killers[ply][:1]
                self.history[move] += depth * depth
                break
        self.tt[key] = Entry(depth, best, bound, best_move)
        return best

    def go(self, limit):
        for depth in range(1, limit + 1):
            score = self.pvs(depth, 0, -self.INF, self.INF)
        return self.best_move, score


for text in OPENINGS:
    print(*Engine(Pawns(text)).go(5))
