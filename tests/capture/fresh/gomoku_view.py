import numpy as np

KERNEL = np.array([[1, 2, 2, 1], [2, 5, 4, 2], [3, 4, 6, 2], [1, 2, 3, 1]])


def evaluate(board):
    lines = np.concatenate([board.sum(0), board.sum(1)])
    return np.sum(lines ** 3) + np.sum(board * KERNEL)


def minimax(board, depth, alpha, beta, maximizingPlayer):
    empty = np.argwhere(board == 0)
    if depth == 0 or len(empty) == 0:
        return None, evaluate(board)
    best_cell = empty[0]
    if maximizingPlayer:
        value = -np.inf
        for cell in empty:
            board[tuple(cell)] = 1
            new_score = minimax(board, depth - 1, alpha, beta, False)[1]
            board[tuple(cell)] = 0
            if new_score > value:
                value, best_cell = new_score, cell
            alpha = max(alpha, value)
            if alpha >= beta:
                break
        return best_cell, value
    value = np.inf
    for cell in empty:
        b_copy = board[:]
        b_copy[tuple(cell)] = -1
        new_score = minimax(b_copy, depth - 1, alpha, beta, True)[1]
        if new_score < value:
            value, best_cell = new_score, cell
        beta = min(beta, value)
        if alpha >= beta:
            break
    return best_cell, value


start = np.array([[1, 0, -1, 0], [0, -1, 0, 1], [0, 1, 0, 0], [-1, 0, 1, -1]])
print(*minimax(start, 4, -np.inf, np.inf, True))
