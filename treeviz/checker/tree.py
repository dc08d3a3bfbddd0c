"""An MCTS search's statistics by move path, as its simulations have left them."""

# Compiled by mypyc.

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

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
