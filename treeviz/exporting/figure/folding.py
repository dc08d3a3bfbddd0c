"""Choosing what to draw: the whole tree if it fits, else the best line and as much around it as stays readable."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from heapq import heappop, heappush, nlargest
from itertools import count, groupby, pairwise
from typing import TypeAlias

from treeviz.exporting.figure.model import FigureNode, move_label
from treeviz.reporting.wording import counted

_DEEPEST = 40
_MOST_SIBLINGS = 12
_FEWEST_SIBLINGS = 3
_MOST_MOVES_LISTED = 16  # characters


class Branch(ABC):
    """A node of the search, read only as far as folding asks."""

    move = ""
    is_skipped = False
    is_followed = False  # lies on the line that the figure is about

    @abstractmethod
    def children(self) -> Sequence[Branch]: ...

    @abstractmethod
    def weight(self) -> int:
        """The work spent on it: nodes, or visits."""

    @abstractmethod
    def figure_node(self, is_expanded: bool) -> FigureNode:
        """Without its children."""

    @abstractmethod
    def stand_in(self, run: Sequence[Branch]) -> FigureNode:
        """For a run of searched siblings, of which this is the last."""


_Group: TypeAlias = list[Branch]  # one child, or a run of siblings drawn as one
_Expansions: TypeAlias = dict[Branch, list[_Group]]


def whole_tree(top: Branch, plies: int | None, most_leaves: int) -> FigureNode | None:
    """Every node down to `plies`, or None if that is too wide or too deep."""
    expansions: _Expansions = {}
    waiting, leaves = [(top, 0)], 1
    while waiting:  # depth first, which finds that a tree is too large within one part of its file
        branch, ply = waiting.pop()
        if ply != plies and (groups := _with_skipped_runs(branch.children())):
            expansions[branch] = groups
            leaves += len(groups) - 1
            if leaves > most_leaves or ply == _DEEPEST:
                return None
            waiting += [(group[0], ply + 1) for group in groups if len(group) == 1]
    return _build([top], expansions)


def folded_tree(top: Branch, plies: int, most_leaves: int) -> FigureNode:
    """The followed line is opened first. Room that is left goes to the highest and heaviest other nodes."""
    expansions: _Expansions = {}
    room = most_leaves - 1
    arrival = count()
    waiting = [(False, 0, 0, next(arrival), top)]
    while waiting:
        is_aside, ply, _, _, branch = heappop(waiting)
        if ply in (plies, _DEEPEST) or (is_aside and room < 2 * _FEWEST_SIBLINGS):
            continue
        most = min(_MOST_SIBLINGS, max(_FEWEST_SIBLINGS, room if is_aside else room // 2))
        expansions[branch] = groups = _fitted(branch.children(), most)
        room -= max(0, len(groups) - 1)
        for child in (group[0] for group in groups if len(group) == 1 and not group[0].is_skipped):
            heappush(waiting, (not child.is_followed, ply + 1, -child.weight(), next(arrival), child))
    return _build([top], expansions)


def _with_skipped_runs(children: Sequence[Branch]) -> list[_Group]:
    """Skipped moves of which nothing is known but the name share one place."""
    groups: list[_Group] = []
    for is_blank, members in groupby(children, lambda child: child.is_skipped and not child.weight()):
        run = list(members)
        groups += [run] if is_blank and len(run) > 2 else [[child] for child in run]
    return groups


def _fitted(children: Sequence[Branch], most: int) -> list[_Group]:
    """Keep the followed, the last searched, the first and the heaviest children; fold the runs between them."""
    groups = _with_skipped_runs(children)
    if len(groups) <= most:
        return groups
    searched = [place for place, child in enumerate(children) if not child.is_skipped]
    kept = {place for place in searched if children[place].is_followed}
    if searched and children[-1].is_skipped:
        kept.add(searched[-1])
    heaviest = nlargest(most, searched, key=lambda place: children[place].weight())
    for place in [*searched[:1], *heaviest]:
        if len(_spans(kept | {place}, len(children))) <= most:
            kept.add(place)
    return [list(children[start:stop]) for start, stop in _spans(kept, len(children))]


def _spans(kept: set[int], length: int) -> list[tuple[int, int]]:
    edges = sorted({0, length, *kept, *(place + 1 for place in kept)})
    return list(pairwise(edges))


def _build(group: _Group, expansions: _Expansions) -> FigureNode:
    if len(group) > 1:
        searched = [branch for branch in group if not branch.is_skipped]
        return searched[-1].stand_in(group) if searched else _skipped_run(group)
    below = expansions.get(group[0], [])
    node = group[0].figure_node(is_expanded=bool(below))
    node.children = [_build(children, expansions) for children in below]
    return node


def _skipped_run(run: _Group) -> FigureNode:
    first = run[0].figure_node(is_expanded=False)
    moves = " ".join(branch.move for branch in run[:_MOST_MOVES_LISTED])
    listed = move_label(moves, None) if len(moves) <= _MOST_MOVES_LISTED else ""
    return replace(first, shape="run", move=listed, preview=counted(len(run), "move"))
