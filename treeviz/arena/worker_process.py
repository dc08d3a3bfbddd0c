"""Games are played in processes of their own, which may hang or die while the match goes on."""

import os
import pickle
import re
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from treeviz.arena.game_record import Fault, Forfeit, GameRecord
from treeviz.arena.lineup import Lineup
from treeviz.arena.referee import Assignment
from treeviz.arena.user_code import is_users_file
from treeviz.arena.worker import JOURNAL, STACK, read_journal
from treeviz.reporting.wording import duration
from treeviz_traces.errors import TreevizError

_FRAME = re.compile(r'File "(.+)", line (\d+) in (.+)')
# One game a core leaves no room for a numerical library's own threads.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class WorkerDied(Exception):
    """`game` is the forfeited game, if an agent was thinking when the process ended."""

    def __init__(self, ending: str, game: GameRecord | None) -> None:
        super().__init__(ending)
        self.game = game


class WorkerProcess:
    """A fresh interpreter, so that nothing depends on `fork` and the user's main script is never run again."""

    def __init__(self, lineup: Lineup) -> None:
        self._folder = TemporaryDirectory(prefix="treeviz-worker-", ignore_cleanup_errors=True)
        self._greeting = pickle.dumps(lineup)
        self._timeout = lineup.rules.timeout
        # A fixed hash seed makes an agent that loops over a set play alike in every process.
        fixed = {"PYTHONHASHSEED": "0", "PYTHONPATH": os.pathsep.join(sys.path)}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "treeviz.arena.worker", self._folder.name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**_ONE_THREAD, **os.environ, **fixed},
            start_new_session=True,
        )

    def play(self, assignment: Assignment) -> GameRecord:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        try:
            requests.write(self._greeting + pickle.dumps(assignment))
            requests.flush()
            self._greeting = b""
            reply: GameRecord | str = pickle.load(replies)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise self._post_mortem(assignment) from None
        if isinstance(reply, str):
            raise TreevizError(reply)
        return reply

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._process:  # closes the pipes, and waits
            pass
        self._folder.cleanup()

    def _post_mortem(self, assignment: Assignment) -> WorkerDied:
        status = self._process.wait()
        folder = Path(self._folder.name)
        stack = (folder / STACK).read_text(errors="replace") if (folder / STACK).exists() else ""
        fault: Fault = "timeout" if stack else "crash"
        if stack:
            # The main thread comes last, with its innermost call first.
            frames = _FRAME.finditer(stack.rpartition("Thread 0x")[2])
            frame = next((frame for frame in frames if is_users_file(frame[1])), None)
            place = f" It was at {frame[1]}, line {frame[2]}, in {frame[3]}." if frame else ""
            ending = f"no move within the timeout of {duration(self._timeout)}.{place}"
        else:
            ending = f"its process ended with {f'signal {-status}' if status < 0 else f'status {status}'}."
        game, seat = read_journal(folder / JOURNAL, assignment)
        if seat is None:
            return WorkerDied(ending, None)
        game.concede(Forfeit(seat, fault, ending))
        return WorkerDied(ending, game)


class Crew:
    """Any number of threads may call `play`: each gets a process, which is kept for the next game."""

    def __init__(self, lineup: Lineup) -> None:
        self._lineup = lineup
        self._lock = threading.Lock()
        self._idle: list[WorkerProcess] = []
        self._busy: set[WorkerProcess] = set()
        self._is_dismissed = False

    def play(self, assignment: Assignment) -> GameRecord:
        """A process may be killed from outside, so only a second crash in the same game is the agent's fault."""
        try:
            return self._attempt(assignment, is_fresh=False)
        except WorkerDied as death:
            if death.game and death.game.forfeit and death.game.forfeit.fault == "timeout":
                return death.game
        try:
            return self._attempt(assignment, is_fresh=True)
        except WorkerDied as death:
            if death.game is None or self._is_dismissed:
                raise TreevizError(f"a worker failed outside any agent's move: {death}") from None
            return death.game

    def dismiss(self) -> None:
        with self._lock:
            self._is_dismissed = True
            for worker in self._busy:
                worker.kill()
            while self._idle:
                self._idle.pop().close()

    def _attempt(self, assignment: Assignment, is_fresh: bool) -> GameRecord:
        with self._lock:
            if self._is_dismissed:
                raise TreevizError("the match was stopped.")
            worker = self._idle.pop() if self._idle and not is_fresh else WorkerProcess(self._lineup)
            self._busy.add(worker)
        game = None
        try:
            game = worker.play(assignment)
            return game
        finally:
            with self._lock:
                self._busy.remove(worker)
                if game is None or self._is_dismissed:
                    worker.close()
                else:
                    self._idle.append(worker)
