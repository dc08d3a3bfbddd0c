"""A table of [visits, wins] lists, updated from a set, in no order. A draw counts as no win."""

import math
import random

from games import playout


def score(table, key, everything):
    visits, wins = table[key]
    return wins / visits + 1.4 * math.sqrt(math.log(everything) / visits)


def trial(table, state, rng):
    touched, history = set(), ()
    while state.moves():
        keys = [(state.who, (*history, move)) for move in state.moves()]
        unseen = [key for key in keys if key not in table]
        everything = sum(table[key][0] for key in keys if key in table)
        key = rng.choice(unseen) if unseen else max(keys, key=lambda key: score(table, key, everything))
        touched.add(key)
        history = key[1]
        state = state.play(history[-1])
        if unseen:
            table[key] = [0, 0]
            break
    result = playout(state, rng)
    for key in touched:
        table[key][0] += 1
        if result == (-1 if key[0] else 1):
            table[key][1] += 1


def think(start, rounds):
    rng, table = random.Random(9), {}
    for _ in range(rounds):
        trial(table, start, rng)
    return max(start.moves(), key=lambda move: table[start.who, (move,)][0])
