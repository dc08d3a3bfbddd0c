"""Progress on standard error, which costs nothing while the work is short."""

import sys
from time import monotonic
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 0.5
_BAR_SECONDS = 0.1
_LINE_SECONDS = 5.0


class ProgressDisplay:
    def __init__(self, label: str, unit: str) -> None:
        self._label = label
        self._unit = unit
        self._on_terminal = sys.stderr.isatty()
        self._due = monotonic() + (_QUIET_SECONDS if self._on_terminal else _LINE_SECONDS)
        self._bar: Progress | None = None

    def update(self, done: int, total: int | None = None) -> None:
        if monotonic() < self._due:
            return
        self._due = monotonic() + (_BAR_SECONDS if self._on_terminal else _LINE_SECONDS)
        text = f"{self._label}: {done:,}{f' of {total:,}' if total else ''} {self._unit}"
        if not self._on_terminal:
            print(text, file=sys.stderr, flush=True)
            return
        self._bar = self._bar or _start_bar()
        self._bar.update(self._bar.task_ids[0], description=text, completed=done, total=total, refresh=True)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.stop()


def _start_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    text = TextColumn("{task.description}", markup=False)
    console = Console(stderr=True)
    bar = Progress(text, BarColumn(), console=console, transient=True, auto_refresh=False, redirect_stdout=False)
    bar.add_task("", total=None)
    bar.start()
    return bar
