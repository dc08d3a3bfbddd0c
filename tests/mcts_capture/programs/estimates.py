"""Totals for the side to play, turned from the leaf's view, and a formula that reads the mean through a method."""

import math
import random

from games import playout


class Cell:
    def __init__(self, state):
        self.state, self.to_play, self.below = state, state.who, {}
        self.count, self.amount = 0, 0.0

    def mean(self):
        return self.amount / self.count if self.count else 0


def rank(cell, child):
    own = child.mean() if child.to_play == cell.to_play else -child.mean()
    return own + math.sqrt(cell.count) / (1 + child.count)


def share(line, value, to_play):
    for cell in line:
        cell.amount += value if cell.to_play == to_play else -value
        cell.count += 1


def think(start, rounds):
    rng, root = random.Random(8), Cell(start)
    for _ in range(rounds):
        line = [root]
        while line[-1].below:
            line.append(max(line[-1].below.values(), key=lambda child: rank(line[-1], child)))
        leaf = line[-1]
        leaf.below = {move: Cell(leaf.state.play(move)) for move in leaf.state.moves()}
        value = playout(leaf.state, rng)
        share(line, -value if leaf.to_play else value, leaf.to_play)
    return max(root.below, key=lambda move: root.below[move].count)
