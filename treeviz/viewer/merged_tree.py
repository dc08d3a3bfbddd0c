"""The nodes of two aligned searches, read a family at a time."""

from bisect import bisect_left
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from treeviz.analysis.alignment import Alignment
from treeviz.analysis.families import HORIZON, ROOTS

_CACHED_FAMILIES = 2048


class MergedNode(NamedTuple):
    """`rows` and `sizes` are A's and B's. A side that never reached the node has the row ABSENT."""

    step: int
    end: int
    parent: int
    place: int
    ply: int
    name: str
    rows: tuple[int, int]
    sizes: tuple[int, int]
    conflicts: bool


class MergedTree:
    def __init__(self, alignment: Alignment) -> None:
        self.alignment = alignment
        self.children = lru_cache(_CACHED_FAMILIES)(self._read_children)

    def node_at(self, step: int) -> MergedNode:
        """The node that a step opens or closes."""
        return self.line(step, 1)[0]

    def line(self, step: int, most: int = HORIZON) -> list[MergedNode]:
        """The last few nodes on the way from a root to the step's node."""
        steps = [ROOTS, *self.alignment.line(step)[-most - 1 :].tolist()][-most - 1 :]
        families = map(self.children, steps)
        return [
            family[bisect_left(family, child, key=lambda node: node.step)]
            for child, family in zip(steps[1:], families, strict=False)
        ]

    def _read_children(self, parent: int) -> list[MergedNode]:
        alignment = self.alignment
        steps = alignment.children(parent)
        if not len(steps):
            return []
        rows = alignment.rows(steps)
        sizes = [side.sizes(own) for side, own in zip(alignment.sides, rows, strict=True)]
        values = [side.value[side.end[own]] for side, own in zip(alignment.sides, rows, strict=True)]
        conflicts = (np.minimum(*sizes) > 0) & (values[0] != values[1]) & (not alignment.has_mcts)
        if conflicts.any():
            conflicts[conflicts] = alignment.conflict(steps[conflicts])
        ply = 0 if parent == ROOTS else len(alignment.line(parent))
        names = [""] * len(steps) if parent == ROOTS else alignment.names(steps)
        columns = zip(
            *(column.tolist() for column in (steps, alignment.ends(steps), *rows, *sizes, conflicts)), strict=True
        )
        return [
            MergedNode(step, end, parent, place, ply, name, (row_a, row_b), (size_a, size_b), conflict)
            for place, (name, (step, end, row_a, row_b, size_a, size_b, conflict)) in enumerate(
                zip(names, columns, strict=True)
            )
        ]
