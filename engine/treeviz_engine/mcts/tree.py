"""The nodes of an MCTS tree, and one simulation's path through them. Every reward here is in FIRST's view."""

# Compiled by mypyc.

from math import sqrt
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from treeviz_engine.game import FIRST, SECOND
from treeviz_engine.line import Line
from treeviz_traces.vocabulary import NO_REASON, UNKNOWN_MOVE

_UNPROVEN: Final = -1


@final
@mypyc_attr(acyclic=True)
class Node:
    def __init__(self, move: i64 = UNKNOWN_MOVE, prior: float = 1.0) -> None:
        self.move = move
        self.prior = prior  # below a chance node, the move's probability
        self.mover: i64 = FIRST  # known from its first visit
        self.children = vec[Node]()
        self.visits: i64 = 0
        self.total = 0.0
        self.mean = 0.0
        self.uncertainty = 0.0  # 1 / sqrt(visits)
        self.pending: i64 = 0  # simulations of this batch that pass through it, and are not yet backed up
        self.proof = 0.0  # the reward under best play, if `is_proven`
        self.proof_plies: i64 = _UNPROVEN  # 0 when the game is over
        self.last_search: i64 = 0

    def add(self, reward: float) -> None:
        self.visits += 1
        self.total += reward
        share = 1.0 / float(self.visits)
        self.mean, self.uncertainty = self.total * share, sqrt(share)

    def sign(self) -> float:
        """What turns a reward to the view of this node's mover."""
        return float(1 - 2 * i64(self.mover == SECOND))

    def is_proven(self) -> bool:
        return self.proof_plies != _UNPROVEN

    def prove(self, reward: float, plies: i64) -> None:
        self.proof, self.proof_plies = reward, plies

    def forget_proof(self) -> None:
        self.proof_plies = _UNPROVEN

    def expand(self, moves: list[int], priors: list[float]) -> None:
        self.children = vec[Node]([Node(moves[index], priors[index]) for index in range(len(moves))])


@final
class Simulation:
    """The path is the first `length` of `nodes`. One object serves again and again, which saves allocating."""

    def __init__(self, root: Node) -> None:
        self.nodes: Final[list[Node]] = [root]
        self.scores: Final[list[float]] = []  # by which each node below the root was selected; kept only for a trace
        self.length: i64 = 1
        self.reward = 0.0
        self.reason: i64 = NO_REASON

    def extend(self, node: Node) -> None:
        if self.length == len(self.nodes):
            self.nodes.append(node)
        self.nodes[self.length] = node
        self.length += 1

    def leaf(self) -> Node:
        return self.nodes[self.length - 1]

    def play_on(self, line: Line) -> None:
        for ply in range(1, self.length):
            line.play(self.nodes[ply].move)

    def take_back(self, line: Line) -> None:
        for from_end in range(1, self.length):
            line.undo(self.nodes[self.length - from_end].move)
