import math
import random
from collections import defaultdict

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
        self.Q, self.N, self.children = defaultdict(float), defaultdict(int), {}

    def do_rollout(self, node):
        path = self._select(node)
        leaf = path[-1]
        if leaf not in self.children:
            game = Hex(*leaf)
            self.children[leaf] = [(game.after(a).cells, -game.player) for a in game.actions()]
        self._backpropagate(path, self._simulate(leaf))

    def _select(self, node):
        path = []
        while True:
            path.append(node)
            if not self.children.get(node):
                return path
            unexplored = [n for n in self.children[node] if n not in self.children]
            if unexplored:
                return path + [unexplored[0]]
            log_n = math.log(self.N[node])
            node = max(self.children[node], key=lambda n: self.Q[n] / self.N[n] + math.sqrt(log_n / self.N[n]))

    def _simulate(self, node):
        game = Hex(*node)
        while game.actions():
            game = game.after(random.choice(game.actions()))
        return int(game.winner() != node[1])

    def _backpropagate(self, path, reward):
        for node in reversed(path):
            self.N[node] += 1
            self.Q[node] = reward
            reward = 1 - reward


random.seed(2)
tree, root = MCTS(), ((1, 0, 0, 0, 0, 0, 0, -1, 0), 1)
for _ in range(400):
    tree.do_rollout(root)
best = max(tree.children[root], key=lambda n: tree.N[n])
print(best, tree.N[best])
