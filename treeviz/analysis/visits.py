"""How MCTS shared its simulations among the moves of one node."""

from typing import NamedTuple

import numpy as np

from treeviz.analysis.scope import Scope, visits_of
from treeviz.reporting.report import Chart, Series
from treeviz_traces.event import plain_number
from treeviz_traces.node import Node
from treeviz_traces.store import Array

_MOST_POINTS = 200
_MOST_LINES = 8


class MoveVisits(NamedTuple):
    """`visits` include those inherited from a kept subtree. `mean` is the reward in the root's view."""

    move: str
    visits: int
    share: float
    mean: float | None
    prior: float | None


class VisitShares:
    """`moves` come most visited first."""

    def __init__(self, scope: Scope) -> None:
        search = scope.search
        self._simulations = np.asarray(search.structure.children(-1))
        self._times: dict[str, Array] = {}
        children = search.node(scope.path).children if scope.size else []
        tops = visits_of(search, scope.path)
        first_steps = tops[np.asarray(search.structure.end)[tops] > tops] + 1
        paths = np.asarray(search.paths.path)[first_steps]
        order = np.argsort(paths, kind="stable")
        paths, first_steps = paths[order], first_steps[order]
        for child in children:
            own = np.int32(search.paths.path[child.step])
            self._times[child.name] = first_steps[np.searchsorted(paths, own) : np.searchsorted(paths, own, "right")]
        visits = [max(child.visits, len(self._times[child.name])) for child in children]
        total = sum(visits)
        moves = [
            MoveVisits(child.name, count, count / (total or 1), mean_reward(child), child.opening.prior)
            for child, count in zip(children, visits, strict=True)
        ]
        self.moves = sorted(moves, key=lambda move: -move.visits)

    def chart(self) -> Chart:
        count = len(self._simulations)
        done = np.linspace(0, count, min(count, _MOST_POINTS) + 1).round().astype(int)[1:]
        next_starts = np.append(self._simulations, np.int32(np.iinfo(np.int32).max))[done]
        visits = np.zeros((len(self.moves), len(done)))
        for row, move in zip(visits, self.moves, strict=True):
            times = self._times[move.move]
            row += move.visits - len(times) + np.searchsorted(times, next_starts)
        shares = 100 * visits / np.maximum(visits.sum(axis=0), 1)
        series = [
            Series(move.move, done.tolist(), row.tolist())
            for move, row in zip(self.moves[:_MOST_LINES], shares, strict=False)
        ]
        return Chart("Visit shares over time", "Simulations", "Share of visits, %", series)


def mean_reward(node: Node) -> float | None:
    total = (node.closing or node.opening).in_root_view().total
    return plain_number(total / node.visits) if total is not None and node.visits else None
