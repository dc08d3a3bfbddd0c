"""The values of leaves, all in the view of the player at the root."""

# Compiled by mypyc.

from math import copysign, isnan, log, nan
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from treeviz_engine.evaluation import HIGHEST_EVALUATION, SLOWEST_WIN, WIN, Evaluation, WeightedSum
from treeviz_engine.game import FIRST, NATURE, Game
from treeviz_engine.search.settings import Settings
from treeviz_traces.errors import TreevizError
from treeviz_traces.vocabulary import CHANCE, MAX, MIN

_MOST_SQUEEZED: Final = 900.0  # above the logarithm of any finite float


@final
class Scorer:
    def __init__(self, game: Game, evaluation: Evaluation, settings: Settings) -> None:
        self._game: Final = game
        self._evaluation: Final = evaluation
        self._player: Final[i64] = game.viewpoint()
        self._opponent_side: Final[i64] = CHANCE if settings.random_opponent else MIN
        self.can_look_ahead: Final[bool] = game.can_weigh_after and isinstance(evaluation, WeightedSum)
        self._weights: Final = evaluation.in_order if isinstance(evaluation, WeightedSum) else vec[float]()
        # An average of wins has no distance.
        has_averages = game.has_chance or settings.random_opponent
        self.counts_plies: Final[bool] = settings.win_distance and not game.has_margin and not has_averages
        self.estimates: i64 = 0  # how many values were guesses: with none, a search has solved its position
        self.has_squeezed = False

    def side(self) -> i64:
        return self.side_of(self._game.mover())

    def side_of(self, mover: i64) -> i64:
        if mover == self._player:
            return MAX
        return i64(CHANCE) if mover == NATURE else self._opponent_side

    def outcome(self, ply: i64) -> float:
        """Of a finished game."""
        outcome = self._game.outcome() if self._player == FIRST else 0.0 - self._game.outcome()
        if isnan(outcome):
            raise TreevizError("the game's result is NaN.")
        if self._game.has_margin or outcome == 0.0:
            return outcome
        return self.win_at(ply) if outcome > 0.0 else -self.win_at(ply)

    def win_at(self, ply: i64) -> float:
        return WIN - float(ply) if self.counts_plies else WIN

    def estimate(self) -> float:
        """Of a game that goes on."""
        self.estimates += 1
        value = self._evaluation.evaluate(self._game, self._player)
        return value if abs(value) <= HIGHEST_EVALUATION else self._below_a_win(value)

    def estimate_after(self, move: i64) -> float:
        """The same without playing the move, for a game that `can_look_ahead`. NaN if it must be played after all."""
        value = self._game.weigh_after(move, self._weights, self._player)
        if not abs(value) <= HIGHEST_EVALUATION:
            return nan
        self.estimates += 1
        return value

    def moved(self, value: float, plies: i64) -> float:
        """The same value, seen from `plies` further up the tree: a win is then that much further away."""
        if not self.counts_plies or abs(value) < SLOWEST_WIN:
            return value
        return value - float(plies) if value > 0.0 else value + float(plies)

    def _below_a_win(self, value: float) -> float:
        """Huge evaluations keep their order, on a logarithmic scale in the gap under the slowest win."""
        if isnan(value):
            raise TreevizError(f"the evaluation {self._evaluation.name} returned NaN.")
        if self._game.has_margin and not self._game.has_chance:
            return value
        self.has_squeezed = True
        return copysign(HIGHEST_EVALUATION + 1000 * min(log(abs(value) / HIGHEST_EVALUATION), _MOST_SQUEEZED), value)
