"""Games, agents and evaluations by name. A new one is a file, and a line in one of these tables."""

from importlib import import_module
from typing import Any, NamedTuple

from treeviz_engine.agent import Agent
from treeviz_engine.evaluation import Evaluation, WeightedSum
from treeviz_engine.game import Game
from treeviz_engine.spec import Spec, Trust
from treeviz_traces.errors import TreevizError, shorten, unknown
from treeviz_traces.moves import Moves, parse_moves

_HEAVIEST_WEIGHT = 1_000_000  # keeps every weighted sum below a win


class Entry(NamedTuple):
    """`builder` is `module:function` within this package, and is imported when it is first used."""

    builder: str
    needs: Trust = Trust.TRACE


# builder(spec) -> Game
GAMES = {
    "tictactoe": Entry("games.tictactoe:build"),
    "connect4": Entry("games.connect4:build"),
}

# builder(spec, game) -> Agent
AGENTS = {
    "minimax": Entry("search.alphabeta_agent:AlphaBetaAgent"),
    "alphabeta": Entry("search.alphabeta_agent:AlphaBetaAgent"),
}

# What builds FILE.py:NAME as a "game" (spec), an "agent" (spec, game) or an "evaluation" (spec, game).
PLUG_INS: dict[str, Entry] = {}


def make_game(
    typed: str,
    moves: Moves | None = None,
    position: str | None = None,
    trust: Trust = Trust.USER,
) -> Game:
    """The game in `position`, or at its start, after `moves`."""
    game: Game = _build("game", GAMES, Spec(typed, trust))
    game.spec = typed
    if position:
        game.start_from(position)
    for move in parse_moves(moves):
        game.push(move)
    return game


def recorded_game(info: dict[str, Any]) -> Game | None:
    """The built-in game at the root of a recorded search, or None. It reads no file and loads no library."""
    try:
        moves = [*info.get("moves", ()), *info.get("path", ())]
        return make_game(str(info["game"]), moves, str(info.get("position") or ""), Trust.TRACE)
    except (TreevizError, KeyError, TypeError):
        return None


def make_agent(typed: str, game: Game, trust: Trust = Trust.USER) -> Agent:
    """An agent for any position of this game, and of others made from the same spec."""
    agent: Agent = _build("agent", AGENTS, Spec(typed, trust), game)
    agent.spec = typed
    return agent


def make_evaluation(typed: str | None, game: Game, trust: Trust = Trust.USER) -> Evaluation:
    """`defensive`, `defensive:centre=5`, `defensive(centre=5)` or `FILE.py:NAME`; None is the game's default."""
    return _evaluation(Spec(typed or next(iter(game.evaluations)), trust), game, None)


def read_evaluation(agent: Spec, game: Game) -> Evaluation:
    """An agent's `eval` option. Weights may follow it as options of their own."""
    return _evaluation(Spec(agent.text("eval", next(iter(game.evaluations))), agent.trust), game, agent)


def _evaluation(spec: Spec, game: Game, agent: Spec | None) -> Evaluation:
    if spec.file:
        evaluation: Evaluation = _build("evaluation", {}, spec, game)
        return evaluation
    presets = {**game.evaluations, "zero": {}}
    if spec.name not in presets:
        raise unknown("evaluation", spec.name, [*presets, "FILE.py:NAME"], f"for {shorten(game.spec)}")
    weights = dict(presets[spec.name])
    for source in filter(None, (spec, agent)):
        for feature in game.features:
            weights[feature] = source.number(feature, weights.get(feature, 0.0), -_HEAVIEST_WEIGHT, _HEAVIEST_WEIGHT)
    spec.finish()
    return WeightedSum(spec.typed, game, weights)


def _build(kind: str, table: dict[str, Entry], spec: Spec, *arguments: object) -> Any:
    if spec.file and spec.trust < Trust.USER:
        raise TreevizError("Python files can be named on the command line only.")
    entry = PLUG_INS.get(kind) if spec.file else table.get(spec.name)
    if entry is None:
        raise unknown(kind, spec.name, [name for name, other in table.items() if other.needs <= spec.trust])
    if entry.needs > spec.trust:
        raise TreevizError(f"{spec.name} can be named on the command line only.")
    module, _, function = entry.builder.partition(":")
    built = getattr(import_module(f"treeviz_engine.{module}"), function)(spec, *arguments)
    spec.finish()
    return built
