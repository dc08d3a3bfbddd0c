from games import three

board = list("X   O    ")


def minimax(is_max, depth):
    won = three(board)
    if won:
        return 10 - depth if won == "X" else depth - 10
    if " " not in board:
        return 0
    scores = []
    for square in range(9):
        if board[square] == " ":
            board[square] = "X" if is_max else "O"
            scores.append(minimax(not is_max, depth + 1))
            board[square] = " "
    return max(scores) if is_max else min(scores)


board[8], board[1] = "X", "O"
while not three(board) and " " in board:
    top, choice = -99, None
    for square in range(9):
        if board[square] == " ":
            board[square] = "X"
            score = minimax(False, 1)
            board[square] = " "
            if score > top:
                top, choice = score, square
    board[choice] = "X"
    print(choice, top)
    if " " in board and not three(board):
        board[board.index(" ")] = "O"
