from games import Pawns


def search(board, depth, limit):
    if depth == 0 or board.over():
        return board.turn * board.score()
    best = -9999
    for move in board.moves():
        board.make(move)
        score = search(board, depth - 1, -best)
        score *= -1
        board.unmake(move)
        if score > best:
            best = score
        if best >= limit:
            break
    return best


def rate_all(board):
    rated = {}
    for move in board.moves():
        board.make(move)
        rated[move] = -search(board, 3, 9999)
        board.unmake(move)
    return rated


def main():
    rated = rate_all(Pawns())
    best = max(rated, key=rated.get)
    print(best, rated[best])


main()
