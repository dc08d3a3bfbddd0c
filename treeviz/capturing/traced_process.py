"""The start of the process that `treeviz run` makes: it connects the probe, and becomes the user's program."""

import atexit
import json
import os
import sys
from typing import NoReturn

from treeviz.capturing.edits import PROBE_NAME
from treeviz.capturing.instrumenting import Instrumenter
from treeviz.capturing.launching import Launcher, Program
from treeviz.capturing.options import Scope
from treeviz.capturing.probe import PROBE
from treeviz.capturing.workers import note_spawned_workers, stay_out_of_forks


def main() -> None:
    settings = json.loads(sys.argv[1])
    PROBE.start(_descriptor(settings["pipe"]), settings["most_positions"])
    stay_out_of_forks()
    atexit.register(_finish)
    os._exit = _exit_at_once
    instrumenter = Instrumenter(Scope(**settings["scope"]))
    Launcher(instrumenter.project, instrumenter.code_of, {PROBE_NAME: PROBE}).run(Program(**settings["program"]))


def _descriptor(pipe: int) -> int:
    if sys.platform == "win32":
        import msvcrt

        pipe = msvcrt.open_osfhandle(pipe, os.O_WRONLY)
    os.set_inheritable(pipe, False)
    return pipe


def _finish() -> None:
    note_spawned_workers()
    PROBE.finish()


def _exit_at_once(status: int, exit_process: object = os._exit) -> NoReturn:
    _finish()
    exit_process(status)  # type: ignore[operator]
    raise AssertionError
