"""A user's evaluation, `evaluate(state, player)`, and PUCT network, `network(states)`."""

import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from treeviz_engine.evaluation import Evaluation
from treeviz_engine.game import Game
from treeviz_engine.plugins.loading import load, read_keywords, users_code
from treeviz_engine.spec import Spec
from treeviz_traces.errors import TreevizError, shorten


class PythonEvaluation(Evaluation):
    """The function gives a number, or a dict of named terms that add up to one."""

    def __init__(self, name: str, function: Callable[[Any, Any], Any]) -> None:
        super().__init__(name)
        self._function = function

    def evaluate(self, game: Game, player: int) -> float:
        value = self._function(game.state(), game.player_ids[player])
        try:
            return float(sum(value.values()) if isinstance(value, dict) else value)
        except (TypeError, ValueError):
            raise TreevizError(f"the evaluation {self.name} gave {shorten(repr(value))}, not a number.") from None

    def terms(self, game: Game, player: int) -> dict[str, float]:
        value = self._function(game.state(), game.player_ids[player])
        return {str(name): float(term) for name, term in value.items()} if isinstance(value, Mapping) else {}


def evaluation_from_file(spec: Spec, game: Game) -> Evaluation:
    return PythonEvaluation(spec.typed, prepare(load(spec), spec, "an evaluation", "state", "player"))


def evaluation_from_object(target: Any, game: Game) -> Evaluation:
    spec = spec_of(target)
    return PythonEvaluation(spec.typed, prepare(target, spec, "an evaluation", "state", "player"))


def read_network(agent: Spec) -> Callable[..., Any] | None:
    """An agent's `network` option."""
    given = agent.given("network")
    if not isinstance(given, str):
        return None if given is None else prepare(given, spec_of(given), "a network", "states")
    spec = Spec(given, agent.trust)
    if spec.file is None:
        raise TreevizError(f"network must be FILE.py:NAME, not {shorten(given)!r}.")
    network = prepare(load(spec), spec, "a network", "states")
    spec.finish()
    return network


def spec_of(target: object) -> Spec:
    """A spec with no options, that names an object."""
    spec = Spec("")
    spec.typed = spec.name = getattr(target, "__name__", type(target).__name__)
    return spec


def prepare(target: Any, spec: Spec, kind: str, *arguments: str) -> Callable[..., Any]:
    """The function to call with `arguments`. The spec's options go to a class, or else to the function itself."""
    function = target
    if inspect.isclass(target):
        keywords = read_keywords(spec, target)
        with users_code(f"make {spec.typed}"):
            function = target(**keywords)
    elif callable(target) and (keywords := read_keywords(spec, target, len(arguments))):
        function = partial(target, **keywords)
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError as error:
        raise TreevizError(f"{kind} is called as {spec.name}({', '.join(arguments)}), but: {error}.") from None
    except ValueError:  # written in C, with no signature to check
        pass
    return function  # type: ignore[no-any-return]
