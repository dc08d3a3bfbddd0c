"""Means and counts for each (state, move), and none for the root."""

import math
import random

from games import playout

MEAN, COUNT, THROUGH = {}, {}, {}


def bonus(state, move):
    return MEAN.get((state, move), 0) + 1.2 * math.sqrt(THROUGH[state] + 1) / (1 + COUNT.get((state, move), 0))


def walk(state, rng):
    """Return the result for player 0."""
    if not state.moves() or state not in THROUGH:
        THROUGH[state] = 0
        return playout(state, rng)
    move = max(state.moves(), key=lambda move: bonus(state, move))
    result = walk(state.play(move), rng)
    mine = -result if state.who else result
    if (state, move) in COUNT:
        MEAN[state, move] = (COUNT[state, move] * MEAN[state, move] + mine) / (COUNT[state, move] + 1)
        COUNT[state, move] += 1
    else:
        MEAN[state, move] = mine
        COUNT[state, move] = 1
    THROUGH[state] += 1
    return result


def think(start, rounds):
    rng = random.Random(5)
    for _ in range(rounds + 1):
        walk(start, rng)
    return max(start.moves(), key=lambda move: COUNT.get((start, move), 0))
