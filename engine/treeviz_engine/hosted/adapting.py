"""Tells what kind of game an object is, and wraps it."""

from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from typing import Any

from librt.random import Random

from treeviz_engine.game import SECOND, Game
from treeviz_engine.hosted.libraries import AimaGame, EasyAIGame, ScoredGame
from treeviz_engine.hosted.python_game import PythonGame
from treeviz_traces.errors import TreevizError

_SAMPLE_GAMES = 16
_LONGEST_SAMPLE = 400


def adapt(start: Any, margin: bool | None = None, make_another: Callable[[], Any] | None = None) -> Game:
    """The game from this position on. `margin` overrides what the game says or shows.

    `start` is left as it is, unless it came from `make_another`. Python runs a new object faster than a copy.
    """
    library = type(start).__module__.partition(".")[0]
    if library == "chess" or hasattr(start, "piece_map"):
        from treeviz_engine.hosted.chess_game import Chess

        return Chess(start.copy())
    if library in ("pyspiel", "open_spiel"):
        from treeviz_engine.hosted.openspiel_game import OpenSpielGame

        return OpenSpielGame(start.clone() if hasattr(start, "clone") else start.new_initial_state())
    game: Game
    if hasattr(start, "possible_moves"):
        _require(start, "an easyAI game", "make_move", "is_over", "switch_player", "current_player")
        game = EasyAIGame(start if make_another else deepcopy(start))
    elif hasattr(start, "actions") and hasattr(start, "result"):
        game = _aima_game(start)
    else:
        is_mutable = hasattr(start, "make") or hasattr(start, "undo")
        changes = ("make", "undo") if is_mutable and not hasattr(start, "after") else ("after",)
        _require(start, "a game", "to_move", "moves", "outcome", *changes)
        for name in ("to_move", "moves", "outcome"):
            if not callable(getattr(start, name)):
                raise TreevizError(f"{type(start).__name__}.{name} must be a method.")
        game = PythonGame(deepcopy(start) if is_mutable and not make_another else start)
    if margin is not None:
        game.has_margin = margin
    elif isinstance(game, ScoredGame):
        game.winning_score = _winning_score(adapt(make_another() if make_another else start, True, make_another))
        game.has_margin = game.winning_score == 0
    return game


def _require(start: object, kind: str, *names: str) -> None:
    if missing := [name for name in names if not hasattr(start, name)]:
        raise TreevizError(f"{type(start).__name__} is not {kind}: it lacks {', '.join(missing)}. See docs/plugins.md.")


def _aima_game(rules: Any) -> AimaGame:
    ending = "is_terminal" if hasattr(rules, "is_terminal") else "terminal_test"
    _require(rules, "an aima-style game", "initial", "utility", ending)
    if hasattr(rules, "chances"):
        raise TreevizError("aima's stochastic games are not supported. Write one with probability(): docs/plugins.md.")
    game, scout = AimaGame(rules), AimaGame(rules)
    with suppress(Exception):  # a search will meet the same fault, and say where
        while len(scout.played) < _LONGEST_SAMPLE and scout.mover() != SECOND and not scout.is_over():
            scout.advance(scout.legal_moves()[0])
        if scout.mover() == SECOND:
            game.name_players(game.player(), scout.player())
    return game


def _winning_score(game: Game) -> float:
    """The one size of score in which random games end, such as 1 or 100; or 0 if scores are margins."""
    random, scores = Random(0), set[float]()
    with suppress(Exception):  # as above
        for _ in range(_SAMPLE_GAMES):
            while len(game.played) < _LONGEST_SAMPLE and not game.is_over():
                game.advance(game.random_move(random))
            if game.is_over() and game.outcome():
                scores.add(game.outcome())
            if len({abs(score) for score in scores}) > 1:
                return 0.0
            while game.played:
                game.pop()
    size = max(map(abs, scores), default=0.0)
    return size if size == 1 or scores == {size, -size} else 0.0
