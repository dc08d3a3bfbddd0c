"""How a position that is not over gets a value, and how that scale relates to a win."""

# Compiled by mypyc.

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from treeviz_engine.game import Game

WIN: Final = 1_000_000_000.0  # less the plies that it takes, so that a faster win is better
SLOWEST_WIN: Final = 999_000_000.0
HIGHEST_EVALUATION: Final = 998_000_000.0


@mypyc_attr(allow_interpreted_subclasses=True)
class Evaluation:
    def __init__(self, name: str) -> None:
        self.name = name

    def evaluate(self, game: Game, player: i64) -> float:
        """The value for `player`, who need not be the one to move. A search always asks for its root's player."""
        raise NotImplementedError

    def terms(self, game: Game, player: i64) -> dict[str, float]:
        """The named parts that add up to the value, if it has any."""
        return {}


@final
class WeightedSum(Evaluation):
    """A game's features, each times a weight."""

    def __init__(self, name: str, game: Game, weights: dict[str, float]) -> None:
        super().__init__(name)
        self.weights = weights
        self.in_order: Final = _in_order(game, weights)

    def evaluate(self, game: Game, player: i64) -> float:
        return game.weigh(self.in_order, player)

    def terms(self, game: Game, player: i64) -> dict[str, float]:
        return {
            feature: game.weigh(_in_order(game, {feature: weight}), player)
            for feature, weight in self.weights.items()
            if weight
        }


def _in_order(game: Game, weights: dict[str, float]) -> vec[float]:
    return vec[float]([weights.get(feature, 0.0) for feature in game.features])
