from games import Pawns


def try_move(board, move, depth, alpha, beta):
    board.make(move)
    try:
        return -scout(board, depth - 1, -beta, -alpha)
    finally:
        board.unmake(move)


def scout(board, depth, alpha, beta):
    if depth == 0 or board.over():
        return board.turn * board.score()
    first, *others = board.moves()
    best = try_move(board, first, depth, alpha, beta)
    for move in others:
        if best >= beta:
            break
        alpha = max(alpha, best)
        score = try_move(board, move, depth, alpha, alpha + 1)
        if alpha < score < beta:
            score = try_move(board, move, depth, alpha, beta)
        best = max(best, score)
    return best


print(scout(Pawns(), 4, -9999, 9999))
