from games import Pawns


def bound(board, depth, alpha, beta):
    if depth == 0 or board.over():
        return board.turn * board.score(), None

    def scored():
        for move in board.moves():
            board.make(move)
            score = -bound(board, depth - 1, -beta, -max(alpha, best))[0]
            board.unmake(move)
            yield move, score

    best, choice = -9999, None
    for move, score in scored():
        if score > best:
            best, choice = score, move
        if best >= beta:
            break
    return best, choice


print(bound(Pawns(), 4, -9999, 9999))
