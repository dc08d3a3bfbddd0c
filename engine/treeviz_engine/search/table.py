"""The transposition table: what earlier searches of a position found, in bounded memory."""

# Compiled by mypyc.

from math import isqrt
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from treeviz_engine.search.scoring import Scorer

# An entry is a key, a value, and one word of facts:   move + 1 | depth, 20 bits | estimated, 1 | bound, 2
_BOUND_MASK: Final = 0b11
_ESTIMATED: Final = 0b100
_DEPTH_SHIFT: Final = 3
_DEPTH_MASK: Final = (1 << 20) - 1
_MOVE_SHIFT: Final = 23
_FIRST_SIZE: Final = 512


@final
class Table:
    """A position has one slot, and the newest result takes it. The table starts small, so a small search is quick."""

    def __init__(self, most_entries: i64, scorer: Scorer) -> None:
        self.is_on: Final[bool] = most_entries > 0
        self._scorer: Final = scorer
        self._most: Final[i64] = most_entries
        self._size: i64 = _prime_at_most(min(most_entries, _FIRST_SIZE))
        self._can_grow = most_entries > _FIRST_SIZE
        self._used: i64 = 0
        self._words = vec[i64]([0] * (2 * self._size))  # key and facts side by side: one cache miss for a probe
        self._values = vec[float]([0.0] * self._size)
        self._slot: i64 = 0  # this and the next are of the entry that was last found
        self._facts: i64 = 0

    def find(self, key: i64) -> bool:
        """If the position is there, the next five methods read its entry."""
        self._slot = key % self._size
        self._facts = self._words[2 * self._slot + 1]
        return self._words[2 * self._slot] == key and self._facts != 0

    def value(self, ply: i64) -> float:
        return self._scorer.moved(self._values[self._slot], ply)

    def bound(self) -> i64:
        return self._facts & _BOUND_MASK

    def depth(self) -> i64:
        return self._facts >> _DEPTH_SHIFT & _DEPTH_MASK

    def move(self) -> i64:
        return (self._facts >> _MOVE_SHIFT) - 1

    def is_estimated(self) -> bool:
        """Whether the value rests on an evaluation anywhere."""
        return self._facts & _ESTIMATED != 0

    def store(self, key: i64, value: float, bound: i64, depth: i64, ply: i64, move: i64, is_estimated: bool) -> None:
        """A win is kept by its distance from the position, which may come again at another ply."""
        if self._can_grow and 4 * self._used > self._size:
            self._grow()
        facts = (move + 1) << _MOVE_SHIFT | depth << _DEPTH_SHIFT | bound  # never 0, since `depth` is not
        self._put(key, facts | _ESTIMATED if is_estimated else facts, self._scorer.moved(value, -ply))

    def _put(self, key: i64, facts: i64, value: float) -> None:
        slot = key % self._size
        if self._words[2 * slot + 1] == 0:
            self._used += 1
        self._words[2 * slot] = key
        self._words[2 * slot + 1] = facts
        self._values[slot] = value

    def _grow(self) -> None:
        words, values = self._words, self._values
        self._can_grow = 4 * self._size < self._most
        self._size = _prime_at_most(min(4 * self._size, self._most))
        self._used = 0
        self._words = vec[i64]([0] * (2 * self._size))
        self._values = vec[float]([0.0] * self._size)
        for slot in range(len(values)):
            if words[2 * slot + 1] != 0:
                self._put(words[2 * slot], words[2 * slot + 1], values[slot])


def _prime_at_most(size: int) -> int:
    """Keys are often plain bitboards, and only a prime size spreads those evenly."""
    while any(size % divisor == 0 for divisor in range(2, isqrt(size) + 1)):
        size -= 1
    return size
