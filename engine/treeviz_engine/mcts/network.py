"""PUCT's leaves, valued in batches by a user's network."""

from collections.abc import Callable, Mapping, Sequence
from math import isfinite
from typing import Any, NamedTuple, TypeAlias

from librt.random import Random

from treeviz_engine.game import Game
from treeviz_engine.hosted.game import snapshot, spelling
from treeviz_engine.line import Line
from treeviz_engine.mcts.judges import Judge, Rewards
from treeviz_engine.mcts.tree import Simulation
from treeviz_traces.errors import TreevizError, shorten
from treeviz_traces.vocabulary import EVALUATION

# For each state: the priors of its moves, and its value from -1 to 1 for the side to move.
Network: TypeAlias = Callable[[list[Any]], Sequence[tuple[Mapping[Any, float] | Sequence[float], float]]]

_ROUNDING = 1e-4


class _Question(NamedTuple):
    """`state` may be an image of the leaf. `names` are its legal moves, and `moves` the same moves at the leaf."""

    simulation: Simulation
    state: object
    names: list[str]
    moves: list[int]
    legal: list[int]  # in the leaf's own order


class NetworkJudge(Judge):
    def __init__(self, game: Game, line: Line, rewards: Rewards, network: Network, symmetries: Random | None) -> None:
        super().__init__(game, line, rewards)
        self._network = network
        self._random = symmetries
        self._waiting: list[_Question] = []

    def value(self, simulation: Simulation) -> None:
        game = self.game
        symmetry = self._random.randrange(game.symmetries) if self._random else 0
        image = game.symmetric(symmetry) if symmetry else game
        legal = game.legal_moves()
        originals = {game.symmetric_move(move, symmetry): move for move in legal}
        shown = image.legal_moves() if symmetry else legal
        names = [image.move_name(move) for move in shown]
        self._waiting.append(_Question(simulation, snapshot(image), names, [originals[move] for move in shown], legal))

    def give_priors(self, root: Simulation) -> None:
        self.value(root)
        self.finish_batch(True)

    def finish_batch(self, may_expand: bool) -> int:
        questions, self._waiting = self._waiting, []
        for question, (priors, value) in zip(questions, self._ask(questions), strict=True):
            simulation, leaf = question.simulation, question.simulation.leaf()
            simulation.reward, simulation.reason = leaf.sign() * value, EVALUATION
            if may_expand:
                by_move = dict(zip(question.moves, priors, strict=True))
                leaf.expand(question.legal, [by_move[move] for move in question.legal])
        return sum(len(question.legal) for question in questions) if may_expand else 0

    def _ask(self, questions: list[_Question]) -> list[tuple[list[float], float]]:
        if not questions:
            return []
        try:
            answers = list(self._network([question.state for question in questions]))
            if len(answers) != len(questions):
                raise TreevizError(
                    f"the network gave {len(answers)} answers for a list of {len(questions)}. "
                    "It must give one (priors, value) for each state."
                )
            return [_read_answer(answer, asked.names) for answer, asked in zip(answers, questions, strict=True)]
        except Exception:
            if len(questions) > 1:  # ask one by one, to name the position at fault
                for question in questions:
                    self._ask([question])
            questions[0].simulation.play_on(self.line)
            raise


def _read_answer(answer: Any, names: list[str]) -> tuple[list[float], float]:
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise TreevizError(f"the network gave {shorten(repr(answer))}, where (priors, value) was expected.")
    given, value = answer[0], float(answer[1])
    if not abs(value) <= 1 + _ROUNDING:
        raise TreevizError(f"the network gave the value {value}, which is not from -1 to 1.")
    if isinstance(given, Mapping):
        by_name = {spelling(move): prior for move, prior in given.items()}
        priors = [float(by_name.get(spelling(name), 0)) for name in names]
    else:
        priors = [float(prior) for prior in given]
    if len(priors) != len(names):
        raise TreevizError(
            f"the network gave {len(priors)} priors for {len(names)} legal moves. "
            "Give one for each, or a dict from move to prior."
        )
    total = sum(priors)
    if min(priors) < 0 or not isfinite(total):
        raise TreevizError(f"the network's priors must be probabilities, not logits: {shorten(repr(priors))}.")
    if total == 0 and isinstance(given, Mapping) and not by_name.keys() & set(map(spelling, names)):
        raise TreevizError(f"the network's priors name no legal move. These are: {shorten(', '.join(names))}.")
    return [prior / total if total else 1 / len(priors) for prior in priors], value
