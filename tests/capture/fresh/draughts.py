def jumps(board, at, side):
    ends = []
    for dc in (-1, 1):
        over, to = (at[0] + side, at[1] + dc), (at[0] + 2 * side, at[1] + 2 * dc)
        if board.get(over) == -side and to not in board and 0 <= min(to) and max(to) < 6:
            after = {k: v for k, v in board.items() if k not in (at, over)} | {to: side}
            ends += jumps(after, to, side) or [after]
    return ends


def get_all_moves(board, side):
    mine = [at for at in sorted(board) if board[at] == side]
    forced = [b for at in mine for b in jumps(board, at, side)]
    return forced or [{k: v for k, v in board.items() if k != at} | {to: side}
                      for at in mine for to in ((at[0] + side, at[1] - 1), (at[0] + side, at[1] + 1))
                      if to not in board and 0 <= min(to) and max(to) < 6]


def evaluate(board):
    return sum(side * (10 + (r if side > 0 else 5 - r) ** 2 * 0.1 + c % 5 * 0.01) for (r, c), side in board.items())


def minimax(position, depth, max_player):
    if depth == 0 or not get_all_moves(position, 1 if max_player else -1):
        return evaluate(position), position
    if max_player:
        maxEval = float("-inf")
        best_move = None
        for move in get_all_moves(position, 1):
            evaluation = minimax(move, depth - 1, False)[0]
            maxEval = max(maxEval, evaluation)
            if maxEval == evaluation:
                best_move = move
        return maxEval, best_move
    else:
        minEval = float("inf")
        best_move = None
        for move in get_all_moves(position, -1):
            evaluation = minimax(move, depth - 1, True)[0]
            minEval = min(minEval, evaluation)
            if minEval == evaluation:
                best_move = move
        return minEval, best_move


board = {(r, c): 1 if r < 2 else -1 for r in (0, 1, 4, 5) for c in range(6) if (r + c) % 2}
for turn in range(4):
    value, board = minimax(board, 3, turn % 2 == 0)
    print(round(value, 2), sorted(board))
