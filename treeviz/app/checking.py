"""Checks each open trace once, in the pauses between the requests that somebody is waiting for."""

import time
from threading import Lock
from weakref import WeakKeyDictionary

from treeviz.checker.api import check
from treeviz.checker.report import CheckReport
from treeviz_traces.trace import Trace

_QUIET_SECONDS = 0.15
_LONGEST_WAIT_SECONDS = 0.5
_UNNOTICED_EVENTS = 500_000


class Checks:
    def __init__(self) -> None:
        self._reports: WeakKeyDictionary[Trace, CheckReport] = WeakKeyDictionary()
        self._locks: WeakKeyDictionary[Trace, Lock] = WeakKeyDictionary()
        self._quiet_from = 0.0

    def give_way(self) -> None:
        """Call this at each request that should be answered at once."""
        self._quiet_from = time.monotonic() + _QUIET_SECONDS

    def report(self, trace: Trace) -> CheckReport:
        with self._locks.setdefault(trace, Lock()):
            if trace not in self._reports:
                self._reports[trace] = check(trace, progress=self._pause)
            return self._reports[trace]

    def flagged(self, trace: Trace, search: int) -> list[int]:
        """The steps of a search's findings, or none while it is being checked."""
        report = self._reports.get(trace)
        return sorted(report.flagged_steps(search)) if report else []

    def _pause(self, done: int, total: int | None) -> None:
        # The compiled checker holds the interpreter's lock, and would slow every step.
        deadline = time.monotonic() + _LONGEST_WAIT_SECONDS
        while done > _UNNOTICED_EVENTS and (wait := min(self._quiet_from, deadline) - time.monotonic()) > 0:
            time.sleep(wait)
