"""The streaming pass over an MCTS search: it shows each simulation to the rules when it is backed up."""

# Compiled by mypyc.

from math import isnan
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from treeviz.checker.inspector import Inspector
from treeviz.checker.ledger import Ledger
from treeviz.checker.tree import Tree
from treeviz.checker.visit import UNJUDGED, Visit
from treeviz_traces.errors import TraceError
from treeviz_traces.rows import Rows
from treeviz_traces.vocabulary import (
    ABORTED,
    ENTER,
    EXIT,
    LEAF,
    LEFT_OUT,
    MIN,
    NEGATED,
    NOT_A_NUMBER,
    PARTIAL,
    RAISED,
    UNKNOWN,
)

COLUMNS: Final = ("event", "move", "side", "value", "reason", "marks", "key", "site", "count", "total", "prior")


@final
class SimulationWalk:
    def __init__(self, ledger: Ledger, inspectors: list[Inspector]) -> None:
        self._ledger = ledger
        self._inspectors = vec[Inspector](inspectors)
        self._open: i64 = 0
        self._length: i64 = 0
        self._has_forked = self._shares_nodes = False

    def begin_search(self) -> None:
        self._open = self._length = 0
        self._has_forked = False
        self._shares_nodes = bool(self._ledger.info.get("shares_nodes"))
        self._ledger.tree = Tree()

    def open_nodes(self) -> int:
        return int(self._open)

    def read(self, rows: Rows, first_step: i64) -> None:
        for row in range(len(rows.event)):
            event = i64(rows.event[row])
            if event == ENTER:
                node = self._begin(rows, row, first_step + row)
                node.visits_before, node.total_before = _count(rows, row), _root_view(node, rows.total[row])
                self._open += 1
            elif event == LEAF:
                self._close(self._begin(rows, row, first_step + row), rows, row)
            elif event == EXIT:
                if self._open == 0:
                    raise TraceError(f"event {first_step + row} has no open node.")
                self._open -= 1
                self._close(self._ledger.visits[self._open], rows, row)

    def _begin(self, rows: Rows, row: i64, step: i64) -> Visit:
        ledger, ply = self._ledger, self._open
        if ply == len(ledger.visits):
            ledger.visits = append(ledger.visits, Visit(ply))
        self._has_forked = self._has_forked or ply < self._length
        self._length = ply + 1
        node = ledger.visits[ply]
        node.parent, node.ply, node.step, node.place, node.flagged, node.traits = ply - 1, ply, step, 0, 0, 0
        node.move, node.side, node.marks = i64(rows.move[row]), i64(rows.side[row]), i64(rows.marks[row])
        node.sign = -1.0 if node.side == MIN else 1.0
        node.key, node.prior = rows.key[row], rows.prior[row]
        node.call_site = node.site = i64(rows.site[row])
        shared_key = node.key if self._shares_nodes else 0
        node.branch = ledger.tree.child(ledger.visits[ply - 1].branch, node.move, shared_key) if ply else 0
        node.visits_before, node.total_before = -1, UNKNOWN
        return node

    def _close(self, node: Visit, rows: Rows, row: i64) -> None:
        node.value, node.total = _root_view(node, rows.value[row]), _root_view(node, rows.total[row])
        node.visits, node.reason = _count(rows, row), i64(rows.reason[row])
        node.site = i64(rows.site[row]) or node.site
        marks = i64(rows.marks[row])
        if marks & NOT_A_NUMBER:
            self._ledger.note_gap("", "{} got a reward that is NaN, None or no number; such a value is never compared")
        if node.reason in (LEFT_OUT, ABORTED, RAISED) or marks & (PARTIAL | NOT_A_NUMBER):
            node.traits |= UNJUDGED
            node.visits, node.total = -1, UNKNOWN
        if node.ply == 0:
            self._end_simulation()

    def _end_simulation(self) -> None:
        ledger = self._ledger
        if self._has_forked:
            ledger.note_gap("", "{} began a simulation that went down more than one path")
            ledger.tree = Tree()
        else:
            for inspector in self._inspectors:
                inspector.see_simulation(self._length)
            for ply in range(self._length):
                node = ledger.visits[ply]
                ledger.tree.update(node.branch, node.visits, node.total, node.prior)
        self._length, self._has_forked = 0, False


def _count(rows: Rows, row: i64) -> i64:
    return -1 if rows.count[row] == 0 and isnan(rows.total[row]) else rows.count[row]


def _root_view(node: Visit, number: float) -> float:
    return -number if node.marks & NEGATED else number
