"""Leaves are gathered four at a time under a virtual loss."""

import math
import random

from games import playout

PENALTY = 1


class Knot:
    def __init__(self, state, owner):
        self.state, self.owner, self.ties = state, owner, {}
        self.n, self.w = 0, 0.0


def gather(root):
    line = [root]
    while line[-1].ties:
        here = line[-1]
        line.append(max(here.ties.values(), key=lambda k: k.w / max(k.n, 1) + math.sqrt(here.n) / (1 + k.n)))
    for knot in line:
        knot.n += PENALTY
        knot.w -= PENALTY
    return line


def release(line, result):
    for knot in line:
        knot.n += 1 - PENALTY
        knot.w += PENALTY + (-result if knot.owner else result)


def think(start, rounds):
    rng, root = random.Random(8), Knot(start, 1)
    for _ in range(rounds // 4):
        for line in [gather(root) for _ in range(4)]:
            state = line[-1].state
            line[-1].ties = line[-1].ties or {move: Knot(state.play(move), state.who) for move in state.moves()}
            release(line, playout(state, rng))
    return max(root.ties, key=lambda move: root.ties[move].n)
