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


def mobility(game):
    return 3 * len(game.get_legal_moves()) - 2 * len(game.get_legal_moves(1 - game.active))


def search(game, depth, alpha, beta, allow_null=True, root=False):
    todo = game.get_legal_moves()
    if not todo:
        return -500
    if depth <= 0:
        return mobility(game)
    alpha, beta = max(alpha, -500), min(beta, 500)
    if alpha >= beta:
        return alpha
    if allow_null and not root and depth >= 3:
        passed = Isolation(game.spots, game.blocked, 1 - game.active)
        if -search(passed, depth - 3, -beta, -beta + 1, False) >= beta:
            return beta
    if depth == 1 and mobility(game) - 12 >= beta:
        return mobility(game)
    tried = 0
    while todo:
        move = todo.pop(0)
        child = game.forecast_move(move)
        reduction = 1 if tried >= 3 and depth >= 3 else 0
        score = -search(child, depth - 1 - reduction, -beta, -alpha)
        if reduction and score > alpha:
            score = -search(child, depth - 1, -beta, -alpha)
        tried += 1
        if score > alpha:
            alpha = score
            if root:
                search.best = move
        if alpha >= beta:
            return beta
    return alpha


for spots in STARTS:
    print(search(Isolation(spots), 6, -999, 999, root=True), search.best)
