"""Connect Four on lists, and minimax by brute force: slow, plain, and with none of the engine's search."""

import random

from treeviz_engine.registry import make_evaluation, make_game

WIN = 1e9
LINES = [
    [(row + step * down, column + step * across) for step in range(4)]
    for row in range(6)
    for column in range(7)
    for down, across in ((0, 1), (1, 0), (1, 1), (1, -1))
    if 0 <= row + 3 * down < 6 and 0 <= column + 3 * across < 7
]


def connect4_grid(moves):
    grid = [[0] * 7 for _ in range(6)]
    for turn, column in enumerate(map(int, moves)):
        grid[max(row for row in range(6) if not grid[row][column])][column] = 1 + turn % 2
    return grid


def count_lines(grid, stone, stones):
    """The lines with so many of one player's stones, and nothing else."""
    lines = ([grid[row][column] for row, column in line] for line in LINES)
    return sum(line.count(stone) == stones and line.count(0) == 4 - stones for line in lines)


def random_line(spec, seed, most):
    """Random moves, as far as they leave the game open."""
    game, chance = make_game(spec), random.Random(seed)
    for _ in range(chance.randint(0, most)):
        game.push(chance.choice(game.legal_names()))
        if game.is_over():
            game.pop()
    return game.played_names


def move_values(game, depth, evaluation=None, quiescence=0):
    """The true value of each legal move, for the side to move."""
    root, evaluate = game.mover(), make_evaluation(evaluation, game).evaluate

    def after(move, depth, ply):
        mover = game.mover()
        game.play(move)
        found = value(depth if game.extra_move_is_free and game.mover() == mover else depth - 1, ply + 1)
        game.undo(move)
        return found

    def value(depth, ply):
        if game.is_over():
            outcome = game.outcome() * (1 if root == 0 else -1)
            return outcome if game.has_margin else outcome * (WIN - ply)
        moves, values = game.legal_moves(), []
        if depth <= 0:
            moves, is_forced = noisy_moves(game) if depth > -quiescence else ([], False)
            values = [] if moves and is_forced else [evaluate(game, root)]
        values += [after(move, depth, ply) for move in moves]
        return max(values) if game.mover() == root else min(values)

    return {game.move_name(move): after(move, depth, 0) for move in game.legal_moves()}


def noisy_moves(game):
    from treeviz_engine.game import MoveList

    moves = MoveList()
    is_forced = game.add_noisy_moves(moves)
    return [moves.items[index] for index in range(moves.size)], is_forced
