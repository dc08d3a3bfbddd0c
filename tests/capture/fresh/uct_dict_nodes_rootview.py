import math
import random

JUMPS = [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)]


class Isolation:
    def __init__(self, spots, blocked=(), active=0):
        self.spots = list(spots)
        self.blocked = set(blocked) | set(spots)
        self.active = active

    def get_legal_moves(self, player=None):
        r, c = self.spots[self.active if player is None else player]
        return [(r + a, c + b) for a, b in JUMPS
                if 0 <= r + a < 5 and 0 <= c + b < 5 and (r + a, c + b) not in self.blocked]

    def forecast_move(self, move):
        spots = list(self.spots)
        spots[self.active] = move
        return Isolation(spots, self.blocked, 1 - self.active)


STARTS = [[(2, 2), (0, 1)], [(1, 2), (3, 3)], [(2, 1), (2, 3)], [(1, 1), (4, 2)], [(3, 2), (2, 2)]]


def new_node(game, parent=None, move=None):
    return {"game": game, "parent": parent, "move": move, "kids": [], "untried": game.get_legal_moves(), "n": 0, "w": 0}


def uct(game, iterations):
    root = new_node(game)
    for _ in range(iterations):
        node = root
        while not node["untried"] and node["kids"]:
            total = node["n"]
            node = max(node["kids"], key=lambda k: k["w"] / k["n"] + math.sqrt(2 * math.log(total) / k["n"]))
        if node["untried"]:
            move = node["untried"].pop()
            child = new_node(node["game"].forecast_move(move), node, move)
            node["kids"].append(child)
            node = child
        state = node["game"]
        while state.get_legal_moves():
            state = state.forecast_move(random.choice(state.get_legal_moves()))
        loser = state.active
        while node is not None:
            node["n"] += 1
            node["w"] += loser != game.active
            node = node["parent"]
    return max((k["n"], k["move"]) for k in root["kids"])


random.seed(1)
print(uct(Isolation(STARTS[1]), 500))
