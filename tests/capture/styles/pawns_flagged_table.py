from collections import namedtuple

from games import Pawns

Entry = namedtuple("Entry", "depth kind value move")


class Table:
    def __init__(self):
        self.entries = {}

    def fetch(self, key):
        return self.entries.get(key)

    def remember(self, key, depth, kind, value, move):
        self.entries[key] = Entry(depth, kind, value, move)


class Engine:
    def __init__(self, board):
        self.board, self.table = board, Table()
        self.visited, self.refutations, self.best_move = 0, {}, None

    def search(self, depth, ply, alpha, beta):
        self.visited += 1
        if depth == 0 or self.board.over():
            return self.board.turn * self.board.score()
        floor = alpha
        entry = self.table.fetch(self.board.key())
        if entry is not None and entry.depth >= depth and ply > 0:
            if entry.kind == "exact":
                return entry.value
            if entry.kind == "lower" and entry.value >= beta:
                return entry.value
            if entry.kind == "upper" and entry.value <= alpha:
                return entry.value
        moves = sorted(self.board.moves(), key=lambda move: move != self.refutations.get(ply))
        best, chosen = -9999, None
        for move in moves:
            self.board.make(move)
            score = -self.search(depth - 1, ply + 1, -beta, -alpha)
            self.board.unmake(move)
            if score > best:
                best, chosen = score, move
                if ply == 0:
                    self.best_move = move
            alpha = max(alpha, score)
            if alpha >= beta:
                self.refutations[ply] = move
                break
        kind = "upper" if best <= floor else "lower" if best >= beta else "exact"
        self.table.remember(self.board.key(), depth, kind, best, chosen)
        return best

    def think(self, deepest):
        for depth in range(1, deepest + 1):
            value = self.search(depth, 0, -9999, 9999)
        return self.best_move, value


print(Engine(Pawns()).think(5))
