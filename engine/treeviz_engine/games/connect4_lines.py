"""Lines of four on a Connect Four bitboard. A column takes 7 bits, and its top one is a spare that is never a cell:

     6 13 20 27 34 41 48   spare
     5 12 19 26 33 40 47
     4 11 18 25 32 39 46
     3 10 17 24 31 38 45
     2  9 16 23 30 37 44
     1  8 15 22 29 36 43
     0  7 14 21 28 35 42

So the next cell up is 1 bit away, the next across 7, and the next on the two diagonals 8 and 6.
"""

# Compiled by mypyc.

from typing import Final

from mypy_extensions import i64

from treeviz_engine.games.bits import count_bits

COLUMN: Final = 0b111111
BOTTOM_ROW: Final = 1 | 1 << 7 | 1 << 14 | 1 << 21 | 1 << 28 | 1 << 35 | 1 << 42
BOARD: Final = BOTTOM_ROW * COLUMN
CENTRE: Final = COLUMN << 21
ODD_ROWS: Final = BOTTOM_ROW * 0b010101  # counting the bottom one as row 1
_SPARES: Final = BOTTOM_ROW << 6

# The cells where a line can start.
_LEFT_BOTTOM: Final = 1 | 1 << 7 | 1 << 14 | 1 << 21
_STARTS_ACROSS: Final = _LEFT_BOTTOM * COLUMN
_STARTS_RISING: Final = _LEFT_BOTTOM * 0b000111
_STARTS_FALLING: Final = _LEFT_BOTTOM * 0b111000
_STARTS_UP: Final = BOTTOM_ROW * 0b000111


def has_four(stones: i64) -> bool:
    return (_fours(stones, 1) | _fours(stones, 7) | _fours(stones, 8) | _fours(stones, 6)) != 0


def count_fours(stones: i64) -> i64:
    straight = count_bits(_fours(stones, 1)) + count_bits(_fours(stones, 7))
    return straight + count_bits(_fours(stones, 8)) + count_bits(_fours(stones, 6))


def winning_cells(stones: i64, filled: i64) -> i64:
    """The empty cells that would complete a line, whether or not they can be played yet."""
    above_three = stones << 1 & stones << 2 & stones << 3
    return (above_three | _gaps(stones, 7) | _gaps(stones, 8) | _gaps(stones, 6)) & (BOARD ^ filled)


def open_lines(own: i64, other: i64) -> tuple[i64, i64]:
    """The lines with two stones of `own` and two empty cells, and those with three and one: a bit for each.

    All lines are added up at once, as a circuit would add four bits.
    """
    first, second, third, fourth = _nth_cells(own, 0), _nth_cells(own, 1), _nth_cells(own, 2), _nth_cells(own, 3)
    free = ~(_nth_cells(other, 0) | _nth_cells(other, 1) | _nth_cells(other, 2) | _nth_cells(other, 3))
    odd = first ^ second ^ third ^ fourth
    two_or_three = (first & second) ^ (third & fourth) ^ ((first ^ second) & (third ^ fourth))
    # Stones fall, so a column has at most one upright line of each kind. Adding BOARD carries it to the spare bit.
    empty = ~(own | other)
    pairs = own & own >> 1 & _STARTS_UP
    upright_twos = ((pairs & empty >> 2) + BOARD) & _SPARES
    upright_threes = ((pairs & own >> 2 & empty >> 3) + BOARD) & _SPARES
    return two_or_three & free & ~odd | upright_twos, two_or_three & free & odd | upright_threes


def _nth_cells(stones: i64, n: i64) -> i64:
    """Whether each line has a stone in its nth cell: lines across in the low 28 bits, diagonals in the next 28."""
    diagonals = (stones >> 8 * n & _STARTS_RISING) | (stones >> 6 * n & _STARTS_FALLING)
    return (stones >> 7 * n & _STARTS_ACROSS) | diagonals << 28


def _fours(stones: i64, step: i64) -> i64:
    pairs = stones & stones >> step
    return pairs & pairs >> 2 * step


def _gaps(stones: i64, step: i64) -> i64:
    two_before = stones << step & stones << 2 * step
    two_after = stones >> step & stones >> 2 * step
    return two_before & (stones << 3 * step | stones >> step) | two_after & (stones >> 3 * step | stones << step)
