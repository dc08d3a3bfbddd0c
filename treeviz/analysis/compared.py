"""One of the two searches of a comparison."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain

import numpy as np
from librt.vecs import vec
from mypy_extensions import i32

from treeviz.analysis.outline import ASIDE, FIRST_NAMED, UNNAMED, Outline
from treeviz.analysis.scope import Scope
from treeviz_traces.event import Event
from treeviz_traces.rows import Rows
from treeviz_traces.store import Array
from treeviz_traces.vocabulary import (
    ABORTED,
    LOWER,
    NEGATED,
    NO_BOUND,
    NULL_MOVE_SEARCH,
    PROBE,
    QUIESCENCE,
    RAISED,
    UPPER,
)


class MoveCodes:
    """One numbering for the moves of both searches. With `by_position`, moves are known by where they lead."""

    def __init__(self, first: Scope, second: Scope) -> None:
        labels = dict.fromkeys(chain(first.search.labels, second.search.labels))
        self.names = ["", "", *labels]
        self.codes = {label: code for code, label in enumerate(labels, FIRST_NAMED)}
        lacks_names = not first.search.labels or not second.search.labels
        self.by_position = lacks_names and _root_position(first) == _root_position(second) is not None
        self._positions: dict[str, int] = {"": UNNAMED}

    def of_positions(self, positions: Array) -> Array:
        known, first = self._positions, len(self.names)
        return np.array([known.setdefault(text, first + len(known)) for text in positions.tolist()], np.int32)


class ComparedSearch:
    """`sign` turns the search's numbers to the view of the side that moves at its root."""

    def __init__(self, letter: str, scope: Scope, codes: MoveCodes) -> None:
        self.letter = letter
        self.scope = scope
        self.search = search = scope.search
        self.sign = -1 if search.steps and not search.is_mcts and search.event(0).side == "min" else 1
        # The two at the end are found by the negative codes of moves that are not known.
        self.shared_codes = np.array([*map(codes.codes.get, search.labels), UNNAMED, UNNAMED], np.int32)
        self.outline = outline = Outline(self._rows(codes), scope.size, float(self.sign))
        self.event, self.reason, self.marks = map(np.asarray, (outline.event, outline.reason, outline.marks))
        self.move, self.end, self.value = map(np.asarray, (outline.move, outline.end, outline.value))
        self.roots: Array = np.asarray(outline.children(-1))
        self.nodes: int = search.totals.nodes if scope.is_whole else int(self.sizes(self.roots).sum())

    @cached_property
    def last_root(self) -> int | None:
        """The row of the last pass that finished or, if none did, of the last one."""
        finished = self.roots[~np.isin(self.reason[self.end[self.roots]], (ABORTED, RAISED))]
        return int((finished if len(finished) else self.roots)[-1]) if len(self.roots) else None

    def sizes(self, rows: Array) -> Array:
        """The nodes under each row, itself included; 0 for the row -1."""
        return np.asarray(self.outline.sizes(vec[i32](np.ascontiguousarray(rows, np.int32))))

    def step(self, row: int) -> int:
        """The search's own step."""
        return int(self.scope.steps(np.array([row]))[0])

    def event_at(self, row: int) -> Event:
        return self.search.event(self.step(row))

    def windows(self, rows: Array) -> tuple[Array, Array]:
        """Alpha and beta, in the view of `value`."""
        found = self.scope.take(["alpha", "beta"], rows)
        turned = self._is_turned(rows)
        return np.where(turned, -found["beta"], found["alpha"]), np.where(turned, -found["alpha"], found["beta"])

    def intervals(self, rows: Array) -> tuple[Array, Array]:
        """The least and the most that each node can be worth, by what the search proved of it."""
        opening, closing = np.minimum(rows, self.end[rows]), np.maximum(rows, self.end[rows])
        value, bound = self.value[closing], self.scope.take(["bound"], closing)["bound"]
        turned = self._is_turned(closing)
        at_least, at_most = bound == np.where(turned, UPPER, LOWER), bound == np.where(turned, LOWER, UPPER)
        unsaid = np.flatnonzero(bound == NO_BOUND)
        alpha, beta = self.windows(opening[unsaid])
        at_least[unsaid], at_most[unsaid] = value[unsaid] >= beta, value[unsaid] <= alpha
        unknown = np.isnan(value) | np.isin(self.reason[closing], (ABORTED, RAISED))
        return np.where(at_most | unknown, -np.inf, value), np.where(at_least | unknown, np.inf, value)

    def _is_turned(self, rows: Array) -> Array:
        turned: Array = (self.marks[rows] & NEGATED > 0) != (self.sign < 0)
        return turned

    def _rows(self, codes: MoveCodes) -> Iterator[Rows]:
        names = ["event", "move", "value", "reason", "marks"]
        names += ["count"] * self.scope.counts_left_out + ["position"] * codes.by_position
        for batch in self.scope.batches(names):
            positions = batch.pop("position", None)
            move = self.shared_codes.take(batch["move"]) if positions is None else codes.of_positions(positions)
            marked = np.flatnonzero(batch["marks"] & (NULL_MOVE_SEARCH | PROBE | QUIESCENCE))
            is_hand_over = (move[marked] == UNNAMED) & bool(self.search.labels)
            move[marked[is_hand_over | (batch["marks"][marked] & (NULL_MOVE_SEARCH | PROBE) > 0)]] = ASIDE
            yield Rows({**batch, "move": move})


def _root_position(scope: Scope) -> str | None:
    return scope.search.event(0).position if scope.search.steps else None
