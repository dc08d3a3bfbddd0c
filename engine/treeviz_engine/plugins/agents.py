"""A user's agent: a function from a state to a move, or a class whose objects are such functions."""

import inspect
import random
from typing import Any

from treeviz_engine.failure import GameCodeError
from treeviz_engine.game import Game
from treeviz_engine.hosted.game import name_of, snapshot
from treeviz_engine.plugins.functions import prepare, spec_of
from treeviz_engine.plugins.loading import load
from treeviz_engine.simple_agents import SimpleAgent, seed_for_move
from treeviz_engine.spec import Spec
from treeviz_traces.errors import TreevizError, shorten


class PythonAgent(SimpleAgent):
    def __init__(self, target: Any, spec: Spec) -> None:
        self._target, self._spec = target, spec
        self._function = prepare(target, spec, "an agent", "state")
        self._has_played = False
        self._seed: int | None = None
        self.spec = spec.typed

    def new_game(self, seed: int | None = None) -> None:
        if self._has_played and inspect.isclass(self._target):
            self._function = prepare(self._target, self._spec, "an agent", "state")
        self._has_played, self._seed = False, seed

    def pick(self, game: Game) -> int:
        """In a seeded game the `random` module is seeded for the call, and then put back as it was."""
        self._has_played = True
        before = random.getstate()
        if self._seed is not None:
            random.seed(seed_for_move(game, self._seed))
        try:
            answer = self._function(snapshot(game))
        except Exception as error:
            raise GameCodeError(error, game) from error
        finally:
            if self._seed is not None:
                random.setstate(before)
        try:
            return game.parse_move(name_of(answer))
        except TreevizError:
            legal = shorten(", ".join(game.legal_names()), 200)
            problem = TreevizError(f"{self.spec} played {shorten(repr(answer))}, but the legal moves are {legal}")
            raise GameCodeError(problem, game) from None


def from_file(spec: Spec, game: Game) -> PythonAgent:
    return PythonAgent(load(spec), spec)


def from_object(target: Any, game: Game) -> PythonAgent:
    return PythonAgent(target, spec_of(target))
