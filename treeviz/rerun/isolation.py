"""Keeps a repeat from touching what belongs to the program's own run."""

import builtins
import gc
import io
import os
import random
import select
import sys
from contextlib import suppress
from typing import IO, Any

_PATIENCE_SECONDS = 2.0


class TypedInput(io.TextIOBase):
    """Standard input that remembers its lines, so that the program can be brought to the same search again."""

    def __init__(self, source: IO[bytes]) -> None:
        """`source` has no buffer, so that a line which waits can be seen."""
        self.lines: list[str] = []
        self.has_searched = False
        self._source = source
        self._is_terminal = source.isatty()

    def readable(self) -> bool:
        return True

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        line = "" if self._is_silent() else self._source.readline(size).decode(errors="replace")
        self.lines.append(line)
        return line

    def read(self, size: int | None = -1) -> str:
        return "".join(iter(self.readline, "")) if size is None or size < 0 else self.readline(size)

    def _is_silent(self) -> bool:
        """With nobody at a terminal, a program that waits for input after its search is told that none comes."""
        if self._is_terminal or not self.has_searched:
            return False
        try:
            return not select.select([self._source], [], [], _PATIENCE_SECONDS)[0]
        except OSError:  # Windows cannot ask a pipe this
            return False


def silence() -> None:
    """Send what this process writes, to the terminal or to any file, nowhere."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    files = [item for item in gc.get_objects() if type(item) is io.FileIO and not item.closed and item.writable()]
    for descriptor in {0, 1, 2, *(file.fileno() for file in files)}:
        os.dup2(nowhere, descriptor)
    real_open = io.open

    def open_for_reading_only(file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
        is_written = not isinstance(file, int) and not set(mode).isdisjoint("wax+")
        return real_open(os.devnull if is_written else file, mode.replace("x", "w"), *arguments, **options)

    builtins.open = io.open = open_for_reading_only


def reseed() -> None:
    """Give every generator of random numbers a new state, to learn whether the search depends on one."""
    numpy = sys.modules.get("numpy.random")
    for item in gc.get_objects():
        if issubclass(type(item), random.Random):
            item.seed()
        elif numpy is not None and issubclass(type(item), numpy.BitGenerator):
            with suppress(TypeError):
                item.state = type(item)().state
