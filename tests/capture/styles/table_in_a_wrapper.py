from games import Pawns

known = {}


def cached(board, depth, maximising):
    key = (board.key(), depth)
    if key not in known:
        known[key] = plain(board, depth, maximising)
    return known[key]


def plain(board, depth, maximising):
    if depth == 0 or board.over():
        return board.score()
    values = []
    for move in board.moves():
        board.make(move)
        values.append(cached(board, depth - 1, not maximising))
        board.unmake(move)
    return (max if maximising else min)(values)


print(cached(Pawns(), 4, True))
