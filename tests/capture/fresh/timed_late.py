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


class Clock:
    now = 0.0

    @classmethod
    def time(cls):
        cls.now += 0.001
        return cls.now


def heuristic(game):
    return len(game.get_legal_moves()) * 2 - len(game.get_legal_moves(1 - game.active))


def search(game, depth, alpha, beta, deadline):
    if Clock.time() > deadline:
        return heuristic(game), None
    moves = game.get_legal_moves()
    if not moves:
        return -100 - depth, None
    if depth == 0:
        return heuristic(game), None
    best_score, best_move = -1000, None
    for move in moves:
        score = -search(game.forecast_move(move), depth - 1, -beta, -max(alpha, best_score), deadline)[0]
        if score > best_score:
            best_score, best_move = score, move
            if best_score >= beta:
                break
    return best_score, best_move


def choose(game, seconds):
    deadline = Clock.time() + seconds
    depth, answer = 1, None
    while Clock.time() < deadline:
        result = search(game, depth, -1000, 1000, deadline)
        answer = result
        depth += 1
    return answer


for spots in STARTS:
    print(choose(Isolation(spots), 0.3))
