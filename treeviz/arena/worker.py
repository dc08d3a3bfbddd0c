"""The program that a worker process runs: it reads a line-up and then assignments, and answers each with a game."""

import faulthandler
import gc
import os
import pickle
import shutil
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any, BinaryIO, NoReturn

from treeviz.arena.game_record import GameRecord, Turn
from treeviz.arena.lineup import Lineup
from treeviz.arena.referee import Assignment, Memory, play_game
from treeviz_traces.errors import TreevizError

JOURNAL, STACK = "journal", "stack"
_GRACE_SECONDS = 0.05
_IDLE_SECONDS = 120  # a cluster's worker may never hear that its client has gone


class Watchdog:
    """Keeps a journal of the game, and ends the process if a move takes too long.

    The timer is faulthandler's, which needs no GIL: so it also stops compiled code, and says where that was.
    """

    def __init__(self, folder: Path, timeout: float) -> None:
        self._journal = (folder / JOURNAL).open("ab", buffering=0)
        self._stack = (folder / STACK).open("wb")
        self._timeout = timeout
        self._wound_until = 0.0
        self._unwritten: list[tuple[object, ...]] = []

    def thinking(self, seat: int) -> None:
        self._journal.write(pickle.dumps((self._unwritten, seat)))
        self._unwritten = []
        # Winding the timer starts a thread, which takes longer than a quick move.
        if monotonic() > self._wound_until:
            self._wound_until = monotonic() + _GRACE_SECONDS
            faulthandler.dump_traceback_later(self._timeout + _GRACE_SECONDS, exit=True, file=self._stack)

    def moved(self, turn: Turn) -> None:
        self._unwritten.append(tuple(turn))

    def rest(self) -> None:
        faulthandler.cancel_dump_traceback_later()
        self._journal.truncate(0)
        self._wound_until, self._unwritten = 0.0, []


def read_journal(path: Path, assignment: Assignment) -> tuple[GameRecord, int | None]:
    """The game as far as it got, and the seat of the agent that was thinking."""
    game, seat = GameRecord(assignment.fixture, len(assignment.opening)), None
    with suppress(FileNotFoundError, EOFError, pickle.UnpicklingError), path.open("rb") as journal:
        while True:
            turns, seat = pickle.load(journal)
            for turn in turns:
                game.add(Turn(*turn))
    return game, seat


def _take_over_streams() -> tuple[BinaryIO, BinaryIO]:
    """From here on, an agent's prints go to standard error, and it has nothing to read."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return requests, replies


def _listen(requests: BinaryIO, inbox: SimpleQueue[Any], folder: Path) -> None:
    """A thread of its own, so that the worker ends with its parent even in the middle of a game."""
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            inbox.put(pickle.load(requests))
    _leave(folder)


def _leave(folder: Path) -> NoReturn:
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


def serve(folder: Path) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    gc.set_threshold(50_000)  # by default, a search tree is scanned for cycles again and again as it grows
    requests, replies = _take_over_streams()
    lineup: Lineup = pickle.load(requests)
    inbox: SimpleQueue[Assignment] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox, folder), daemon=True).start()
    watchdog = Watchdog(folder, lineup.rules.timeout)
    memory: Memory = {}
    is_settled = False
    with suppress(Empty, BrokenPipeError):
        while assignment := inbox.get(timeout=_IDLE_SECONDS):
            reply: GameRecord | str
            try:
                if not is_settled:
                    lineup, is_settled = lineup.settled(folder), True
                    lineup.rehearse()
                reply = play_game(lineup, assignment, watchdog, memory)
            except TreevizError as error:
                reply = str(error)
            watchdog.rest()
            pickle.dump(reply, replies)
            replies.flush()
    _leave(folder)


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
