from typing import NamedTuple

SIZE = 4
RAYS = [(a, b) for a in (-1, 0, 1) for b in (-1, 0, 1) if a or b]
WEIGHT = [9, 2, 3, 8, 2, 1, 1, 3, 3, 1, 1, 2, 7, 3, 2, 9]
START = (0, 0, 0, 0, 0, -1, 1, 0, 0, 1, -1, 0, 0, 0, 0, 0)


def flips(board, square, colour):
    found = []
    for dr, dc in RAYS:
        r, c, run = square // SIZE + dr, square % SIZE + dc, []
        while 0 <= r < SIZE and 0 <= c < SIZE and board[r * SIZE + c] == -colour:
            run.append(r * SIZE + c)
            r, c = r + dr, c + dc
        if 0 <= r < SIZE and 0 <= c < SIZE and board[r * SIZE + c] == colour:
            found += run
    return found


def legal(board, colour):
    return [s for s in range(16) if board[s] == 0 and flips(board, s, colour)]


def place(board, square, colour):
    turned = flips(board, square, colour) + [square]
    return tuple(colour if s in turned else disc for s, disc in enumerate(board))


def weigh(board):
    return sum(w * disc for w, disc in zip(WEIGHT, board))


class Result(NamedTuple):
    score: float
    line: tuple = ()

    def __neg__(self):
        return Result(-self.score, self.line)


def search(board, colour, depth, window):
    low, high = window
    moves = legal(board, colour)
    if not depth or not moves:
        return Result(colour * weigh(board))
    best = Result(-1e9)
    for move in moves:
        reply = -search(place(board, move, colour), -colour, depth - 1, (-high, -low))
        if reply.score > best.score:
            best = Result(reply.score, (move, *reply.line))
        low = max(low, best.score)
        if low >= high:
            break
    return best


for depth in (4, 5, 6):
    print(search(place(START, 1, 1), -1, depth, (-1e9, 1e9)))
