"""What each side makes of the root's moves. Ranks can be compared when values are on different scales."""

from typing import NamedTuple

import numpy as np

from treeviz.analysis.alignment import Alignment
from treeviz.analysis.compared import ComparedSearch
from treeviz.analysis.outline import ASIDE
from treeviz.analysis.siblings import ABSENT
from treeviz_traces.event import plain_number
from treeviz_traces.store import Array
from treeviz_traces.vocabulary import MIN, NEGATED, PRUNED

_MOST_MOVES_PAIRED = 500


class Verdict(NamedTuple):
    """A value in the search's own root view. `low` and `high` bound its merit for the mover; MCTS goes by visits.

    A move has no `rank` if bounds leave its place open.
    """

    value: float | None
    bound: str | None
    low: float
    high: float
    visits: int | None = None
    rank: int | None = None
    row: int = ABSENT


def verdicts(side: ComparedSearch, rows: Array) -> list[Verdict]:
    """What one side found at these nodes, not yet ranked."""
    if side.search.is_mcts:
        found = side.scope.take(["count", "total", "marks"], side.end[rows])
        means = np.where(found["marks"] & NEGATED, -1, 1) * found["total"] / np.maximum(found["count"], 1)
        triples = zip(means.tolist(), found["count"].tolist(), rows.tolist(), strict=True)
        return [Verdict(plain_number(mean), None, count, count, count, row=row) for mean, count, row in triples]
    columns = (side.value[side.end[rows]], *side.intervals(rows), rows)
    results = []
    for value, low, high, row in zip(*(column.tolist() for column in columns), strict=True):
        is_known = value in (low, high)
        bound = None if low == high or not is_known else "lower" if (value == low) == (side.sign > 0) else "upper"
        results.append(Verdict(plain_number(value * side.sign) if is_known else None, bound, low, high, row=row))
    return results


def rank_moves(alignment: Alignment, side: ComparedSearch) -> dict[str, Verdict]:
    """The moves of the side's deciding pass, in the merged order."""
    if side.last_root is None:
        return {}
    children = alignment.children(int(alignment.steps_of(side, [side.last_root])[0]))
    rows = alignment.rows(children)[side is alignment.b]
    searched = np.flatnonzero((rows != ABSENT) & (side.event[rows] != PRUNED) & (side.move[rows] != ASIDE))
    names = alignment.names(children)
    found = dict(zip((names[place] for place in searched.tolist()), verdicts(side, rows[searched]), strict=True))
    top_side = side.scope.take(["side"], np.array([side.last_root]))["side"][0]
    if not side.search.is_mcts and (top_side == MIN) == (side.sign > 0):
        found = {name: verdict._replace(low=-verdict.high, high=-verdict.low) for name, verdict in found.items()}
    lows, highs = np.array([(verdict.low, verdict.high) for verdict in found.values()]).reshape(-1, 2).T
    surely_better = len(lows) - np.searchsorted(np.sort(lows), highs, side="right")
    maybe_better = len(lows) - np.searchsorted(np.sort(highs), lows, side="right")
    ranks = np.where((lows == highs) & (surely_better == maybe_better), surely_better + 1, 0).tolist()
    return {
        name: verdict._replace(rank=rank or None) for (name, verdict), rank in zip(found.items(), ranks, strict=True)
    }


def agreeing_pairs(first: dict[str, Verdict], second: dict[str, Verdict]) -> tuple[int, int]:
    """Of the pairs of moves whose order both sides have proved: how many agree, and how many there are."""
    names = [name for name in first if name in second][:_MOST_MOVES_PAIRED]
    above_a, above_b = (_proved_above([ranking[name] for name in names]) for ranking in (first, second))
    agree, disagree = int((above_a & above_b).sum()), int((above_a & above_b.T).sum())
    return agree, agree + disagree


def common_factor(first: Array, second: Array) -> float | None:
    """The number by which `first` is multiplied to give `second`, if several different values show one."""
    usable = np.isfinite(first) & np.isfinite(second)
    first, second = first[usable], second[usable]
    if len(set(first.tolist())) < 2 or not first.all():
        return None
    factor = float(second[0] / first[0])
    return factor if np.allclose(second, first * factor, atol=0) else None


def _proved_above(ranking: list[Verdict]) -> Array:
    low, high = np.array([verdict.low for verdict in ranking]), np.array([verdict.high for verdict in ranking])
    # A move that was only shown to be no better than another ranks below it, as it does in the search.
    above: Array = (low[:, None] > high) | ((low[:, None] == high) & (low < high) & np.isfinite(high))
    return above
