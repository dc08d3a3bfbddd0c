import math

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


class MCTS:
    def __init__(self):
        self.Qsa, self.Nsa, self.Ns, self.Ps = {}, {}, {}, {}

    def search(self, game):
        s = game.cells
        if game.winner():
            return 1
        if s not in self.Ps:
            self.Ps[s] = {a: 1 / len(game.actions()) for a in game.actions()}
            self.Ns[s] = 0
            return -0.3 * game.player * s[4]
        cur_best, best_act = -float("inf"), -1
        for a, p in self.Ps[s].items():
            u = self.Qsa.get((s, a), 0) + 1.5 * p * math.sqrt(self.Ns[s] + 1e-8) / (1 + self.Nsa.get((s, a), 0))
            if u > cur_best:
                cur_best, best_act = u, a
        a = best_act
        v = self.search(game.after(a))
        if (s, a) in self.Qsa:
            self.Qsa[s, a] = (self.Nsa[s, a] * self.Qsa[s, a] + v) / (self.Nsa[s, a] + 1)
            self.Nsa[s, a] += 1
        else:
            self.Qsa[s, a] = v
            self.Nsa[s, a] = 1
        self.Ns[s] += 1
        return -v


game, mcts = Hex().after(1), MCTS()
for _ in range(500):
    mcts.search(game)
print([mcts.Nsa.get((game.cells, a), 0) for a in range(9)])
