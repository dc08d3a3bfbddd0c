"""A Connect Four bot as a student might write it, faults included. It knows nothing of treeviz.

Its table keeps values without saying which of them are only bounds, so by default (moves 3 1, depth 4) it
answers 26 where the truth is 16. It also tries the minimiser's worst moves first.

    python connect4_bot.py
    python connect4_bot.py --no-pruning
    python connect4_bot.py --moves "3 3 4" --depth 6
"""

import argparse
import math
import time
from collections import Counter

ROWS, COLUMNS = 6, 7
EMPTY = 0
CENTRE_FIRST = [3, 2, 4, 1, 5, 0, 6]
LINES = [
    [(row + step * up, column + step * right) for step in range(4)]
    for row in range(ROWS)
    for column in range(COLUMNS)
    for up, right in [(0, 1), (1, 0), (1, 1), (-1, 1)]
    if 0 <= row + 3 * up < ROWS and column + 3 * right < COLUMNS
]
LINE_SCORES = {(2, 2): 10, (3, 1): 100, (4, 0): 10000, (0, 1): -120}  # by (own stones, empty cells)

Board = tuple[tuple[int, ...], ...]  # row 0 is the bottom; the players are 1 and 2

table: dict[tuple[Board, int, bool], tuple[float, int | None]] = {}
counts: Counter[str] = Counter()


def open_columns(board: Board) -> list[int]:
    return [column for column in CENTRE_FIRST if board[-1][column] == EMPTY]


def drop(board: Board, column: int, player: int) -> Board:
    row = next(row for row in range(ROWS) if board[row][column] == EMPTY)
    changed = (*board[row][:column], player, *board[row][column + 1 :])
    return (*board[:row], changed, *board[row + 1 :])


def has_won(board: Board, player: int) -> bool:
    for (r1, c1), (r2, c2), (r3, c3), (r4, c4) in LINES:
        if player == board[r1][c1] == board[r2][c2] == board[r3][c3] == board[r4][c4]:
            return True
    return False


def evaluate(board: Board, me: int) -> int:
    score = 3 * sum(row[3] == me for row in board)
    for (r1, c1), (r2, c2), (r3, c3), (r4, c4) in LINES:
        cells = (board[r1][c1], board[r2][c2], board[r3][c3], board[r4][c4])
        score += LINE_SCORES.get((cells.count(me), cells.count(EMPTY)), 0)
    return score


def minimax(
    board: Board, depth: int, alpha: float, beta: float, maximizing: bool, me: int, pruning: bool
) -> tuple[float, int | None]:
    counts["nodes"] += 1
    key = (board, depth, maximizing)
    if key in table:
        return table[key]

    if has_won(board, me):
        return math.inf, None
    if has_won(board, 3 - me):
        return -math.inf, None
    columns = open_columns(board)
    if depth == 0 or not columns:
        return evaluate(board, me), None

    player = me if maximizing else 3 - me
    for column in columns:
        if has_won(drop(board, column, player), player):
            return (math.inf if maximizing else -math.inf), column

    counts["opened"] += 1
    columns.sort(key=lambda column: evaluate(drop(board, column, player), me), reverse=True)
    best_value = -math.inf if maximizing else math.inf
    best_column = columns[0]
    for column in columns:
        value, _ = minimax(drop(board, column, player), depth - 1, alpha, beta, not maximizing, me, pruning)
        if maximizing:
            if value > best_value:
                best_value, best_column = value, column
            alpha = max(alpha, best_value)
        else:
            if value < best_value:
                best_value, best_column = value, column
            beta = min(beta, best_value)
        if pruning and alpha >= beta:
            counts["cutoffs"] += 1
            break

    table[key] = (best_value, best_column)
    return best_value, best_column


def main() -> None:
    parser = argparse.ArgumentParser(description="Choose one Connect Four move.")
    parser.add_argument("--moves", default="3 1", help="the columns played so far, 0 to 6")
    parser.add_argument("--depth", type=int, default=4)
    parser.add_argument("--no-pruning", action="store_true")
    parser.add_argument("--time", type=float, help="deepen from 1 to DEPTH, until these seconds have passed")
    arguments = parser.parse_args()

    board: Board = ((EMPTY,) * COLUMNS,) * ROWS
    me = 1
    for move in arguments.moves.replace(",", " ").split():
        board, me = drop(board, int(move), me), 3 - me

    start = time.perf_counter()
    for depth in range(1 if arguments.time else arguments.depth, arguments.depth + 1):
        table.clear()
        counts.clear()
        value, column = minimax(board, depth, -math.inf, math.inf, True, me, not arguments.no_pruning)
        if arguments.time and time.perf_counter() - start > arguments.time:
            break

    # A log has a line for each node, its report to its parent, each opened node's end, and each cutoff.
    log_lines = 2 * counts["nodes"] - 1 + counts["opened"] + counts["cutoffs"]
    print(f"depth {depth}: column {column}, value {value}, {counts['nodes']} nodes, {log_lines} log lines")


if __name__ == "__main__":
    main()
