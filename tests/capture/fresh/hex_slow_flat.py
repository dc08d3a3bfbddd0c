N = 3


def joined(cells, who):
    edge = [i for i in range(N * N) if cells[i] == who and (i // N if who == 1 else i % N) == 0]
    seen = set(edge)
    while edge:
        r, c = divmod(edge.pop(), N)
        if (r if who == 1 else c) == N - 1:
            return True
        for a, b in ((r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1), (r + 1, c - 1), (r - 1, c + 1)):
            if 0 <= a < N and 0 <= b < N and cells[a * N + b] == who and a * N + b not in seen:
                seen.add(a * N + b)
                edge.append(a * N + b)
    return False


class Hex:
    def __init__(self, cells=(0,) * 9, player=1):
        self.cells, self.player = cells, player

    def winner(self):
        return -self.player if joined(self.cells, -self.player) else 0

    def actions(self):
        return [] if self.winner() else [i for i, x in enumerate(self.cells) if x == 0]

    def after(self, i):
        return Hex(self.cells[:i] + (self.player,) + self.cells[i + 1:], -self.player)


def negamax(game, ply, alpha, beta):
    if game.winner():
        return -20
    value = -100
    for action in game.actions():
        value = max(value, -negamax(game.after(action), ply + 1, -beta, -alpha))
        alpha = max(alpha, value)
        if alpha >= beta:
            break
    return value


def best_move(game):
    ranked = []
    for action in game.actions():
        ranked.append((-negamax(game.after(action), 1, -100, 100), action))
    ranked.sort(key=lambda pair: -pair[0])
    return ranked[0][1]


print(best_move(Hex((0, 0, 1, 0, 1, 0, 0, -1, -1), 1)), best_move(Hex((0, 0, 0, -1, 1, 0, 0, 1, -1), 1)))
