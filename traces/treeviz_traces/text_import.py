"""Reads the text log: `ENTER | col=4 | val=MIN (a=-inf, b=inf)`, with any indentation."""

# Compiled by mypyc.

import json
import re
from typing import Final

from treeviz_traces.composer import Composer
from treeviz_traces.draft import EVENTS, SIDES, Draft
from treeviz_traces.errors import TraceError, UnreadableLine, shorten
from treeviz_traces.vocabulary import ABORTED, ENTER, EXIT, PRUNED, RAISED, UNKNOWN_MOVE

_LINE: Final = re.compile(r"\b(enter|leaf|exit|pruned|child|search)\s*+\|(\s*+\w++\s*+=.*)", re.IGNORECASE)
_LOOKS_LIKE_EVENT: Final = re.compile(
    r"\|\s*+(?:col|val|a|b)\s*+=|\b(?:col|val)=.{0,200}\(a=|^\W*+(?:ENTER|LEAF|EXIT)\s*+\|"
)
_FIELD: Final = re.compile(r'\s*+(\w++)\s*+=\s*+("(?:[^"\\]|\\.)*+"\s*+|[^|]*+)(?:\||$)')
_VALUE_AND_WINDOW: Final = re.compile(
    r"([^()]*+)\(\s*+(?:a|alpha)\s*+=([^,;]*+)[,;]\s*+(?:b|beta)\s*+=([^()]*+)\)", re.IGNORECASE
)
_COLOUR_CODE: Final = re.compile(r"\x1b\[[0-9;]*m")
_FULL_NAMES: Final = {"col": "move", "val": "value", "a": "alpha", "b": "beta"}


class TextLogReader:
    def __init__(self, composer: Composer) -> None:
        self._composer = composer
        self._open_moves: list[int] = []

    def read(self, line: str) -> bool:
        """Say whether the line was ours. Any other is the program's own output."""
        if "\x1b" in line:
            line = _COLOUR_CODE.sub("", line)
        found = _LINE.search(line)
        if found is None:
            if _LOOKS_LIKE_EVENT.search(line):
                raise _unreadable(line)
            return False
        word = found[1].upper()
        if word == "CHILD":  # it repeats a value, and is no node
            return True
        fields = _split_fields(found[2].rstrip(), line)
        if word == "SEARCH":
            if "number" in fields:
                self._composer.begin_search({"kind": "mcts"} if fields.get("kind") == "mcts" else {})
                self._open_moves.clear()
            return "number" in fields
        # With no line end and no closing bracket, the last number may have lost digits.
        if not line.endswith("\n") and not line.rstrip().endswith(")"):
            raise _unreadable(line)
        self._composer.add(self._draft(EVENTS.code(word), fields, line))
        if not self._composer.depth:
            self._composer.close_root(None)
        return True

    def _draft(self, event: int, fields: dict[str, str], line: str) -> Draft:
        draft = Draft(event)
        move, value = self._move(fields.pop("move", "None"), line), fields.pop("value", None)
        for name, field in fields.items():
            draft.set_detail(name, field.split(",") if name == "marks" else field)
        if event != PRUNED and value is None:
            raise _unreadable(line)
        if event == ENTER:
            draft.side = SIDES.code(value)
            self._open_moves.append(move)
        elif event != PRUNED and not (draft.reason in (ABORTED, RAISED) and value == "N/A"):
            draft.set_value(value)
        if event != EXIT:
            draft.move = move
        elif self._open_moves and (opened := self._open_moves.pop()) != move and self._open_moves:
            names = [self._composer.writer.labels[code] if code >= 0 else "None" for code in (move, opened)]
            raise TraceError(f"this EXIT closes move {names[0]}, but move {names[1]} is open: a line is missing.")
        return draft

    def _move(self, text: str, line: str) -> int:
        if text.lower() == "none":
            return UNKNOWN_MOVE
        try:
            return self._composer.writer.label(json.loads(text) if text.startswith('"') else text)
        except ValueError:
            raise _unreadable(line) from None


def _split_fields(text: str, line: str) -> dict[str, str]:
    fields, position = {}, 0
    while position < len(text):
        found = _FIELD.match(text, position)
        if found is None:
            raise _unreadable(line)
        name = found[1].lower()
        fields[_FULL_NAMES.get(name, name)] = found[2].strip()
        position = found.end()
    if "(" in fields.get("value", ""):
        parts = _VALUE_AND_WINDOW.fullmatch(fields["value"])
        if parts is None:
            raise _unreadable(line)
        fields |= {"value": parts[1].strip(), "alpha": parts[2], "beta": parts[3]}
    return fields


def _unreadable(line: str) -> UnreadableLine:
    message = f"the line is not of the form ENTER | col=4 | val=MIN (a=-inf, b=inf): {shorten(line.strip())}"
    return UnreadableLine(message, line.rstrip().endswith(")"))
