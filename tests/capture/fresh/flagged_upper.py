import random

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


EXACT, LOWERBOUND, UPPERBOUND = 0, -1, 1
rng = random.Random(1)
ZOBRIST = [{c: rng.getrandbits(60) for c in (-1, 0, 1)} for _ in range(16)]
TT = {}


def zobrist(board, color):
    h = int(color == 1)
    for square, disc in enumerate(board):
        h ^= ZOBRIST[square][disc]
    return h


def negamax(node, depth, alpha, beta, color):
    alphaOrig = alpha
    h = zobrist(node, color)
    entry = TT.get(h)
    if entry and entry["depth"] >= depth:
        if entry["flag"] == EXACT:
            return entry["value"]
        elif entry["flag"] == LOWERBOUND:
            alpha = max(alpha, entry["value"])
        elif entry["flag"] == UPPERBOUND:
            beta = min(beta, entry["value"])
        if alpha >= beta:
            return entry["value"]
    moves = legal(node, color)
    if depth == 0 or not moves:
        return color * weigh(node)
    value = -999
    for move in moves:
        value = max(value, -negamax(place(node, move, color), depth - 1, -beta, -alpha, -color))
        alpha = max(alpha, value)
        if alpha >= beta:
            break
    flag = LOWERBOUND if value >= beta else EXACT
    TT[h] = {"value": value, "flag": flag, "depth": depth}
    return value


def mtdf(root, guess, depth):
    lower, upper = -999, 999
    while lower < upper:
        beta = guess + (guess == lower)
        guess = negamax(root, depth, beta - 1, beta, -1)
        if guess < beta:
            upper = guess
        else:
            lower = guess
    return guess


guess = 0
for depth in range(2, 9):
    guess = mtdf(place(START, 1, 1), guess, depth)
    print(depth, guess)
