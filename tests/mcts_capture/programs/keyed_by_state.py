"""No node objects: tables keyed by state, so paths share positions. Rewards are from 0 to 1."""

import math
import random
from collections import defaultdict

from games import playout


class Searcher:
    def __init__(self):
        self.gains, self.tries = defaultdict(float), defaultdict(int)
        self.rng = random.Random(4)

    def urge(self, state, child):
        tries = self.tries[child]
        if not tries:
            return math.inf
        return self.gains[child] / tries + math.sqrt(math.log(self.tries[state]) / tries)

    def trail(self, state):
        trail = [state]
        while self.tries[trail[-1]] and trail[-1].moves():
            here = trail[-1]
            trail.append(max(map(here.play, here.moves()), key=lambda child: self.urge(here, child)))
        return trail

    def learn(self, trail, reward):
        for state in reversed(trail):
            self.tries[state] += 1
            self.gains[state] += reward
            reward = 1 - reward

    def once(self, start):
        trail = self.trail(start)
        result = playout(trail[-1], self.rng)
        self.learn(trail, (1 + (result if trail[-1].who else -result)) / 2)


def think(start, rounds):
    searcher = Searcher()
    for _ in range(rounds):
        searcher.once(start)
    return max(start.moves(), key=lambda move: searcher.tries[start.play(move)])
