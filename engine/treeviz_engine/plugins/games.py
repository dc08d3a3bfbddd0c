"""A user's game: a position, or a class or function that makes the first one."""

import inspect
from types import SimpleNamespace
from typing import Any

from treeviz_engine.game import Game
from treeviz_engine.hosted.adapting import adapt
from treeviz_engine.plugins.functions import spec_of
from treeviz_engine.plugins.loading import load, parameters_of, read_keywords, users_code
from treeviz_engine.spec import Spec


def from_file(spec: Spec) -> Game:
    return _game(load(spec), spec)


def from_object(target: Any) -> Game:
    return _game(target, spec_of(target))


def _game(target: Any, spec: Spec) -> Game:
    margin = None if spec.text("margin", None) is None else spec.flag("margin", False)
    with users_code(f"start the game {spec.typed}"):
        if inspect.isclass(target) or inspect.isroutine(target):
            keywords = read_keywords(spec, target)
            if "margin" not in parameters_of(target):
                keywords.pop("margin", None)
            if hasattr(target, "possible_moves") and "players" in parameters_of(target):
                # easyAI's games want their players, and some keep scores or pieces on them.
                keywords["players"] = [SimpleNamespace(name=f"Player {number}") for number in (1, 2)]
            target = target(**keywords)
        game = target if isinstance(target, Game) else adapt(target, margin)
    game.spec = spec.typed
    return game
