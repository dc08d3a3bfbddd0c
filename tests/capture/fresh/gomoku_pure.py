import random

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


class TreeNode:
    def __init__(self, parent, prior_p):
        self._parent, self._children = parent, {}
        self._n_visits, self._Q, self._P = 0, 0, prior_p

    def select(self, c_puct):
        return max(self._children.items(), key=lambda act_node: act_node[1].get_value(c_puct))

    def update(self, leaf_value):
        self._n_visits += 1
        self._Q += 1.0 * (leaf_value - self._Q) / self._n_visits

    def update_recursive(self, leaf_value):
        if self._parent:
            self._parent.update_recursive(-leaf_value)
        self.update(leaf_value)

    def get_value(self, c_puct):
        return self._Q + c_puct * self._P * self._parent._n_visits ** 0.5 / (1 + self._n_visits)


def playout(root, state):
    node = root
    while node._children:
        action, node = node.select(5)
        state = state.after(action)
    for action in state.actions():
        node._children[action] = TreeNode(node, 1 / len(state.actions()))
    player = state.player
    while not state.winner():
        state = state.after(random.choice(state.actions()))
    leaf_value = 1 if state.winner() == player else -1
    node.update_recursive(-leaf_value)


random.seed(8)
root, state = TreeNode(None, 1.0), Hex().after(0)
for _ in range(3):
    for _ in range(250):
        playout(root, state)
    move, root = max(root._children.items(), key=lambda item: item[1]._n_visits)
    root._parent, state = None, state.after(move)
    print(move, root._n_visits)
