from games import Pawns


def reply_value(board, depth):
    """For the player who has just moved."""
    if depth == 0 or board.over():
        return -board.turn * board.score()
    best = -9999
    for move in board.moves():
        board.make(move)
        best = max(best, reply_value(board, depth - 1))
        board.unmake(move)
    return -best


def choose(board):
    def rate(move):
        board.make(move)
        value = reply_value(board, 2)
        board.unmake(move)
        return value

    return max(board.moves(), key=rate)


print(choose(Pawns()))
