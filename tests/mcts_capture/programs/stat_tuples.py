"""A table of (visits, total) pairs that are replaced whole, and a formula that is handed plain numbers."""

import math
import random

from games import playout


def bound(gained, tried, everything):
    return gained / tried + math.sqrt(2 * math.log(everything) / tried)


def pick(table, history, state):
    ranked = []
    for move in state.moves():
        if (*history, move) not in table:
            return move
        tried, gained = table[(*history, move)]
        ranked.append((bound(gained, tried, table[history][0]), move))
    return max(ranked)[1]


def trial(table, state, rng):
    history, line = (), [((), 1 - state.who)]
    while state.moves() and history in table:
        history = (*history, pick(table, history, state))
        line.append((history, state.who))
        state = state.play(history[-1])
    result = playout(state, rng)
    for key, mover in line:
        tried, gained = table.get(key, (0, 0))
        table[key] = (tried + 1, gained + (-result if mover else result))


def think(start, rounds):
    rng, table = random.Random(4), {}
    for _ in range(rounds):
        trial(table, start, rng)
    return max(start.moves(), key=lambda move: table[move,][0])
