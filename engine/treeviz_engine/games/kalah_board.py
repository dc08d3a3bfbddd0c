"""A Kalah position for people and their code: as text, as a picture and as a state."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from treeviz_engine.picture import Cell, Click, Picture
from treeviz_traces.errors import TreevizError, shorten

if TYPE_CHECKING:
    from numpy.typing import NDArray

SIDES = ("South", "North")

_TO_MOVE = re.compile(r"\b(south|north|s|n)(\s+to\s+(move|play))?\.?\s*$", re.IGNORECASE)
_STRAY = re.compile(r"[^0-9\s/|,;\[\]()]+|[0-9]{7,}")


@dataclass(frozen=True, slots=True)
class KalahState:
    """Index 0 is player 1 (South) and index 1 is player 2 (North). Each side's pits are in its sowing order."""

    pits: tuple[tuple[int, ...], tuple[int, ...]]
    stores: tuple[int, int]
    to_move: int
    moves: tuple[str, ...]

    def to_numpy(self) -> "NDArray[Any]":
        """A row for each player: the pits, then the store."""
        import numpy as np

        return np.column_stack([self.pits, self.stores])


def kalah_text(state: KalahState) -> str:
    """Seeds travel anticlockwise: South's store is on the right."""
    south, north = ("".join(f" {seeds:2}" for seeds in pits) for pits in (state.pits[0], state.pits[1][::-1]))
    stores = f"{state.stores[1]:2}{' ' * len(south)} {state.stores[0]:2}"
    return f"  {north}\n{stores}\n  {south}\n{SIDES[state.to_move - 1]} to move"


def parse_kalah(text: str, pits: int) -> tuple[list[int], int]:
    """Read `kalah_text`, or one row. Return South's pits and store, then North's, and the side to move."""
    side = _TO_MOVE.search(text[-100:])
    board = (text[: -len(side[0])] if side else text).replace("\\n", "\n")
    if stray := _STRAY.search(board):
        raise TreevizError(f"the position holds {shorten(stray[0])!r}, which is no number of seeds.")
    rows = [row for line in re.split(r"[\n/]", board) if (row := [int(n) for n in re.findall(r"[0-9]+", line)])]
    shape = [len(row) for row in rows]
    if shape == [pits, 2, pits]:
        north, (north_store, south_store), south = rows
        holes = [*south, south_store, *north[::-1], north_store]
    elif shape == [2 * pits + 2]:
        holes = rows[0]
    else:
        raise TreevizError(
            f"a position with {pits} pits is one row of {2 * pits + 2} numbers in sowing order (South's pits and "
            f"store, then North's), or the board as drawn, in rows of {pits}, 2 and {pits}. "
            f"This one has {shorten(', '.join(map(str, shape)) or 'none')}."
        )
    return holes, int(side is not None and side[1][0] in "nN")


def kalah_picture(state: KalahState, last: Sequence[tuple[int, int]]) -> Picture:
    """`last` holds the (side, pit) that was just sown, if any. The labels are the moves of the side to move."""
    pits, mover = len(state.pits[0]), state.to_move - 1
    cells = [
        Cell(1 - side, pits - pit if side else pit + 1, str(seeds), side, (side, pit) in last)
        for side in (0, 1)
        for pit, seeds in enumerate(state.pits[side])
    ]
    cells += [Cell(0, 0 if side else pits + 1, str(state.stores[side]), side, height=2) for side in (0, 1)]
    clicks = [Click(move, (mover * pits + int(move),)) for move in state.moves]
    labels = ("", *map(str, range(pits)), "")
    return Picture("pits", 2, pits + 2, cells, clicks, column_labels=labels[::-1] if mover else labels)
