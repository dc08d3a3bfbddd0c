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


class SearchTimeout(Exception):
    pass


class AlphaBetaPlayer:
    TIMER_THRESHOLD = 10

    def score(self, game):
        if not game.get_legal_moves():
            return float("-inf") if game.active == 0 else float("inf")
        return float(len(game.get_legal_moves(0)) - 2 * len(game.get_legal_moves(1)))

    def get_move(self, game, time_left):
        self.time_left = time_left
        best_move, depth = (-1, -1), 1
        try:
            while depth < 12:
                best_move = self.alphabeta(game, depth)
                depth += 1
        except SearchTimeout:
            pass
        return best_move

    def alphabeta(self, game, depth, alpha=float("-inf"), beta=float("inf")):
        moves = game.get_legal_moves()
        best_score, best_move = float("-inf"), moves[0]
        for m in moves:
            v = self.min_value(game.forecast_move(m), depth - 1, alpha, beta)
            if v > best_score:
                best_score, best_move = v, m
        return best_move

    def max_value(self, game, depth, alpha, beta):
        if self.time_left() < self.TIMER_THRESHOLD:
            raise SearchTimeout()
        if depth == 0 or not game.get_legal_moves():
            return self.score(game)
        v = float("-inf")
        for m in game.get_legal_moves():
            v = max(v, self.min_value(game.forecast_move(m), depth - 1, alpha, beta))
            if v >= beta:
                return v
            alpha = max(alpha, v)
        return v

    def min_value(self, game, depth, alpha, beta):
        if self.time_left() < self.TIMER_THRESHOLD:
            raise SearchTimeout()
        if depth == 0 or not game.get_legal_moves():
            return self.score(game)
        v = float("inf")
        for m in game.get_legal_moves():
            v = min(v, self.max_value(game.forecast_move(m), depth - 1, alpha, beta))
            if v <= alpha:
                return v
            beta = min(beta, v)
        return v


games = [Isolation(s) for s in STARTS] + [Isolation([(0, 0), (3, 3)], [(2, 1), (0, 4), (2, 4), (3, 1), (2, 0)])]
for game in games:
    ticks = iter(range(700, -100000, -1))
    print(AlphaBetaPlayer().get_move(game, lambda: next(ticks)))
