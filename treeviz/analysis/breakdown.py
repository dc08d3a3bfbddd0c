"""Where a difference in nodes comes from. Each breakdown adds up to both totals, and comes largest first."""

from collections import defaultdict
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from treeviz.analysis.alignment import Alignment
from treeviz.analysis.causes import Cause
from treeviz.analysis.passes import pass_depths
from treeviz_traces.store import Array

OWN_NODE = "(the node itself)"
ROOT = "(root)"
SHARED = "(searched by both)"


class Share(NamedTuple):
    """The nodes of A and of B under one heading. `step` is a merged step that shows them, if there is one."""

    name: str
    first: int
    second: int
    step: int | None = None

    @property
    def difference(self) -> int:
        return self.second - self.first


def by_move(alignment: Alignment, nodes: Array | None = None) -> list[Share]:
    """By the moves of merged `nodes`, which are the searches of one move path; by default, of the root."""
    parents = alignment.children(-1) if nodes is None else nodes
    sums: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
    for parent in parents.tolist():
        children = alignment.children(parent)
        columns = (*(sizes.tolist() for sizes in _sizes(alignment, children)), children.tolist())
        for name, first, second, step in zip(alignment.names(children), *columns, strict=True):
            if first or second:
                earlier = sums[name]
                sums[name] = [earlier[0] + first, earlier[1] + second, step]
    own = [int(np.count_nonzero(sizes)) for sizes in _sizes(alignment, parents)]
    shares = [Share(name, *counts) for name, counts in sums.items()]
    shares.append(Share(ROOT if nodes is None and not alignment.a.scope.path else OWN_NODE, *own))
    totals = _totals(alignment) if nodes is None else [int(sizes.sum()) for sizes in _sizes(alignment, nodes)]
    return _completed(shares, totals)


def by_ply(alignment: Alignment) -> list[Share]:
    counts = zip_longest(*(side.outline.nodes_by_ply for side in alignment.sides), fillvalue=0)
    first_ply = len(alignment.a.scope.path)
    shares = [Share(str(ply), int(first), int(second)) for ply, (first, second) in enumerate(counts, first_ply)]
    return _completed(shares, _totals(alignment))


def by_pass(alignment: Alignment) -> list[Share]:
    roots = alignment.children(-1)
    depths = [dict(zip(side.roots.tolist(), pass_depths(side), strict=True)) for side in alignment.sides]
    columns = (*alignment.rows(roots), *_sizes(alignment, roots), roots)
    shares = []
    for number, (row_a, row_b, first, second, step) in enumerate(zip(*(c.tolist() for c in columns), strict=True), 1):
        known = dict.fromkeys(str(depth) for depth in (depths[0].get(row_a), depths[1].get(row_b)) if depth is not None)
        shares.append(
            Share(f"{number} (depth {' against '.join(known)})" if known else str(number), first, second, step)
        )
    return _completed(shares, _totals(alignment))


def by_cause(alignment: Alignment, causes: Array) -> list[Share]:
    """The nodes that each side alone searched. A cause's `step` is that of its largest subtree."""
    gaps, shares = alignment.gaps, []
    for cause in Cause:
        chosen = np.flatnonzero(causes == cause)
        if len(chosen) and cause != Cause.NOT_RECORDED:
            nodes, in_b = gaps.nodes[chosen], gaps.in_b[chosen]
            largest = int(gaps.step[chosen[nodes.argmax()]])
            shares.append(Share(cause.title, int(nodes[~in_b].sum()), int(nodes[in_b].sum()), largest))
    return _completed([*shares, Share(SHARED, *[shared_nodes(alignment)] * 2)], _totals(alignment))


def shared_nodes(alignment: Alignment) -> int:
    """The nodes that both sides recorded."""
    a, gaps = alignment.a, alignment.gaps
    rows = gaps.row[~gaps.in_b]
    closing = a.end[rows]
    return int(a.outline.nodes - np.where(closing > rows, a.move[closing], 1).sum())


def _sizes(alignment: Alignment, nodes: Array) -> list[Array]:
    return [side.sizes(rows) for side, rows in zip(alignment.sides, alignment.rows(nodes), strict=True)]


def _totals(alignment: Alignment) -> list[int]:
    return [side.nodes for side in alignment.sides]


def _completed(shares: list[Share], totals: list[int]) -> list[Share]:
    """Only a recording budget can leave nodes that belong under no heading."""
    rest = totals[0] - sum(share.first for share in shares), totals[1] - sum(share.second for share in shares)
    shares = [share for share in [*shares, Share(Cause.NOT_RECORDED.title, *rest)] if share.first or share.second]
    return sorted(shares, key=lambda share: -abs(share.difference))
