"""A Konane bot as a student might write it, faults included. It knows nothing of treeviz.

When every move loses it returns none, so by default (move 47 of its game against itself) Black resigns with
two legal moves. It also gives each root move a full window, which wastes nodes.

    python konane_bot.py
    python konane_bot.py --moves "x00 x01" --depth 4 --no-pruning
    python konane_bot.py --moves "" --whole-game
"""

import argparse
import math
from collections import Counter

SIZE = 8
BLACK, WHITE, EMPTY = "B", "W", "."
OPPONENT = {BLACK: WHITE, WHITE: BLACK}
DIRECTIONS = [(-1, 0), (0, 1), (1, 0), (0, -1)]
GAME_AGAINST_ITSELF = """
    x00 x01 20-00 12-10 22-20 03-01 00-02 23-03 20-00 03-01 15-13 05-03 42-22 07-05 26-06 34-14 46-26 41-21
    06-04 03-05 13-15 27-07 62-42 54-34 00-02 25-27 37-17 43-41 51-11 07-27 57-37 27-47 55-57 74-54 53-55 72-74
    57-37 76-56 40-20 70-72 60-62 74-76 55-75 34-32 22-42 63-61
"""

Board = list[list[str]]

counts: Counter[str] = Counter()


def removals(board: Board, player: str) -> list[str]:
    """The first move of each side takes a stone off the board: x00 is the top left one."""
    last, half = SIZE - 1, SIZE // 2
    if player == BLACK:
        return [f"x{at}{at}" for at in (0, last, half, half - 1)]
    hole = next(at for at in range(SIZE) if board[at][at] == EMPTY)
    if hole == 0:
        return ["x01", "x10"]
    if hole == last:
        return [f"x{last}{last - 1}", f"x{last - 1}{last}"]
    return [f"x{hole}{hole - 1}", f"x{hole + 1}{hole}", f"x{hole}{hole + 1}", f"x{hole - 1}{hole}"]


def jumps(board: Board, player: str) -> list[str]:
    """20-00 is a jump from row 2, column 0 to row 0, column 0."""
    moves = []
    enemy = OPPONENT[player]
    for row in range(SIZE):
        for column in range(SIZE):
            if board[row][column] != player:
                continue
            for down, right in DIRECTIONS:
                r, c = row + 2 * down, column + 2 * right
                while 0 <= r < SIZE and 0 <= c < SIZE and board[r][c] == EMPTY and board[r - down][c - right] == enemy:
                    moves.append(f"{row}{column}-{r}{c}")
                    r, c = r + 2 * down, c + 2 * right
    return moves


def legal_moves(board: Board, player: str) -> list[str]:
    is_opening = sum(row.count(EMPTY) for row in board) < 2
    return removals(board, player) if is_opening else jumps(board, player)


def after(board: Board, move: str) -> Board:
    board = [row[:] for row in board]
    if move.startswith("x"):
        board[int(move[1])][int(move[2])] = EMPTY
        return board
    r1, c1, r2, c2 = map(int, move.replace("-", ""))
    stone = board[r1][c1]
    for row in range(min(r1, r2), max(r1, r2) + 1):
        for column in range(min(c1, c2), max(c1, c2) + 1):
            board[row][column] = EMPTY
    board[r2][c2] = stone
    return board


def mobility(mine: list[str], theirs: list[str]) -> int:
    movable_stones = len({move[:2] for move in mine}) - len({move[:2] for move in theirs})
    return 200 * (len(mine) - len(theirs)) + movable_stones


def minimax(board: Board, depth: int, alpha: float, beta: float, maximizing: bool, me: str, pruning: bool) -> float:
    counts["nodes"] += 1
    mine, theirs = jumps(board, me), jumps(board, OPPONENT[me])
    if depth <= 0 and mine and theirs:
        return mobility(mine, theirs)

    if maximizing:
        best = -math.inf
        for move in mine:
            best = max(best, minimax(after(board, move), depth - 1, alpha, beta, False, me, pruning))
            alpha = max(alpha, best)
            if pruning and alpha >= beta:
                break
    else:
        best = math.inf
        for move in theirs:
            best = min(best, minimax(after(board, move), depth - 1, alpha, beta, True, me, pruning))
            beta = min(beta, best)
            if pruning and alpha >= beta:
                break
    return best


def choose_move(board: Board, me: str, depth: int, pruning: bool) -> str | None:
    best_value, best_move = -math.inf, None
    for move in legal_moves(board, me):
        value = minimax(after(board, move), depth - 1, -math.inf, math.inf, False, me, pruning)
        if value > best_value:
            best_value, best_move = value, move
    return best_move


def main() -> None:
    parser = argparse.ArgumentParser(description="Choose a Konane move, or play a whole game.")
    parser.add_argument("--moves", default=GAME_AGAINST_ITSELF, help='the moves so far, such as "x00 x01 20-00"')
    parser.add_argument("--depth", type=int, default=3)
    parser.add_argument("--no-pruning", action="store_true")
    parser.add_argument("--whole-game", action="store_true", help="go on playing both sides")
    arguments = parser.parse_args()

    board = [[BLACK if (row + column) % 2 == 0 else WHITE for column in range(SIZE)] for row in range(SIZE)]
    player = BLACK
    for played in arguments.moves.replace(",", " ").split():
        board, player = after(board, played), OPPONENT[player]

    while move := choose_move(board, player, arguments.depth, not arguments.no_pruning):
        print(f"{player} plays {move}")
        board, player = after(board, move), OPPONENT[player]
        if not arguments.whole_game:
            break
    else:
        print(f"{player} resigns with {len(legal_moves(board, player))} legal moves")
    print(f"{counts['nodes']} nodes")


if __name__ == "__main__":
    main()
