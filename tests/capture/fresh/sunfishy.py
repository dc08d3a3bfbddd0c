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


def children(cells, turn):
    for move in position(cells, turn).moves():
        board = position(cells, turn)
        board.push(move)
        yield move, tuple(board.cells)


def position(cells, turn):
    board = Pawns()
    board.cells, board.turn = list(cells), turn
    return board


class Searcher:
    def __init__(self):
        self.tp_move = {}

    def bound(self, cells, turn, gamma, depth):
        if position(cells, turn).winner():
            return -900
        if depth == 0:
            return turn * position(cells, turn).material()

        def moves():
            for move, after in children(cells, turn):
                yield move, -self.bound(after, -turn, 1 - gamma, depth - 1)

        best = -1000
        for move, score in moves():
            best = max(best, score)
            if best >= gamma:
                self.tp_move[cells, turn] = move
                break
        return best

    def search(self, cells, depth):
        lower, upper = -1000, 1000
        while lower < upper:
            gamma = (lower + upper + 1) // 2
            score = self.bound(cells, 1, gamma, depth)
            if score >= gamma:
                lower = score
            else:
                upper = score
        return self.tp_move[cells, 1], lower


for text in OPENINGS[1:]:
    print(Searcher().search(tuple(Pawns(text).cells), 3))
