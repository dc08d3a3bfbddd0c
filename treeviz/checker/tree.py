"""An MCTS search's statistics by move path, as its simulations have left them."""

# Compiled by mypyc.

from math import isnan
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from treeviz.checker.visit import above
from treeviz_traces.vocabulary import UNKNOWN

MOST_BRANCHES: Final = 1_000_000


@final
class Tree:
    """A branch is a place in these columns, and 0 is the root. Totals are in the root's view."""

    def __init__(self) -> None:
        self.move = vec[i32]([0])
        self.first_child = vec[i32]([-1])
        self.next_sibling = vec[i32]([-1])
        self.visits = vec[i64]([-1])
        self.total = vec[float]([UNKNOWN])
        self.prior = vec[float]([UNKNOWN])
        self.rival: i64 = -1  # the better sibling that `leaning` last found

    def child(self, parent: i64, move: i64) -> i64:
        """The branch under this move, which is added if it is new. It is -1 past the limit, or with no move."""
        if parent < 0 or move < 0:
            return -1
        branch = i64(self.first_child[parent])
        while branch >= 0 and i64(self.move[branch]) != move:
            branch = i64(self.next_sibling[branch])
        if branch < 0 and len(self.move) < MOST_BRANCHES:
            branch = len(self.move)
            self.move, self.next_sibling = (
                append(self.move, i32(move)),
                append(self.next_sibling, self.first_child[parent]),
            )
            self.first_child, self.visits = append(self.first_child, -1), append(self.visits, -1)
            self.total, self.prior = append(self.total, UNKNOWN), append(self.prior, UNKNOWN)
            self.first_child[parent] = i32(branch)
        return branch

    def update(self, branch: i64, visits: i64, total: float, prior: float) -> None:
        if branch >= 0:
            self.visits[branch], self.total[branch] = visits, total
            if not isnan(prior):
                self.prior[branch] = prior

    def leaning(self, parent: i64, branch: i64, sign: float) -> i64:
        """Whether selecting this branch shows a liking for high means (1) or low ones (-1), in the view of `sign`.

        Only siblings with no more visits and no lower prior count: exploration would have favoured them.
        """
        if branch < 0 or self.visits[branch] <= 0 or isnan(self.total[branch]):
            return 0
        visits, prior = self.visits[branch], self.prior[branch]
        mean = sign * self.total[branch] / float(visits)
        has_better = has_worse = False
        sibling = i64(self.first_child[parent])
        while sibling >= 0:
            if 0 < self.visits[sibling] <= visits and not self.prior[sibling] < prior:
                other = sign * self.total[sibling] / float(self.visits[sibling])
                if above(other, mean):
                    has_better, self.rival = True, sibling
                has_worse = has_worse or above(mean, other)
            sibling = i64(self.next_sibling[sibling])
        return i64(has_worse) - i64(has_better)
