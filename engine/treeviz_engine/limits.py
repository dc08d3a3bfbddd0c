"""When a search must stop, and its regular pause for Ctrl-C, progress and flushing."""

# Compiled by mypyc.

from time import perf_counter
from typing import Final, final

from mypy_extensions import i64

from treeviz_engine.agent import Progress, report_progress
from treeviz_traces.writer import EventWriter

UNLIMITED: Final = 4_000_000_000_000_000_000
_PAUSE_SECONDS: Final = 0.001
_LONGEST_STRIDE: Final = 16_384


@final
class Limits:
    """Call `spend` for each unit of work, a node or a simulation, and stop when `is_spent`."""

    def __init__(
        self,
        seconds: float | None,
        most: int | None,
        writer: EventWriter | None,
        progress: Progress | None,
    ) -> None:
        self.done: i64 = 0
        self.is_spent = False
        self.is_enforced = True  # a search turns this off until it has some move to give
        self.was_cancelled = False  # the pause raised, so the exception is no fault of the game's
        self._most = most
        self._writer = writer
        self._progress = progress
        self._paused_at: float = perf_counter()
        self._deadline: float = self._paused_at + (float("inf") if seconds is None else seconds)
        self._stride: i64 = 1
        self._next_pause: i64 = 1

    def spend(self) -> None:
        self.done += 1
        if self.done >= self._next_pause:
            self.check()

    def check(self) -> None:
        """The stride follows the speed of the game, so that pauses come about once a millisecond."""
        now: float = perf_counter()
        if now - self._paused_at < _PAUSE_SECONDS:
            self._stride = min(self._stride * 2, _LONGEST_STRIDE)
        else:
            self._stride = max(self._stride // 4, 1)
        self._paused_at = now
        most: i64 = UNLIMITED if self._most is None else self._most
        self._next_pause = min(self.done + self._stride, most)
        self.is_spent = self.is_enforced and (self.done >= most or now >= self._deadline)
        self.was_cancelled = True
        if self._writer is not None:
            self._writer.flush_if_due()
        report_progress(self._progress, self.done, self._most)
        self.was_cancelled = False
