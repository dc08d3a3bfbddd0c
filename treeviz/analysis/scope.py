"""The part of one search that the selector names, as a tree whose rows can be streamed or looked up."""

from collections.abc import Iterator, Sequence

import numpy as np

from treeviz.analysis.outline import tree_order
from treeviz_traces.errors import TreevizError
from treeviz_traces.moves import Moves, format_moves, parse_moves
from treeviz_traces.rows import BATCH_ROWS
from treeviz_traces.search import Search
from treeviz_traces.store import Array
from treeviz_traces.vocabulary import ENTER, EXIT, LEAF, PRUNED


class Scope:
    """Its rows are events, nested as in a trace. Under a path they are those of every pass and re-search.

    An MCTS search becomes its tree of distinct move paths, each shown by its last visit.
    """

    def __init__(self, search: Search, path: Moves | None = None, plies: int | None = None) -> None:
        self.search = search
        self.path = (path,) if isinstance(path, str) and path in search.labels else tuple(parse_moves(path))
        self.plies = plies
        self.is_whole = not self.path and plies is None
        # What a budget left out has no known ply, so a limit on plies cannot count it.
        self.counts_left_out = bool(search.totals.left_out) and plies is None and not search.is_mcts
        self._steps: Array | None = None
        self._events: Array | None = None
        if search.is_mcts:
            self._steps, self._events = _mcts_tree(search, self.path)
        elif self.path:
            tops = visits_of(search, self.path)
            self._steps = ranges(tops, np.asarray(search.structure.end)[tops] + 1 - tops)
        if plies is not None:
            self._keep_plies(len(self.path) + plies)

    @property
    def size(self) -> int:
        return self.search.steps if self._steps is None else len(self._steps)

    def refuse_if_empty(self) -> None:
        if self.path and not self.size:
            self.search.node(self.path)  # for a mistyped move, this names the nearest
            raise TreevizError(f"{format_moves(self.path)} was skipped, so nothing was recorded under it.")

    def steps(self, rows: Array) -> Array:
        """The search's steps for these rows. A row past the end stands for the last one."""
        rows = np.minimum(rows, self.size - 1)
        return rows if self._steps is None else self._steps[rows]

    def take(self, names: Sequence[str], rows: Array) -> dict[str, Array]:
        return self.search.take(names, self.steps(rows))

    def batches(self, names: Sequence[str], start: int = 0, stop: int | None = None) -> Iterator[dict[str, Array]]:
        if self._steps is None:
            yield from self.search.batches(names, start, stop)
            return
        stop = self.size if stop is None else stop
        for first in range(start, stop, BATCH_ROWS):
            rows = slice(first, min(first + BATCH_ROWS, stop))
            batch = self.search.take(names, self._steps[rows])
            if self._events is not None:
                batch["event"] = self._events[rows]
            yield batch

    def _keep_plies(self, last_ply: int) -> None:
        kept = np.concatenate([np.zeros(0, bool), *(batch["ply"] <= last_ply for batch in self.batches(["ply"]))])
        self._steps = np.flatnonzero(kept) if self._steps is None else self._steps[kept]
        self._events = None if self._events is None else self._events[kept]


def visits_of(search: Search, path: Sequence[str]) -> Array:
    """The steps at which the node at `path` was searched."""
    steps = np.asarray(search.structure.children(-1))
    codes = {label: code for code, label in enumerate(search.labels)}
    for move in path:
        families = [np.asarray(search.structure.children(step)) for step in steps.tolist()]
        below = np.concatenate([steps[:0], *families])
        sizes = np.array([len(family) for family in families], np.int64)
        places = ranges(np.zeros_like(sizes), sizes)
        found = search.take(["event", "move"], below)
        by_name = found["move"] == codes[move] if move in codes else False
        by_place = (found["move"] < 0) & (places == int(move)) if move.isdecimal() and len(move) < 12 else False
        steps = below[(by_name | by_place) & (found["event"] != EXIT) & (found["event"] != PRUNED)]
    return steps


def ranges(starts: Array, lengths: Array) -> Array:
    """The numbers from each start, so many of each, joined."""
    joined: Array = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
    return joined


def _mcts_tree(search: Search, path: Sequence[str]) -> tuple[Array, Array]:
    paths = search.paths
    opening, closing = map(np.asarray, tree_order(paths.parent))
    size = closing[0] + 1 if len(closing) else 0
    steps, events = np.zeros(size, np.int64), np.zeros(size, np.uint8)
    last_visits = np.asarray(paths.last_step)
    steps[closing], events[closing] = np.asarray(search.structure.end)[last_visits], EXIT
    steps[opening], events[opening] = last_visits, np.where(opening == closing, LEAF, ENTER)
    try:
        top = paths.path[search.node(path).step]
    except TreevizError:
        return steps[:0], events[:0]
    return steps[opening[top] : closing[top] + 1], events[opening[top] : closing[top] + 1]
