"""A user's game: a position, or a class or function that makes the first one."""

import inspect
from functools import partial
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
        make = partial(_make, target, spec) if inspect.isclass(target) or inspect.isroutine(target) else None
        start = make() if make else target
        # A function, unlike a class, may give the same object each time.
        game = adapt(start, margin, make if inspect.isclass(target) else None)
    game.spec = spec.typed
    return game


def _make(target: Any, spec: Spec) -> Any:
    keywords, parameters = read_keywords(spec, target), parameters_of(target)
    if "margin" not in parameters:
        keywords.pop("margin", None)
    if hasattr(target, "possible_moves") and "players" in parameters:
        # easyAI's games want their players, and some keep scores or pieces on them.
        keywords["players"] = [SimpleNamespace(name=f"Player {number}") for number in (1, 2)]
    return target(**keywords)
