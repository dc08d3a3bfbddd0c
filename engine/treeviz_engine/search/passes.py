"""The passes of one decision: iterative deepening, aspiration windows and MTD(f)."""

from collections.abc import Iterator
from itertools import count
from math import inf, isinf, nextafter
from typing import NamedTuple

from treeviz_engine.evaluation import SLOWEST_WIN, WIN
from treeviz_engine.game import Game
from treeviz_engine.limits import Limits, OutOfBudget
from treeviz_engine.search.alphabeta import AlphaBeta
from treeviz_engine.search.settings import TO_THE_END, Settings
from treeviz_engine.search.window import favourable_bound
from treeviz_traces.vocabulary import ASPIRATION, CHANCE, EXACT, LOWER, RE_SEARCH, SCOUT, UPPER


class Answer(NamedTuple):
    """What a depth that was searched to its end found."""

    value: float
    move: int
    depth: int
    is_solved: bool


def run_passes(searcher: AlphaBeta, game: Game, settings: Settings, limits: Limits) -> Answer:
    """An unfinished pass is never trusted, so the limits hold only once the first depth has given a move."""
    limits.is_enforced = False
    depths = _depths(settings)
    answer = _search_depth(searcher, game, settings, next(depths), None)
    limits.is_enforced = True
    for depth in depths:
        limits.check()
        if answer.is_solved or limits.is_spent:
            break
        try:
            answer = _search_depth(searcher, game, settings, depth, answer.value)
        except OutOfBudget:
            searcher.log.abort_pass()
            break
    return answer


def _depths(settings: Settings) -> Iterator[int]:
    if not settings.deepens:
        return iter([settings.depth])
    return count(1) if settings.depth == TO_THE_END else iter(range(1, settings.depth + 1))


def _search_depth(searcher: AlphaBeta, game: Game, settings: Settings, depth: int, guess: float | None) -> Answer:
    scorer = searcher.scorer
    estimates = scorer.estimates
    if settings.mtdf and scorer.side() != CHANCE and not game.is_over():
        value = _mtdf(searcher, depth, guess or 0.0)
    elif settings.aspiration and guess is not None:
        value = _aspire(searcher, depth, guess - settings.aspiration, guess + settings.aspiration)
    else:
        value = searcher.search_root(depth)
    # Within the depth, a win is the quickest that there is.
    is_won = scorer.counts_plies and abs(value) >= max(SLOWEST_WIN, WIN - depth)
    return Answer(value, searcher.best_move, depth, is_won or scorer.estimates == estimates)


def _aspire(searcher: AlphaBeta, depth: int, alpha: float, beta: float) -> float:
    """Bet that the value stays near the last depth's, and search again if it does not."""
    if not alpha < beta:
        return searcher.search_root(depth)
    value = searcher.search_root(depth, alpha, beta, ASPIRATION)
    return value if alpha < value < beta else searcher.search_root(depth, -inf, inf, RE_SEARCH)


def _mtdf(searcher: AlphaBeta, depth: int, value: float) -> float:
    """Close in on the value with null windows (Plaat, Schaeffer, Pijls and de Bruin's MTD(f)).

    Only a pass that fails in the mover's favour shows which move earns the value, so the last pass is one.
    """
    favourable = favourable_bound(searcher.scorer.side())
    lower, upper, marks = -inf, inf, SCOUT
    value = 0.0 if isinf(value) else value
    while True:
        if favourable == UPPER if lower == upper else value == lower:
            alpha, beta = value, max(value + 1, nextafter(value, inf))
        else:
            alpha, beta = min(value - 1, nextafter(value, -inf)), value
        value = searcher.search_root(depth, alpha, beta, marks)
        bound = searcher.rules.bound(value, alpha, beta)
        lower, upper = (value, upper) if bound == LOWER else (lower, value)
        if bound == EXACT or (lower >= upper and bound == favourable):
            return value
        marks = SCOUT | RE_SEARCH
