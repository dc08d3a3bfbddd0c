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


class TreeNode:
    def __init__(self, game, move=None, depth=4):
        self.game, self.move, self.value = game, move, None
        self.children = [TreeNode(game.forecast_move(m), m, depth - 1) for m in game.get_legal_moves()] if depth else []

    def score(self, alpha=-100, beta=100):
        if not self.children:
            self.value = 3 * len(self.game.get_legal_moves(0)) - 2 * len(self.game.get_legal_moves(1))
        elif self.game.active == 0:
            self.value = -100
            for child in self.children:
                child.score(alpha, beta)
                self.value = max(self.value, child.value)
                alpha = max(alpha, self.value)
                if alpha >= beta:
                    break
        else:
            self.value = 100
            for child in self.children:
                child.score(alpha, beta)
                self.value = min(self.value, child.value)
                beta = min(beta, self.value)
                if alpha >= beta:
                    break
        return self.value


for spots in STARTS:
    root = TreeNode(Isolation(spots))
    best = root.score()
    print(next(c.move for c in root.children if c.value == best), best)
