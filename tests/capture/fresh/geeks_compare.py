player, opponent = "x", "o"


def evaluate(b):
    score = 0
    for line in b + [list(c) for c in zip(*b)]:
        score += line.count(player) ** 3 - line.count(opponent) ** 3
    return score + 2 * (b[1][1] == player) - 3 * (b[2][2] == opponent)


def minimax(board, depth, isMax, alpha, beta):
    if depth == 3:
        return evaluate(board)
    if isMax:
        best = -1000
        for i in range(4):
            for j in range(4):
                if board[i][j] == "_":
                    board[i][j] = player
                    best = max(best, minimax(board, depth + 1, not isMax, alpha, beta))
                    board[i][j] = "_"
                    alpha = max(alpha, best)
                    if beta <= alpha:
                        return best
        return best
    else:
        best = 1000
        for i in range(4):
            for j in range(4):
                if board[i][j] != "_":
                    continue
                board[i][j] == opponent
                best = min(best, minimax(board, depth + 1, not isMax, alpha, beta))
                board[i][j] = "_"
                beta = min(beta, best)
                if beta <= alpha:
                    break
            else:
                continue
            break
        return best


def findBestMove(board):
    bestVal = -1000
    bestRow = bestCol = -1
    for i in range(4):
        for j in range(4):
            if board[i][j] == "_":
                board[i][j] = player
                moveVal = minimax(board, 0, False, bestVal, 1000)
                board[i][j] = "_"
                if moveVal > bestVal:
                    bestRow = i
                    bestCol = j
                    bestVal = moveVal
    print("The value of the best move is", bestVal)
    return [bestRow, bestCol]


for rows in ("x_o_ _o_x _x__ o_xo", "_xo_ x__o _o_x _x_o"):
    print(findBestMove([list(r) for r in rows.split()]))
