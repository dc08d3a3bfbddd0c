"""Kalah with a side in each of two words, for the sizes that fit: a byte a hole.

    byte    6       5     4     3     2     1     0
          store   pit 5 pit 4 pit 3 pit 2 pit 1 pit 0

`own` is the side to move. Sowing is then one addition to each word, looked up by pit and number of seeds.
"""

# Compiled by mypyc.

from functools import cache
from typing import Final, final

from librt.random import Random
from librt.vecs import extend, vec
from mypy_extensions import i64

from treeviz_engine.game import FIRST, MoveList
from treeviz_engine.games.hashing import mixed
from treeviz_engine.games.kalah import Kalah
from treeviz_engine.spec import Spec
from treeviz_traces.errors import TreevizError

MOST_PITS: Final = 24
MOST_SEEDS: Final = 1_000
_BYTE: Final = 0xFF
_ELSEWHERE: Final = -1  # the last seed fell on the other side


def build(spec: Spec) -> Kalah:
    pits, seeds = spec.integer("pits", 6, 1, MOST_PITS), spec.integer("seeds", 4, 1, MOST_SEEDS)
    return PackedKalah(pits, seeds) if 2 * pits * seeds <= _capacity(pits) else Kalah(pits, seeds)


def _capacity(pits: int) -> int:
    """The most seeds in a game such that no hole can overflow its byte, or reach the sign bit."""
    return 255 if pits < 7 else 127 if pits == 7 else 0


@cache
def _sowings(pits: int) -> list[int]:
    """For each pit and number of seeds: what to add to `own`, what to add to `other`, and the last hole."""
    table = []
    for pit in range(pits):
        added, hole = [0, 0], pit
        for seeds in range(_BYTE + 1):
            table += [added[0] - (seeds << 8 * pit), added[1], hole if hole <= pits else _ELSEWHERE]
            hole = (hole + 1) % (2 * pits + 1)
            added[hole // (pits + 1)] += 1 << 8 * (hole % (pits + 1))
    return table


@final
class PackedKalah(Kalah):
    def __init__(self, pits: i64, seeds: i64) -> None:
        super().__init__(pits, seeds)
        self._sowings = vec[i64](_sowings(pits))
        self._store_shift: i64 = 8 * pits
        self._all_pits: i64 = (1 << self._store_shift) - 1
        self._own: i64 = seeds * (self._all_pits // _BYTE)
        self._other: i64 = self._own
        self._saved = vec[i64]([0] * 192)  # `own`, `other` and `turn` before each move
        self._saved_size: i64 = 0

    def seeds_in(self, side: i64, hole: i64) -> i64:
        return (self._own if side == self.turn else self._other) >> 8 * hole & _BYTE

    def set_holes(self, holes: list[int]) -> None:
        pits = int(self.pits)
        if sum(holes) > _capacity(pits):
            raise TreevizError(
                f"the position has {sum(holes):,} seeds, so name a game of that size: "
                f"kalah:pits={pits},seeds={min(sum(holes) // (2 * pits) + 1, MOST_SEEDS)}."
            )
        sides = [int.from_bytes(bytes(side), "little") for side in (holes[: pits + 1], holes[pits + 1 :])]
        self._own, self._other = sides[self.turn], sides[1 - self.turn]

    def is_over(self) -> bool:
        return self._own & self._all_pits == 0 or self._other & self._all_pits == 0

    def outcome(self) -> float:
        lead = _sum_of_bytes(self._own) - _sum_of_bytes(self._other)
        return float(lead if self.turn == FIRST else -lead)

    def add_moves(self, moves: MoveList) -> None:
        own = self._own
        for pit in range(self.pits):
            if own >> 8 * pit & _BYTE:
                moves.add(pit)

    def play(self, move: i64) -> None:
        size = self._saved_size
        if size == len(self._saved):
            self._saved = extend(self._saved, self._saved[:])
        self._saved[size] = self._own
        self._saved[size + 1] = self._other
        self._saved[size + 2] = self.turn
        self._saved_size = size + 3
        self._sow(move)

    def undo(self, move: i64) -> None:
        size = self._saved_size = self._saved_size - 3
        self._own = self._saved[size]
        self._other = self._saved[size + 1]
        self.turn = self._saved[size + 2]

    def key(self) -> i64:
        return mixed(mixed(self.turn, self._own), self._other)

    def weigh(self, weights: vec[float], player: i64) -> float:
        if weights[1] != 0.0 or weights[2] != 0.0:
            return super().weigh(weights, player)
        lead = (self._own >> self._store_shift) - (self._other >> self._store_shift)
        return weights[0] * float(lead if player == self.turn else -lead)

    def random_move(self, random: Random) -> i64:
        while True:
            pit = random.randrange(self.pits)
            if self._own >> 8 * pit & _BYTE:
                return pit

    def rollout(self, random: Random) -> float:
        own, other, turn = self._own, self._other, self.turn
        while not self.is_over():
            self._sow(self.random_move(random))
        outcome = self.outcome()
        self._own, self._other, self.turn = own, other, turn
        return outcome

    def _sow(self, pit: i64) -> None:
        row = 3 * (pit << 8 | self._own >> 8 * pit & _BYTE)
        own, other, last = self._own + self._sowings[row], self._other + self._sowings[row + 1], self._sowings[row + 2]
        self.captured = False
        if last == self.pits:
            self._own, self._other = own, other
            return
        if last != _ELSEWHERE and own >> 8 * last & _BYTE == 1:
            opposite_shift = 8 * (self.pits - 1 - last)
            taken = other >> opposite_shift & _BYTE
            if taken:
                own += ((taken + 1) << self._store_shift) - (1 << 8 * last)
                other -= taken << opposite_shift
                self.captured = True
        self._own, self._other, self.turn = other, own, 1 - self.turn


def _sum_of_bytes(word: i64) -> i64:
    """No partial sum carries, since all the seeds together fit in a byte."""
    word = (word >> 32) + (word & 0xFFFF_FFFF)
    word = (word >> 16) + (word & 0xFFFF)
    return (word >> 8) + (word & _BYTE)
