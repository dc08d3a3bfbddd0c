"""Why one side searched a subtree that the other did not. Each subtree gets one cause, so the causes add up."""

from enum import IntEnum

import numpy as np

from treeviz.analysis.aligner import MARKS_BITS, REASON_SHIFT, REORDERED, REPEATED, TOO_EARLY
from treeviz.analysis.alignment import Alignment, Gaps
from treeviz.analysis.compared import ComparedSearch
from treeviz.analysis.outline import ASIDE
from treeviz.analysis.passes import pass_depths
from treeviz.analysis.siblings import ABSENT
from treeviz_traces import vocabulary as codes
from treeviz_traces.rows import BATCH_ROWS
from treeviz_traces.search import Search
from treeviz_traces.store import Array


class Cause(IntEnum):
    CUTOFFS = 0
    MOVE_ORDER = 1
    WINDOW = 2
    VALUES = 3
    DEPTH = 4
    DEEPENING = 5
    TABLE_HITS = 6
    RE_SEARCHES = 7
    QUIESCENCE = 8
    REDUCTIONS = 9
    NULL_MOVES = 10
    FORWARD_PRUNING = 11
    EARLY_RETURNS = 12
    MOVE_LISTS = 13
    SAMPLING = 14
    UNFINISHED = 15
    NOT_RECORDED = 16
    POSITION = 17

    @property
    def title(self) -> str:
        return self.name.lower().replace("re_", "re-").replace("_", " ")

    def explain(self, searcher: str, skipper: str) -> str:
        return _EXPLANATIONS[self].format(searcher=searcher, skipper=skipper)


_EXPLANATIONS = {
    Cause.CUTOFFS: "{skipper} cuts off where {searcher} goes on",
    Cause.MOVE_ORDER: "{skipper} tries a better move sooner, so it cuts off sooner",
    Cause.WINDOW: "{skipper} has a narrower window, so it cuts off sooner",
    Cause.VALUES: "the same moves get other values, which let {skipper} cut off",
    Cause.DEPTH: "{searcher} looks deeper than {skipper}",
    Cause.DEEPENING: "{searcher} makes shallower passes that {skipper} does not",
    Cause.TABLE_HITS: "{skipper} finds the position in its table, and {searcher} does not",
    Cause.RE_SEARCHES: "{searcher} searches the same move more often than {skipper}",
    Cause.QUIESCENCE: "{searcher} goes on in quiescence where {skipper} stops",
    Cause.REDUCTIONS: "{skipper} searches the line at a reduced depth",
    Cause.NULL_MOVES: "the two use null moves or probes differently",
    Cause.FORWARD_PRUNING: "{skipper} judges the move not worth searching",
    Cause.EARLY_RETURNS: "{skipper} returns before its depth limit, without trying the moves",
    Cause.MOVE_LISTS: "{skipper} neither searches the move nor records a cutoff",
    Cause.SAMPLING: "{skipper} sends no simulation down this move",
    Cause.UNFINISHED: "{skipper} is stopped before it gets there",
    Cause.NOT_RECORDED: "a recording budget left these nodes out",
    Cause.POSITION: "the two start from different positions",
}
_BY_REASON = {
    codes.TABLE_HIT: Cause.TABLE_HITS,
    codes.NULL_MOVE: Cause.NULL_MOVES,
    codes.FUTILITY: Cause.FORWARD_PRUNING,
    codes.ABORTED: Cause.UNFINISHED,
    codes.RAISED: Cause.UNFINISHED,
    codes.GAME_OVER: Cause.EARLY_RETURNS,
    codes.PROVEN: Cause.EARLY_RETURNS,
}
_NARROWING = codes.SCOUT | codes.ASPIRATION
_UNDECIDED = -1


def gap_causes(alignment: Alignment) -> Array:
    """A `Cause` for each of the alignment's gaps."""
    gaps = alignment.gaps
    causes = np.zeros(len(gaps.step), np.int8)
    for searcher, skipper in (alignment.sides, alignment.sides[::-1]):
        own = gaps.in_b == (searcher is alignment.b)
        passes, inner = own & (gaps.other == ABSENT), own & (gaps.other != ABSENT)
        causes[passes] = _pass_causes(searcher, skipper, gaps.row[passes])
        if inner.any():
            causes[inner] = _inner_causes(alignment, searcher, skipper, Gaps(*(column[inner] for column in gaps)))
    return causes


def _pass_causes(searcher: ComparedSearch, skipper: ComparedSearch, rows: Array) -> list[Cause]:
    depths, others = pass_depths(searcher), pass_depths(skipper)
    deepest = max((depth for depth in others if depth is not None), default=None)
    numbers: dict[int | None, int] = {depth: number for number, depth in enumerate(depths)}

    def cause(number: int) -> Cause:
        depth = depths[number]
        if not others:
            return Cause.MOVE_LISTS if skipper.search.complete else Cause.UNFINISHED
        if depth is None or deepest is None:
            return Cause.DEPTH if len(others) > 1 else Cause.DEEPENING
        if depth in others or numbers[depth] != number:
            return Cause.RE_SEARCHES
        if depth > deepest:
            return Cause.DEPTH if skipper.search.complete else Cause.UNFINISHED
        return Cause.DEEPENING

    return [cause(number) for number in np.searchsorted(searcher.roots, rows).tolist()]


