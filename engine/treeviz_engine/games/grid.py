"""What the games on a grid share: their text, their picture, and the state that users' code gets."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, TypeAlias

from treeviz_engine.picture import Cell
from treeviz_traces.errors import TreevizError, shorten

if TYPE_CHECKING:
    from numpy.typing import NDArray

# Rows from the top. A cell is 0 when empty, 1 for the first player's stone and 2 for the second's.
Grid: TypeAlias = tuple[tuple[int, ...], ...]

_EMPTY = "._-·0"
_TO_MOVE = re.compile(r"\b(\w+)\s+to\s+(?:move|play)\.?\s*$", re.IGNORECASE)
_LAYOUT = re.compile(r"""[\s/|,;\[\]()"']""")


@dataclass(frozen=True, slots=True)
class GridState:
    """`grid[row][column]` is 0, or the number of the stone's player: 1 or 2. Row 0 is the top."""

    grid: Grid
    to_move: int
    moves: tuple[str, ...]

    def to_numpy(self) -> "NDArray[Any]":
        import numpy as np

        return np.array(self.grid, dtype=np.int8)


@cache
def grid_row(first: int, second: int, columns: int, step: int) -> tuple[int, ...]:
    """A row from each player's stones in it, which lie `step` bits apart. A board has few rows that differ."""
    return tuple((first >> bit & 1) + 2 * (second >> bit & 1) for bit in range(0, columns * step, step))


def grid_text(grid: Grid, symbols: str, mover: int | None = None) -> str:
    """`symbols` has one letter for each player."""
    rows = ["".join(f".{symbols}"[cell] for cell in row) for row in grid]
    return "\n".join(rows if mover is None else [*rows, f"{symbols[mover]} to move"])


def parse_grid(text: str, rows: int, columns: int, symbols: str) -> tuple[Grid, int | None]:
    """Read rows from the top, split by anything or nothing. A closing "X to move" gives FIRST or SECOND."""
    mover = None
    if found := _TO_MOVE.search(text[-100:]):
        mover = symbols.lower().find(found[1][0].lower())
        if mover < 0:
            raise TreevizError(f"the side to move is {' or '.join(symbols)}, not {found[1]!r}.")
        text = text[: -len(found[0])]
    codes = dict.fromkeys(_EMPTY, 0) | {"1": 1, "2": 2, symbols[0].lower(): 1, symbols[1].lower(): 2}
    letters = _LAYOUT.sub("", text.replace("\\n", "\n")).lower()
    if stray := next((letter for letter in letters if letter not in codes), None):
        raise TreevizError(f"the position holds {stray!r}. A cell is {symbols[0]}, {symbols[1]}, or . when empty.")
    if "0" in letters and set(letters) - set("012"):
        raise TreevizError("the position mixes the digit 0 with other signs. Use 0, 1 and 2 alone, or . for empty.")
    if len(letters) != rows * columns:
        raise TreevizError(
            f"the position {shorten(' '.join(text.split()))!r} has {len(letters)} cells, "
            f"but the board has {rows} rows of {columns}."
        )
    cells = [codes[letter] for letter in letters]
    return tuple(tuple(cells[row * columns : (row + 1) * columns]) for row in range(rows)), mover


def mover_by_count(grid: Grid, stated: int | None) -> int:
    """Who moves in a game where each move adds one stone. Either side may have begun."""
    first, second = (sum(row.count(player) for row in grid) for player in (1, 2))
    if abs(first - second) > 1 and stated is None:
        raise TreevizError(f"the position has {first} X and {second} O, so end it with 'X to move' or 'O to move'.")
    return int(first > second) if stated is None else stated


def grid_cells(grid: Grid, symbols: Sequence[str], last: Collection[tuple[int, int]]) -> list[Cell]:
    """Row by row. `last` holds the (row, column) of each cell that the last move touched."""
    return [
        Cell(row, column, symbols[stone - 1] if stone else "", stone - 1 if stone else None, (row, column) in last)
        for row, stones in enumerate(grid)
        for column, stone in enumerate(stones)
    ]
