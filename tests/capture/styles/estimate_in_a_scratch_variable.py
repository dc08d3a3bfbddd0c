from games import Pawns

MATE = 900


def mated_in(ply):
    return ply - MATE


def negamax(board, depth, ply, alpha, beta):
    if board.over():
        return mated_in(ply)
    alpha = max(alpha, mated_in(ply))
    if alpha >= beta:
        return alpha
    score = board.turn * board.score()
    if depth == 0 or (depth == 1 and score - 40 >= beta):
        return score
    best = -MATE
    for move in board.moves():
        board.make(move)
        score = -negamax(board, depth - 1, ply + 1, -beta, -alpha)
        board.unmake(move)
        best = max(best, score)
        alpha = max(alpha, score)
        if alpha >= beta:
            break
    return best


print(negamax(Pawns(), 4, 0, -MATE, MATE))
