"""PUCT with a small NumPy network, which learns tic-tac-toe from its own games as AlphaGo Zero learnt Go.

python puct_network.py
treeviz search tictactoe "puct:network=puct_network.py:Network(games=40),simulations=200"
"""

import numpy as np
from numpy.typing import NDArray

import treeviz

Array = NDArray[np.float64]
HIDDEN = 64


def features(state: treeviz.GridState) -> Array:
    """The mover's stones, then the opponent's."""
    cells = state.to_numpy().ravel()
    return np.concatenate([cells == state.to_move, cells == 3 - state.to_move]).astype(float)


class Network:
    """One hidden layer. Of its ten outputs, nine are the squares' logits and the last is the value."""

    def __init__(self, games: int = 0) -> None:
        random = np.random.default_rng(0)
        self.inner = random.normal(0, 0.3, (18, HIDDEN))
        self.outer = random.normal(0, 0.01, (HIDDEN, 10))
        lessons: list[tuple[Array, Array]] = []
        for seed in range(games):
            lessons += self.play_itself(seed)
            self.learn(np.array([board for board, _ in lessons]), np.array([target for _, target in lessons]))

    def __call__(self, states: list[treeviz.GridState]) -> list[tuple[dict[int, float], float]]:
        """For each state, the priors by move and the value for the side to move. treeviz drops illegal moves."""
        _, outputs = self.forward(np.array([features(state) for state in states]))
        return [(dict(enumerate(row[:9])), row[9]) for row in outputs.tolist()]

    def forward(self, boards: Array) -> tuple[Array, Array]:
        hidden = np.tanh(boards @ self.inner + 0.1)
        raw = hidden @ self.outer
        odds = np.exp(raw[:, :9])
        return hidden, np.column_stack([odds / odds.sum(axis=1, keepdims=True), np.tanh(raw[:, 9])])

    def learn(self, boards: Array, targets: Array, steps: int = 20, rate: float = 0.2) -> None:
        """Gradient descent on the cross-entropy of both heads."""
        for _ in range(steps):
            hidden, outputs = self.forward(boards)
            error = (outputs - targets) / len(boards)
            self.inner -= rate * boards.T @ (error @ self.outer.T * (1 - hidden**2))
            self.outer -= rate * hidden.T @ error

    def play_itself(self, seed: int) -> list[tuple[Array, Array]]:
        """Each position of one game, with what the search made of it: its move probabilities and its value."""
        agent = f"puct:simulations=80,c=2,noise=on,alpha=1,temperature=1,seed={seed}"
        moves: list[str] = []
        lessons = []
        while (result := treeviz.search("tictactoe", agent, moves=moves, network=self)).move is not None:
            policy = [result.probabilities.get(str(square), 0) for square in range(9)]
            lessons.append((features(treeviz.state("tictactoe", moves=moves)), np.array([*policy, result.value])))
            moves.append(result.move)
        return lessons


def loses(network: Network, opening: int) -> bool:
    """Whether it goes wrong as O against perfect play, with few simulations."""
    moves = [str(opening)]
    while len(moves) < 9:
        moves.append(treeviz.search("tictactoe", "puct:simulations=30,c=2,batch=1", moves=moves, network=network).move)
        perfect = treeviz.search("tictactoe", moves=moves)
        if perfect.value > 0:
            return True
        moves.append(perfect.move)
    return False


if __name__ == "__main__":
    for games in (0, 80):
        network = Network(games)
        print(
            f"After {games} games against itself, it loses {sum(loses(network, square) for square in range(9))} of 9."
        )
