"""Each node keeps its children's statistics in NumPy arrays."""

import random

import numpy as np

from games import playout


class Hub:
    def __init__(self, state):
        self.state, self.moves, self.spokes = state, state.moves(), {}
        self.pulls, self.pay = np.zeros(len(self.moves)), np.zeros(len(self.moves))

    def lever(self):
        scores = self.pay / np.maximum(self.pulls, 1) + np.sqrt(self.pulls.sum()) / (1 + self.pulls)
        return int(np.argmax(scores))


def settle(line, result):
    for hub, lever in line:
        hub.pulls[lever] += 1
        hub.pay[lever] += -result if hub.state.who else result


def think(start, rounds):
    rng, root = random.Random(6), Hub(start)
    for _ in range(rounds):
        hub, line, is_new = root, [], False
        while hub.moves and not is_new:
            lever = hub.lever()
            line.append((hub, lever))
            is_new = lever not in hub.spokes
            hub = hub.spokes.setdefault(lever, Hub(hub.state.play(hub.moves[lever])))
        settle(line, playout(hub.state, rng))
    return root.moves[int(np.argmax(root.pulls))]
