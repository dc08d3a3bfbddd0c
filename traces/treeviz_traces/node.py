"""A node of a recorded search, with its numbers in the root's view."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from treeviz_traces.errors import unknown
from treeviz_traces.event import Event
from treeviz_traces.moves import Moves, format_moves, parse_moves
from treeviz_traces.vocabulary import EXIT, LEFT_OUT, PARTIAL, PRUNED

if TYPE_CHECKING:
    from treeviz_traces.search import Search


class Node:
    """A position that was visited, or a move that was skipped. For MCTS, one visit of a move path."""

    def __init__(self, search: Search, step: int) -> None:
        self.search = search
        self.step = step

    @cached_property
    def opening(self) -> Event:
        """The ENTER, LEAF or PRUNED event, in the program's own numbers."""
        return self.search.event(self.step)

    @cached_property
    def closing(self) -> Event | None:
        """The event that gave the node its value, or None if the trace ends first."""
        if self.opening.kind != "ENTER":
            return self.opening
        last = self.search.event(self.last_step)
        return last if last.kind == "EXIT" and self.search.structure.parent[last.step] == self.step else None

    @property
    def last_step(self) -> int:
        return int(self.search.structure.end[self.step])

    @property
    def move(self) -> str | None:
        return self.opening.move

    @property
    def name(self) -> str:
        """The node's part of a path: its move or, where none was recorded, its place among its siblings."""
        if self.move is not None:
            return self.move
        siblings = self.search.structure.children(int(self.search.structure.parent[self.step]))
        return str(np.searchsorted(np.asarray(siblings), self.step))

    @property
    def ply(self) -> int:
        return self.opening.ply

    @property
    def side(self) -> str:
        return self.opening.side

    @property
    def alpha(self) -> float | None:
        return self.opening.in_root_view().alpha

    @property
    def beta(self) -> float | None:
        return self.opening.in_root_view().beta

    @property
    def value(self) -> float | None:
        return self.closing.in_root_view().value if self.closing else None

    @property
    def bound(self) -> str | None:
        return self.closing.in_root_view().bound if self.closing else None

    @property
    def reason(self) -> str | None:
        return self.closing.reason if self.closing else None

    @property
    def visits(self) -> int:
        """MCTS: how often this move path had been visited when the node closed."""
        return (self.closing or self.opening).count if self.search.is_mcts else 0

    @property
    def is_leaf(self) -> bool:
        return self.opening.kind == "LEAF"

    @property
    def is_pruned(self) -> bool:
        return self.opening.kind == "PRUNED"

    @property
    def size(self) -> int:
        """The nodes of this subtree, with those that a recording budget left out."""
        before = self.search.structure.nodes_before
        size = int(before[self.last_step + 1] - before[self.step])
        if self.search.totals.left_out and not self.search.is_mcts:
            for rows in self.search.batches(["reason", "marks", "count"], self.step, self.last_step + 1):
                size += int(rows["count"][(rows["reason"] == LEFT_OUT) | (rows["marks"] & PARTIAL > 0)].sum())
        return size

    @cached_property
    def parent(self) -> Node | None:
        step = self.search.structure.parent[self.step]
        return Node(self.search, step) if step >= 0 else None

    @property
    def line(self) -> list[Node]:
        """The nodes from the root down to this one."""
        line = [self]
        while (step := self.search.structure.parent[line[-1].step]) >= 0:
            line.append(Node(self.search, step))
        return line[::-1]

    @property
    def path(self) -> tuple[str, ...]:
        return tuple(node.name for node in self.line[1:])

    @property
    def children(self) -> list[Node]:
        """The searched children, in order. For MCTS, the last visit of each child of this move path."""
        return [Node(self.search, step) for step in self._steps(pruned=False)]

    @property
    def skipped(self) -> list[Node]:
        return [Node(self.search, step) for step in self._steps(pruned=True)]

    @property
    def best(self) -> Node | None:
        """The child that was chosen or, where that was not recorded, the first that earns the value."""
        if self.search.is_mcts:
            return max(self.children, key=lambda child: child.visits, default=None)
        if self.closing is None or self.is_leaf or self.side == "chance":
            return None
        if self.closing.move is not None:
            return self._find(self.closing.move, pruned=False)
        last_tries = {child.name: child for child in self.children if "null move" not in child.opening.marks}
        return next((child for child in last_tries.values() if child.value == self.value), None)

    def best_line(self) -> list[str]:
        """The moves that both sides are expected to play from here."""
        moves, node = [], self.best
        while node is not None:
            moves.append(node.name)
            node = node.best
        return moves

    def __getitem__(self, path: Moves | int) -> Node:
        """The node at a move path below this one. Of several searches of one move, the last counts."""
        if isinstance(path, str) and (whole := self._find(path, pruned=False)):
            return whole
        node = self
        for move in parse_moves([path] if isinstance(path, int) else path):
            child = node._find(move, pruned=False) or node._find(move, pruned=True)
            if child is None:
                where = f"after {format_moves(node.path)}" if node.parent else "at the root"
                raise unknown("move", move, (other.name for other in node.children[:1000]), where)
            node = child
        return node

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and (self.search, self.step) == (other.search, other.step)

    def __hash__(self) -> int:
        return hash(self.step)

    def __repr__(self) -> str:
        outcome = "skipped" if self.is_pruned else f"{self.side} value={self.value}"
        return f"<Node {format_moves(self.path) or 'root'}: {outcome}>"

    def _steps(self, pruned: bool) -> list[int]:
        if self.search.is_mcts:
            paths = self.search.paths
            below = np.flatnonzero(np.asarray(paths.parent) == paths.path[self.step])
            return [] if pruned else [paths.last_step[path] for path in below.tolist()]
        steps = np.asarray(self.search.structure.children(self.step))
        events = self.search.take(["event"], steps)["event"]
        return list(map(int, steps[events == PRUNED if pruned else (events != PRUNED) & (events != EXIT)]))

    def _find(self, move: str, pruned: bool) -> Node | None:
        steps = self._steps(pruned)
        labels = self.search.labels
        moves = self.search.take(["move"], steps)["move"].tolist()
        for step, code in zip(reversed(steps), reversed(moves), strict=True):
            if (labels[code] if code >= 0 else Node(self.search, step).name) == move:
                return Node(self.search, step)
        return None