def _inner_causes(alignment: Alignment, searcher: ComparedSearch, skipper: ComparedSearch, gaps: Gaps) -> Array:
    """The first rule that fits decides."""
    reason = gaps.context >> REASON_SHIFT
    own_marks, other_marks = (gaps.context >> (MARKS_BITS * (side is alignment.b)) for side in (searcher, skipper))
    only_other = other_marks & ~own_marks
    is_quiescent = (own_marks | searcher.marks[gaps.row]) & codes.QUIESCENCE > 0
    is_hand_over = searcher.marks[gaps.row] & (codes.QUIESCENCE | codes.NULL_MOVE_SEARCH) == codes.QUIESCENCE
    is_unlisted = (reason != codes.STAND_PAT) & (reason != codes.CUTOFF)
    is_stopped = is_unlisted & (skipper.event[gaps.other] == codes.LEAF)
    rules = [
        (reason == codes.LEFT_OUT, Cause.NOT_RECORDED),
        (skipper.search.is_mcts, Cause.SAMPLING),
        (gaps.context & REPEATED > 0, Cause.RE_SEARCHES),
        ((searcher.move[gaps.row] == ASIDE) & ~is_hand_over, Cause.NULL_MOVES),
        *((reason == code, cause) for code, cause in _BY_REASON.items()),
        (is_stopped & (only_other & codes.REDUCED > 0), Cause.REDUCTIONS),
        (is_stopped & is_quiescent, Cause.QUIESCENCE),
        (_has_depth_left(skipper, gaps.other, is_stopped & (reason == codes.NO_REASON)), Cause.EARLY_RETURNS),
        (is_stopped | ((other_marks & codes.QUIESCENCE > 0) & ~is_quiescent), Cause.DEPTH),
        (_is_deeper(alignment, searcher, skipper, gaps.other, only_other & codes.QUIESCENCE > 0), Cause.DEPTH),
        (_has_open_window(skipper, gaps.other, reason == codes.STAND_PAT), Cause.QUIESCENCE),
        (is_unlisted & (other_marks & codes.QUIESCENCE > 0), Cause.QUIESCENCE),
        (is_unlisted, Cause.MOVE_LISTS),
        (_cannot_cut(searcher.search), Cause.CUTOFFS),
        (gaps.context & TOO_EARLY > 0, Cause.MOVE_ORDER),
        (only_other & _NARROWING > 0, Cause.WINDOW),
        (gaps.context & REORDERED > 0, Cause.MOVE_ORDER),
        (len(alignment.unequal_evaluations[0]) > 0, Cause.VALUES),
    ]
    causes: Array = np.select([fits for fits, _ in rules], [cause for _, cause in rules], _UNDECIDED)
    rest = np.flatnonzero(causes == _UNDECIDED)
    causes[rest] = _cutoff_causes(alignment, searcher, skipper, gaps.other[rest])
    return causes


def _cannot_cut(search: Search) -> bool:
    """Plain minimax hands down no narrowed window. Alpha-beta does, even where a bad order gives it no cutoff."""
    if search.totals.cutoffs or search.totals.pruned:
        return False
    rows = search.columns(["event", "alpha", "beta"], 0, BATCH_ROWS)
    ends = np.abs([rows["alpha"], rows["beta"]])[:, rows["event"] != codes.EXIT]
    return len(set(ends[~np.isnan(ends)].tolist())) < 2


def _has_depth_left(side: ComparedSearch, rows: Array, asked: Array) -> Array:
    found = np.zeros(len(rows), bool)
    found[asked] = side.scope.take(["depth"], rows[asked])["depth"] > 0
    return found


def _has_open_window(side: ComparedSearch, rows: Array, asked: Array) -> Array:
    """A node that stands pat with its window still open had no noisy move to try."""
    found, nodes = np.zeros(len(rows), bool), rows[asked]
    (alpha, beta), value = side.windows(nodes), side.value[side.end[nodes]]
    found[asked] = np.where(_maximises(side, nodes), value < beta, value > alpha)
    return found


def _maximises(side: ComparedSearch, rows: Array) -> Array:
    found: Array = (side.scope.take(["side"], rows)["side"] == codes.MAX) == (side.sign > 0)
    return found


def _is_deeper(
    alignment: Alignment, searcher: ComparedSearch, skipper: ComparedSearch, stopped: Array, asked: Array
) -> Array:
    """Whether `searcher` has depth left at nodes where `skipper` is already in quiescence."""
    went_on = np.zeros_like(stopped)
    went_on[asked] = _partners(alignment, skipper, stopped[asked])
    return _has_depth_left(searcher, went_on, asked)


def _partners(alignment: Alignment, side: ComparedSearch, rows: Array) -> Array:
    """The other side's rows for these shared nodes."""
    return alignment.rows(alignment.steps_of(side, rows))[side is alignment.a]


def _cutoff_causes(alignment: Alignment, searcher: ComparedSearch, skipper: ComparedSearch, cut: Array) -> Array:
    """For nodes at which both tried the same moves in the same order, and `skipper` alone was `cut` off."""
    went_on = _partners(alignment, skipper, cut)
    own, other = searcher.scope.take(["depth"], went_on), skipper.scope.take(["depth"], cut)
    is_known = (own["depth"] != codes.UNKNOWN_DEPTH) & (other["depth"] != codes.UNKNOWN_DEPTH)
    (own_alpha, own_beta), (alpha, beta) = searcher.windows(went_on), skipper.windows(cut)
    value = skipper.value[skipper.end[cut]]
    maximises = _maximises(skipper, cut)
    too_wide = np.where(maximises, (own_beta > beta) & (own_beta > value), (own_alpha < alpha) & (own_alpha < value))
    own_value = searcher.value[searcher.end[went_on]]
    falls_short = np.where(maximises, own_value < own_beta, own_value > own_alpha)
    rules = [
        (is_known & (own["depth"] != other["depth"]), Cause.DEPTH),
        (too_wide, Cause.WINDOW),
        (falls_short, Cause.VALUES),
    ]
    return np.select([fits for fits, _ in rules], [cause for _, cause in rules], Cause.CUTOFFS)
