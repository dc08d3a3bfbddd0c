"""Slots, parent links, and wins counted for the player who has just moved."""

import math
import random

from games import playout


class Spot:
    __slots__ = ("above", "arrival", "fresh", "last", "offspring", "seen", "situation", "won")

    def __init__(self, situation, above=None, arrival=None):
        self.situation, self.above, self.arrival = situation, above, arrival
        self.last = above.situation.who if above else None
        self.offspring, self.fresh = [], situation.moves()
        self.seen = self.won = 0

    def pick(self):
        reach = math.log(max(self.seen, 1))
        return sorted(self.offspring, key=lambda c: c.won / c.seen + math.sqrt(2 * reach / c.seen))[-1]


def credit(spot, result):
    while spot is not None:
        spot.seen += 1
        if result == 0:
            spot.won += 0.5
        elif (result < 0) == spot.last:
            spot.won += 1
        spot = spot.above


def think(start, rounds):
    rng, top = random.Random(1), Spot(start)
    for _ in range(rounds):
        spot = top
        while not spot.fresh and spot.offspring:
            spot = spot.pick()
        if spot.fresh:
            move = spot.fresh.pop()
            spot.offspring.append(Spot(spot.situation.play(move), spot, move))
            spot = spot.offspring[-1]
        credit(spot, playout(spot.situation, rng))
    return max(top.offspring, key=lambda c: c.seen).arrival
