"""Nodes are dicts, the descent is recursive, and the reward is negated at each ply."""

import random
from math import log, sqrt

from games import playout


def fresh(state):
    return {"s": state, "n": 0, "w": 0.0, "next": {}}


def choose(node):
    for move in node["s"].moves():
        if move not in node["next"]:
            return node["next"].setdefault(move, fresh(node["s"].play(move)))
    return max(node["next"].values(), key=lambda c: c["w"] / c["n"] + sqrt(2 * log(node["n"]) / c["n"]))


def descend(node, rng):
    if node["n"] == 0 or not node["s"].moves():
        result = playout(node["s"], rng)
        gain = result if node["s"].who else -result
    else:
        gain = -descend(choose(node), rng)
    node["n"], node["w"] = node["n"] + 1, node["w"] + gain
    return gain


def think(start, rounds):
    rng, root = random.Random(3), fresh(start)
    for _ in range(rounds):
        descend(root, rng)
    return max(root["next"], key=lambda move: root["next"][move]["n"])
