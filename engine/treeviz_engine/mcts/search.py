"""The one Monte Carlo tree search: select a path, value its leaf, back the reward up.

UCT is Kocsis and Szepesvári (2006), PUCT is Silver et al. (2017), and the proofs are Winands et al. (2008).
"""

# Compiled by mypyc.

from math import inf, log, sqrt
from typing import Final, NamedTuple, final

from librt.random import Random
from librt.vecs import append, vec
from mypy_extensions import i64

from treeviz_engine.game import NATURE, Game, MoveList
from treeviz_engine.limits import Limits
from treeviz_engine.mcts.judges import Judge, Rewards
from treeviz_engine.mcts.recording import SimulationWriter
from treeviz_engine.mcts.tree import Node, Simulation, unwound
from treeviz_traces.vocabulary import GAME_OVER, PROVEN, UNKNOWN

MOST_NODES: Final = 3_000_000  # that one search adds; after that, it goes on with the tree that it has


class Settings(NamedTuple):
    uses_priors: bool  # PUCT, not UCT
    exploration: float
    batch: int
    solves: bool  # proven results pass up the tree


@final
class MonteCarlo:
    """One search. `root` may hold the statistics of earlier ones; `number` tells them apart, and is not 0."""

    def __init__(
        self,
        game: Game,
        root: Node,
        number: i64,
        settings: Settings,
        judge: Judge,
        random: Random,
        recorder: SimulationWriter | None,
    ) -> None:
        self.game: Final = game
        self.root: Final = root
        self.simulations: i64 = 0
        self.nodes: i64 = 0  # that this search has visited
        self.room: i64 = MOST_NODES
        self._number: Final = number
        self._uses_priors: Final = settings.uses_priors
        self._exploration: Final = settings.exploration
        self._batch: Final[i64] = settings.batch
        self._solves: Final = settings.solves
        self._judge: Final = judge
        self._rewards: Final[Rewards] = judge.rewards
        self._random: Final = random
        self._recorder: Final = recorder
        self._moves: Final = MoveList()
        self._score = 0.0  # of the child that was selected last

    def open_root(self) -> None:
        """Give the root its children and their priors. This is no simulation."""
        root = self.root
        root.mover = self.game.mover()
        root.forget_proof()
        if len(root.children) == 0 and root.mover != NATURE:
            self._judge.give_priors(Simulation(root))
        if len(root.children) == 0:
            self._expand(root)

    def run(self, limits: Limits) -> None:
        batch: list[Simulation] = []
        while not limits.is_spent and not self.root.is_proven():
            while len(batch) < self._batch and not limits.is_spent:
                simulation = Simulation(self.root)
                if not self._simulate(simulation):
                    break
                batch.append(simulation)
                limits.spend()
            self.room -= self._judge.finish_batch(self.room > 0)
            while batch:
                self._back_up(batch.pop(0))

    def _simulate(self, simulation: Simulation) -> bool:
        """Go down to a leaf and have it valued. Fail if that leaf is already waiting for its value."""
        game, path = self.game, simulation.path
        try:
            leaf = self._select_path(simulation)
            is_waiting = leaf.pending > 0 and not leaf.is_proven()
            if leaf.is_proven():
                simulation.reward = leaf.proof
                simulation.reason = GAME_OVER if leaf.proof_plies == 0 else PROVEN
            elif not is_waiting:
                self._judge.value(simulation)
            for ply in range(i64(len(path)) - 1, 0, -1):
                game.undo(path[ply].move)
        except Exception as error:
            raise unwound(error, game, simulation.moves())  # noqa: B904
        if self._batch > 1 and not is_waiting:
            for node in path:
                node.pending += 1
        return not is_waiting

    def _select_path(self, simulation: Simulation) -> Node:
        game, node = self.game, self.root
        while not node.is_proven():
            if len(node.children) == 0:
                node.mover = game.mover()
                if game.is_over():
                    node.prove(self._rewards.of_outcome(game.outcome()), 0)
                    break
                if node.mover != NATURE and (node.visits == 0 or self.room <= 0):
                    break
                self._expand(node)
            node = (
                self._draw(node) if node.mover == NATURE else self._puct(node) if self._uses_priors else self._uct(node)
            )
            game.play(node.move)
            simulation.path.append(node)
            if self._recorder is not None:
                simulation.scores.append(self._score)
        return node

    def _uct(self, parent: Node) -> Node:
        """Unvisited children first; then the highest mean + c sqrt(ln N / n)."""
        children, sign = parent.children, parent.sign()
        if children[-1].visits == 0:
            self._score = inf
            for child in children:
                if child.visits == 0:
                    return child
        bonus = self._exploration * self._rewards.spread * sqrt(log(float(parent.visits)))
        best, best_score = i64(0), -inf
        for index in range(len(children)):
            if self._solves and self._is_lost(children[index], sign):
                continue
            score = sign * children[index].mean + bonus * children[index].uncertainty
            best = index if score > best_score else best  # no branch, which could not be predicted
            best_score = max(score, best_score)
        self._score = best_score
        return children[best]

    def _puct(self, parent: Node) -> Node:
        """The highest Q + c P sqrt(N) / (1 + n). A pending simulation counts as a loss, which spreads a batch out."""
        sign = parent.sign()
        bonus = self._exploration * self._rewards.spread * sqrt(float(max(parent.visits + parent.pending, 1)))
        best, best_score = parent.children[0], -inf
        for child in parent.children:
            visits = float(child.visits + child.pending)
            mean = (sign * child.total - self._rewards.win * float(child.pending)) / max(visits, 1.0)
            score = mean + bonus * child.prior / (1.0 + visits)
            if score > best_score:
                best, best_score = child, score
        self._score = best_score
        return best

    def _draw(self, parent: Node) -> Node:
        self._score = UNKNOWN
        rest = self._random.random()
        for child in parent.children:
            rest -= child.prior
            if rest < 0.0:
                return child
        return parent.children[-1]

    def _expand(self, node: Node) -> None:
        moves = self._moves
        moves.size = 0
        self.game.add_moves(moves)
        children = vec[Node](capacity=moves.size)
        for index in range(moves.size):
            move = moves.items[index]
            prior = self.game.probability(move) if node.mover == NATURE else 1.0 / float(moves.size)
            children = append(children, Node(move, prior))
        node.children = children
        self.room -= moves.size

    def _back_up(self, simulation: Simulation) -> None:
        """Rewards stay in FIRST's view all the way up, so it does not matter who moves twice."""
        if self._recorder is not None:
            self._recorder.write(simulation)
        self.simulations += 1
        self._rewards.see(simulation.reward)
        for node in simulation.path:
            node.add(simulation.reward)
            node.pending = max(node.pending - 1, 0)
            if node.last_search != self._number:
                node.last_search = self._number
                self.nodes += 1
        if self._solves:
            ply = len(simulation.path) - 1
            while ply > 0 and simulation.path[ply].is_proven():
                ply -= 1
                self._try_to_prove(simulation.path[ply])

    def _try_to_prove(self, node: Node) -> None:
        """One winning move proves a node, and so do proofs of all its moves."""
        if node is self.root and node.children[-1].visits == 0:
            return  # a move that is still untried may win sooner
        proven = [child for child in node.children if child.is_proven()]
        is_complete = len(proven) == len(node.children)
        if node.mover == NATURE:
            if is_complete and all(child.proof == proven[0].proof for child in proven):
                node.prove(proven[0].proof, 1 + max([child.proof_plies for child in proven]))
            return
        best = best_proven(proven, node.sign())
        if is_complete or (not self._rewards.are_margins and node.sign() * best.proof > 0.0):
            node.prove(best.proof, 1 + best.proof_plies)

    def _is_lost(self, child: Node, sign: float) -> bool:
        return child.is_proven() and not self._rewards.are_margins and sign * child.proof < 0.0


def best_proven(children: list[Node], sign: float) -> Node:
    """The best reward; among equals, the fastest win or the slowest loss."""
    best = children[0]
    for child in children:
        is_faster = child.proof_plies < best.proof_plies
        is_slower = child.proof_plies > best.proof_plies
        is_better_timed = is_faster if sign * child.proof > 0.0 else is_slower
        if sign * child.proof > sign * best.proof or (child.proof == best.proof and is_better_timed):
            best = child
    return best
