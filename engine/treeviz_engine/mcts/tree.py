"""The nodes of an MCTS tree, and one simulation's path through them. Every reward here is in FIRST's view."""

# Compiled by mypyc.

from math import sqrt
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from treeviz_engine.failure import GameCodeError
from treeviz_engine.game import FIRST, SECOND, Game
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
        self.mean = self.total / float(self.visits)
        self.uncertainty = 1.0 / sqrt(float(self.visits))

    def sign(self) -> float:
        """What turns a reward to the view of this node's mover."""
        return -1.0 if self.mover == SECOND else 1.0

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
    def __init__(self, root: Node) -> None:
        self.path: Final[list[Node]] = [root]
        self.scores: list[float] = []  # by which each node below the root was selected; kept only for a trace
        self.reward = 0.0
        self.reason: i64 = NO_REASON

    def moves(self) -> list[int]:
        return [node.move for node in self.path[1:]]


def unwound(error: Exception, game: Game, line: list[int]) -> GameCodeError:
    """The error to raise for `error`, which came up with `line` played on the game. The line is taken back."""
    failure = error if isinstance(error, GameCodeError) else GameCodeError(error, game)
    for move in reversed(line):
        game.undo(move)
        failure.path.insert(0, game.move_name(move))
    return failure
