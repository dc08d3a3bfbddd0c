"""One pass over the rows of searches, counting what their statistics need."""

# Compiled by mypyc.

from collections.abc import Iterable
from heapq import heappush, heappushpop
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from treeviz_traces.errors import TraceError
from treeviz_traces.rows import Rows
from treeviz_traces.vocabulary import (
    CUTOFF,
    ENTER,
    EXIT,
    LEFT_OUT,
    NULL_MOVE_SEARCH,
    PARTIAL,
    PROBE,
    PRUNED,
    RE_SEARCH,
    UNKNOWN_MOVE,
)

MOST_LATE_CUTOFFS: Final = 10


@final
class Ply:
    """The counts of one ply. `listed` nodes are those whose `moves` are all known, searched or skipped."""

    def __init__(self) -> None:
        self.nodes = 0
        self.leaves = 0
        self.pruned = 0
        self.cutoffs = 0
        self.listed = 0
        self.moves = 0

        # The node that is open at this ply.
        self.row: i64 = 0
        self.nodes_before: i64 = 0
        self.nodes_before_move: i64 = 0
        self.move: i64 = UNKNOWN_MOVE
        self.tried: i64 = 0
        self.skipped: i64 = 0
        self.hides_moves = False
        self.children: i64 = 0
        self.latest: i64 = 0  # its latest searched child, written as in a line


@final
class Census:
    """`cutoff_ranks[n]` counts cutoffs by the move that was tried nth, from 1; `endings` counts leaves by reason.

    `late_cutoffs` is a heap of (nodes spent before the cutting move, -search, -row, rank, line). The line
    ends with the cutting move, and holds each move's code or, for one with no name, its place with the bits inverted.
    """

    def __init__(self) -> None:
        self.plies = [Ply()]
        self.nodes: i64 = 0
        self.cutoff_ranks = vec[i64]([0, 0])
        self.endings = vec[i64]([0] * 256)
        self.late_cutoffs: list[tuple[int, int, int, int, list[int]]] = []
        self._least_late_cost: i64 = 0

    def add(self, batches: Iterable[Rows], search: i64) -> list[tuple[int, int, int]]:
        """Count one search. For each pass, return its first row, its last row and its nodes."""
        starts: list[tuple[int, int]] = []
        row: i64 = 0
        depth: i64 = 0
        ply = parent = self.plies[0]
        for rows in batches:
            events, reasons, has_counts = rows.event, rows.reason, len(rows.count) > 0
            for index in range(len(events)):
                event, reason, marks = events[index], i64(reasons[index]), i64(rows.marks[index])
                if depth == 0:
                    if event in (EXIT, PRUNED):
                        raise TraceError(f"event {row} of this search belongs to no node.")
                    starts.append((row, self.nodes))
                if event == EXIT:
                    self._close(depth, reason, marks, search)
                    depth -= 1
                    ply, parent = parent, self.plies[depth - 1]
                elif event == PRUNED:
                    ply.pruned += 1
                    parent.skipped += 1
                    parent.hides_moves = parent.hides_moves or rows.move[index] < 0
                else:
                    if depth:
                        self._try_move(parent, i64(rows.move[index]), marks)
                    self.nodes += 1
                    ply.nodes += 1
                    if event == ENTER:
                        depth += 1
                        ply, parent = self._open(ply, row, depth), ply
                    elif reason != LEFT_OUT:
                        ply.leaves += 1
                        self.endings[reason] += 1
                if has_counts and (reason == LEFT_OUT or marks & PARTIAL):
                    self.nodes += rows.count[index]
                row += 1
        stops = [*starts[1:], (int(row), int(self.nodes))]
        return [(start[0], stop[0] - 1, stop[1] - start[1]) for start, stop in zip(starts, stops, strict=False)]

    def _open(self, node: Ply, row: i64, depth: i64) -> Ply:
        """Return the ply of its children."""
        node.row, node.nodes_before, node.move = row, self.nodes, UNKNOWN_MOVE
        node.tried = node.skipped = node.children = 0
        node.hides_moves = False
        if depth == len(self.plies):
            self.plies.append(Ply())
        return self.plies[depth]

    def _try_move(self, node: Ply, move: i64, marks: i64) -> None:
        node.latest = move if move >= 0 else ~(node.children + node.skipped)
        node.children += 1
        is_again = marks & RE_SEARCH != 0 or (move >= 0 and move == node.move)
        if not is_again and not marks & (NULL_MOVE_SEARCH | PROBE):
            if node.tried == 0:
                node.nodes_before = self.nodes
            node.tried += 1
            node.move, node.nodes_before_move = move, self.nodes

    def _close(self, depth: i64, reason: i64, marks: i64, search: i64) -> None:
        node = self.plies[depth - 1]
        is_seen = node.tried > 0 and not marks & PARTIAL
        if is_seen and not node.hides_moves:
            node.listed += 1
            node.moves += int(node.tried + node.skipped)
        if reason != CUTOFF:
            return
        node.cutoffs += 1
        if is_seen:
            while node.tried >= len(self.cutoff_ranks):
                self.cutoff_ranks = append(self.cutoff_ranks, 0)
            self.cutoff_ranks[node.tried] += 1
            cost = node.nodes_before_move - node.nodes_before
            if cost > self._least_late_cost:
                line = [int(above.latest) for above in self.plies[:depth]]
                self._keep_late_cutoff((cost, -search, -node.row, node.tried, line))

    def _keep_late_cutoff(self, cutoff: tuple[int, int, int, int, list[int]]) -> None:
        if len(self.late_cutoffs) < MOST_LATE_CUTOFFS:
            heappush(self.late_cutoffs, cutoff)
        else:
            heappushpop(self.late_cutoffs, cutoff)
            self._least_late_cost = self.late_cutoffs[0][0]
