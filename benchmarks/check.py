"""How fast `check` reads, and whether its memory grows with the trace."""

import tempfile
from pathlib import Path

from measuring import Measurement, fastest, peak_megabytes

import treeviz

SEARCHES = {
    "minimax": ("connect4", "minimax:depth=8"),
    "alpha-beta": ("kalah", "alphabeta:depth=10"),
    "PVS with a table": ("connect4", "pvs:depth=12,table=on,deepen=on"),
    "MCTS": ("connect4", "mcts:simulations=200000,seed=1"),
}


def measure() -> list[Measurement]:
    measurements = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "trace.tvz")
        for name, (game, agent) in SEARCHES.items():
            treeviz.search(game, agent, output=path)
            with treeviz.load(path) as trace:
                rate = trace.steps / fastest(lambda: treeviz.check(path)) / 1e6
            measurements.append(Measurement(f"check, {name}", rate, "M events/s", "10"))
        for depth in (7, 9):
            nodes = treeviz.search("connect4", f"minimax:depth={depth}", output=path).nodes
            memory = peak_megabytes(f"import treeviz; treeviz.check({str(path)!r})")
            measurements.append(Measurement(f"check, {nodes:,} nodes: peak memory", memory, "MB", "no growth"))
    return measurements
