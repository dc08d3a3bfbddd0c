"""How true `sweep --script`'s times are: beside the same search, timed in a process that knows no treeviz."""

import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import Measurement, fastest_process

import treeviz

BOT = Path(__file__).parents[1] / "examples" / "connect4_bot.py"
# About the cheapest node that Python can have, so that any cost of ours shows.
CHEAP = """
def negamax(n, depth, alpha, beta):
    if depth == 0:
        return n * 7919 % 201 - 100
    best = -1000
    for move in range(6):
        value = -negamax(n * 6 + move, depth - 1, -beta, -alpha)
        if value > best:
            best = value
        if best > alpha:
            alpha = best
        if alpha >= beta:
            break
    return best

if __name__ == "__main__":
    negamax(1, 2, -1000, 1000)
"""
BOT_CALL = "minimax(drop(drop(drop(((0,) * 7,) * 6, 3, 1), 3, 2), 4, 1), 5, -math.inf, math.inf, True, 2, True)"


def plain_seconds(program: Path, call: str) -> float:
    timing = f"from {program.stem} import *; import time; start = time.perf_counter(); {call}"
    timing += "; print(time.perf_counter() - start)"
    command = [sys.executable, "-B", "-c", timing]
    return min(float(subprocess.check_output(command, cwd=program.parent)) for _ in range(5))


def swept_seconds(program: Path, depth: int, *arguments: str) -> float:
    return treeviz.sweep_script(program, arguments, depths=depth).rows[-1]["seconds"]


def measure() -> list[Measurement]:
    with tempfile.TemporaryDirectory() as folder:
        cheap = Path(folder, "cheap.py")
        cheap.write_text(CHEAP)
        pairs = {
            "the Connect Four bot, depth 5": (swept_seconds(BOT, 5, "--moves", "3 3 4"), plain_seconds(BOT, BOT_CALL)),
            "a bare negamax, depth 8": (swept_seconds(cheap, 8), plain_seconds(cheap, "negamax(1, 8, -1000, 1000)")),
        }
    verify = [sys.executable, "-m", "treeviz", "verify", BOT, "--moves", "3 3 4"]
    return [
        *(
            Measurement(f"The sweep's time for {name}", 1e3 * ours, "ms", "within 20%", 1e3 * plain, "no treeviz")
            for name, (ours, plain) in pairs.items()
        ),
        Measurement("`verify` on the Connect Four bot, whole command", fastest_process(verify), "s"),
    ]
