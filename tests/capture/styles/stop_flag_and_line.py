from contextlib import contextmanager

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


@contextmanager
def played(board, move):
    board.push(move)
    try:
        yield
    finally:
        board.pop()


class Searcher:
    def __init__(self, board, max_nodes):
        self.board, self.max_nodes = board, max_nodes
        self.nodes, self.stopped = 0, False

    def negamax(self, depth, alpha, beta, pv):
        self.nodes += 1
        if self.nodes >= self.max_nodes:
            self.stopped = True
        if self.stopped:
            return 0
        if self.board.winner():
            return -900 - depth
        if depth == 0:
            return self.board.turn * self.board.material()
        for move in self.board.moves():
            line = []
            with played(self.board, move):
                score = -self.negamax(depth - 1, -beta, -alpha, line)
            if score >= beta:
                return beta
            if score > alpha:
                alpha = score
                pv[:] = [move] + line
        return alpha

    def think(self):
        best, guess = None, 0
        for depth in range(1, 20):
            pv = []
            score = self.negamax(depth, guess - 4, guess + 4, pv)
            if abs(score - guess) >= 4:
                score = self.negamax(depth, -9999, 9999, pv)
            if self.stopped:
                break
            best, guess = pv[0], score
        return best, guess


for text in OPENINGS:
    print(Searcher(Pawns(text), 1500).think())
