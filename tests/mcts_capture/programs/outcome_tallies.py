"""Each node counts how often each outcome came up, and its children are the keys of a dict."""

import math
import random
from collections import Counter

from games import playout


class Fork:
    def __init__(self, state, parent=None):
        self.state, self.parent, self.branches = state, parent, {}
        self.runs, self.outcomes = 0, Counter()

    @property
    def lead(self):
        mine = -1 if self.parent.state.who else 1
        return self.outcomes[mine] - self.outcomes[-mine]

    def promise(self):
        return self.lead / self.runs + math.sqrt(2 * math.log(self.parent.runs) / self.runs) if self.runs else 99

    def note(self, outcome):
        if self.parent:
            self.parent.note(outcome)
        self.runs += 1
        self.outcomes[outcome] += 1


def think(start, rounds):
    rng, root = random.Random(10), Fork(start)
    for _ in range(rounds):
        fork = root
        while fork.runs and fork.state.moves():
            fork.branches = fork.branches or {Fork(fork.state.play(move), fork): move for move in fork.state.moves()}
            fork = max(fork.branches, key=Fork.promise)
        fork.note(playout(fork.state, rng))
    return root.branches[max(root.branches, key=lambda fork: fork.runs)]
