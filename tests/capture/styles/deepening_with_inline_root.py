from games import Pawns


class Clock:
    def __init__(self, ticks):
        self.ticks = ticks

    def ran_out(self):
        self.ticks -= 1
        return self.ticks < 0


def negamax(board, depth, alpha, beta, clock):
    if clock.ran_out():
        return 0
    if depth == 0 or board.over():
        return board.turn * board.score()
    for move in board.moves():
        board.make(move)
        score = -negamax(board, depth - 1, -beta, -alpha, clock)
        board.unmake(move)
        if score >= beta:
            return beta
        alpha = max(alpha, score)
    return alpha


def think(board, clock):
    answer = None
    for depth in range(1, 12):
        best, candidate = -9999, None
        for move in board.moves():
            board.make(move)
            score = -negamax(board, depth - 1, -9999, -best, clock)
            board.unmake(move)
            if score > best:
                best, candidate = score, move
        if clock.ticks < 0:
            break
        answer = candidate
    return answer


print(think(Pawns(), Clock(330)))
