"""A position as users' own functions get it."""

from typing import Any

from treeviz_engine.registry import make_game
from treeviz_traces.moves import Moves


def state(game: object, *, moves: Moves | None = None, position: str | None = None) -> Any:
    """What an evaluation, an agent or a network would be given here: for trying one out, or for training it."""
    return make_game(game, moves, position).state()
