"""All totals are player 0's, visits are counted on the way down, and the fields are private."""

import math
import random

from games import playout


class Place:
    def __init__(self, state, label=None):
        self.state, self.label, self.exits = state, label, []
        self.__hits, self.__score = 0, 0.0

    @property
    def hits(self):
        return self.__hits

    def arrive(self):
        self.__hits += 1

    def collect(self, result):
        self.__score = self.__score + result

    def rating(self, parent):
        if self.hits == 0:
            return math.inf
        average = self.__score / self.hits
        return (-average if parent.state.who else average) + math.sqrt(2 * math.log(parent.hits) / self.hits)


def think(start, rounds):
    rng, root = random.Random(7), Place(start)
    for _ in range(rounds):
        route = [root]
        root.arrive()
        while route[-1].hits > 1 and route[-1].state.moves():
            here = route[-1]
            here.exits = here.exits or [Place(here.state.play(move), move) for move in here.state.moves()]
            route.append(max(here.exits, key=lambda place: place.rating(here)))
            route[-1].arrive()
        result = playout(route[-1].state, rng)
        for place in reversed(route):
            place.collect(result)
    return max(root.exits, key=lambda place: place.hits).label
