"""What every benchmark shares: a measurement beside its peer's, and ways to time."""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Measurement:
    """`peer` was measured in the same run and unit. `goal` is in words, such as "3× the peer"."""

    name: str
    ours: float
    unit: str
    goal: str = ""
    peer: float | None = None
    peer_name: str = ""


def fastest(job: Callable[[], object], repeats: int = 3) -> float:
    """Seconds on the clock, at best: other work on the machine only ever adds time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def fastest_process(command: Sequence[object], repeats: int = 3, cwd: object = None) -> float:
    words = [str(word) for word in command]
    folder = None if cwd is None else str(cwd)
    return fastest(lambda: subprocess.run(words, check=True, capture_output=True, cwd=folder), repeats)


def peak_megabytes(program: str) -> float:
    """The most memory that a new Python process holds while it runs `program`. Linux only."""
    report = "\nprint(next(line for line in open('/proc/self/status') if line.startswith('VmHWM')).split()[1])"
    done = subprocess.run([sys.executable, "-c", program + report], check=True, capture_output=True, text=True)
    return int(done.stdout.split()[-1]) / 1024
