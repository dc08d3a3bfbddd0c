"""Move paths as people type them."""

import re
from collections.abc import Iterable
from typing import TypeAlias

Moves: TypeAlias = str | Iterable[object]

# A move is a quoted text, a bracketed group such as (0, 1), or a run of anything but separators.
_MOVE = re.compile(r"""["“]([^"”]*)["”]|'([^']*)'(?![^\s,;>])|((?:\([^()]*\)|\[[^\[\]]*\]|->|[^\s,;>])+)""")


def parse_moves(moves: Moves | None) -> list[str]:
    """Split "3 3 4", "3,3,4", "[3, 3, 4]", "(0, 1) (2, 2)" or '"take two" pass'. A list is taken as it is."""
    if moves is None:
        return []
    if not isinstance(moves, str):
        return [str(move) for move in moves]
    text = moves.strip()
    if re.fullmatch(r"\[[^\[\]]*\]", text):
        text = text[1:-1]
    return ["".join(groups) for groups in _MOVE.findall(text)]


def format_moves(moves: Iterable[str]) -> str:
    """The text that `parse_moves` reads back."""
    return " ".join(move if parse_moves(move) == [move] else f'"{move}"' for move in moves)
