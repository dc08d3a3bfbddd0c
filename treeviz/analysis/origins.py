"""Where a cause of extra work starts: the node, the numbers that each side had there, and its source lines."""

from collections.abc import Callable

import numpy as np

from treeviz.analysis.alignment import Alignment
from treeviz.analysis.causes import Cause
from treeviz.analysis.compared import ComparedSearch
from treeviz.analysis.divergence import Divergence
from treeviz.analysis.phrasing import Numbers
from treeviz.analysis.siblings import ABSENT
from treeviz.reporting.wording import number
from treeviz_traces.event import Event
from treeviz_traces.store import Array


def origin(alignment: Alignment, divergence: Divergence, step: int) -> str | None:
    """For the subtree at `step`, which one side alone searched. Numbers are each program's own."""
    gap = divergence.gap_at(step)
    if gap is None or alignment.has_mcts or alignment.gaps.other[gap] == ABSENT:
        return None
    above, cause = alignment.line(step)[:-1], divergence.cause_of(gap)
    if cause == Cause.WINDOW:
        return _first_unlike(alignment, divergence, above, "window", _unlike_windows(alignment, above), _window)
    if cause in (Cause.DEPTH, Cause.REDUCTIONS):
        return _first_unlike(alignment, divergence, above, "depth left", _unlike_depths(alignment, above), _depth)

    searcher, skipper = divergence.parties(gap)
    stopped = int(alignment.gaps.other[gap])
    opening, closing = skipper.event_at(stopped), skipper.event_at(int(skipper.end[stopped]))
    goes_on = f"{searcher.letter} goes on{_site(searcher.event_at(int(alignment.gaps.row[gap])))}"
    where = divergence.place(int(above[-1]))
    if cause == Cause.CUTOFFS and (limit := _limit_met(skipper, opening, closing)):
        return f"At {where}, {skipper.letter} cuts off on {limit}{_site(closing)}, and {goes_on}."
    if closing.site and cause not in (Cause.MOVE_ORDER, Cause.VALUES, Cause.UNFINISHED):
        return f"At {where}, {skipper.letter} returns{_site(closing)}, and {goes_on}."
    return None


def _first_unlike(
    alignment: Alignment,
    divergence: Divergence,
    line: Array,
    what: str,
    is_unlike: Array,
    wording: Callable[[ComparedSearch, Event], str],
) -> str | None:
    if not is_unlike.any():
        return None
    node = int(line[is_unlike.argmax()])
    events = [(side, side.event_at(row)) for side, row in alignment.present(node)]
    a, b = (f"{wording(side, event)} in {side.letter}{_site(event)}" for side, event in events)
    return f"It starts at {divergence.place(node)}, whose {what} is {a}, but {b}."


def _unlike_windows(alignment: Alignment, line: Array) -> Array:
    a, b = (np.array(side.windows(rows)) for side, rows in zip(alignment.sides, alignment.rows(line), strict=True))
    return np.asarray(((a < b) | (a > b)).any(axis=0))


def _unlike_depths(alignment: Alignment, line: Array) -> Array:
    depths = [[side.event_at(row).depth for side, row in alignment.present(node)] for node in line.tolist()]
    return np.array([None not in pair and pair[0] != pair[1] for pair in depths])


def _window(side: ComparedSearch, event: Event) -> str:
    if event.alpha is None or event.beta is None:
        return "not recorded"
    return Numbers.of(side.search).window(event.alpha, event.beta)


def _depth(_: ComparedSearch, event: Event) -> str:
    return number(event.depth)


def _limit_met(side: ComparedSearch, opening: Event, closing: Event) -> str | None:
    """A value that only equals the window's end tells `>=` from `>`."""
    numbers = Numbers.of(side.search)
    maximises = (opening.side == "max") == (opening.sign > 0)
    symbol, end = ("β", opening.beta) if maximises else ("α", opening.alpha)
    if closing.value is None or end is None:
        return None
    if closing.value == end:
        return f"a value equal to {symbol} = {numbers.full(end)}"
    return f"the value {numbers.full(closing.value)}, with {symbol} = {numbers.full(end)}"


def _site(event: Event) -> str:
    return f" ({event.site.file}:{event.site.line})" if event.site else ""
