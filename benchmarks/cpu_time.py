"""Timing rivals on one core."""

import time
from collections.abc import Callable


def least_cpu(*jobs: Callable[[], object], repeats: int = 5) -> list[float]:
    """Each job's least CPU seconds. They take turns, so that a busy spell on the machine slows them all."""
    least = [float("inf")] * len(jobs)
    for _ in range(repeats):
        for index, job in enumerate(jobs):
            start = time.process_time()
            job()
            least[index] = min(least[index], time.process_time() - start)
    return least
