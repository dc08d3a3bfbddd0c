from games import Pawns


def explore(board, colour, depth):
    if depth == 0 or board.over():
        return board.score(), []
    best, line = -colour * 10_000, []
    moves = board.moves()
    for index in range(len(moves)):
        board.make(moves[index])
        score, rest = explore(board, -colour, depth - 1)
        board.unmake(moves[index])
        if colour * score > colour * best:
            best, line = score, [moves[index], *rest]
    return best, line


print(explore(Pawns(), 1, 3))
