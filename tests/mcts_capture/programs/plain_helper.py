"""A helper that adds what it is given, three rollouts for each leaf, and no parent links."""

import math
import random

from games import playout


class Bud:
    def __init__(self, state, just_moved):
        self.state, self.just_moved, self.shoots = state, just_moved, {}
        self.games = self.points = 0

    def add(self, games, points):
        self.games += games
        self.points += points


class Batch:
    def __init__(self, state, rng):
        self.results = [playout(state, rng) for _ in range(3)]

    def points_of(self, player):
        return sum((1 - result if player else 1 + result) / 2 for result in self.results)


def promise(bud, shoot):
    if not shoot.games:
        return math.inf
    return shoot.points / shoot.games + 2 * math.sqrt(math.log(bud.games) / shoot.games)


def reward(stem, batch):
    for bud in stem:
        bud.add(3, batch.points_of(bud.just_moved))


def grow(root):
    stem = [root]
    while (bud := stem[-1]).games and (moves := bud.state.moves()):
        bud.shoots = bud.shoots or {move: Bud(bud.state.play(move), bud.state.who) for move in moves}
        stem.append(max(bud.shoots.values(), key=lambda shoot: promise(bud, shoot)))
    return stem


def think(start, rounds):
    rng, root = random.Random(6), Bud(start, 1 - start.who)
    for _ in range(rounds):
        stem = grow(root)
        reward(stem, Batch(stem[-1].state, rng))
    return max(root.shoots, key=lambda move: root.shoots[move].games)
