import math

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


def negamax(board, colour, *, depth, alpha=-math.inf, beta=math.inf):
    options = legal(board, colour)
    if depth == 0 or not (options or legal(board, -colour)):
        return colour * weigh(board), None
    if not options:
        value, _ = negamax(board, -colour, depth=depth - 1, alpha=-beta, beta=-alpha)
        return -value, None
    best, choice = -math.inf, None
    for square in options:
        value, reply = negamax(place(board, square, colour), -colour, depth=depth - 1, beta=-alpha, alpha=-beta)
        if (value := -value) > best:
            best, choice = value, square
        if (alpha := max(alpha, best)) >= beta:
            break
    return best, choice


board, colour = START, 1
for _ in range(7):
    value, square = negamax(board, colour, depth=5)
    print(colour, square, value)
    if square is not None:
        board = place(board, square, colour)
    colour = -colour
