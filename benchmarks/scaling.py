"""Each feature on games that it was not tuned to, at a usual size and at about ten times that.

The figure is the time for each unit of work at the larger size, and its peer is the same at the smaller one. A ratio
above 1 means that the feature grows faster than its input.
"""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from measuring import Measurement, fastest

import treeviz

KONANE = {"game": "konane", "moves": "x44 x43 64-44"}
CHESS = {"game": "chess", "position": "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R1BQ1RK1 w - - 0 9"}
SEARCHES = {
    "Konane, alpha-beta": (KONANE, "alphabeta:depth=8", "alphabeta:depth=10"),
    "Konane, PVS with table and deepening": (KONANE, *(f"pvs:depth={d},table=on,deepen=on" for d in (9, 11))),
    "Konane, UCT": (KONANE, "mcts:simulations=2000", "mcts:simulations=20000"),
    "Konane, PUCT": (KONANE, "puct:simulations=1600", "puct:simulations=16000"),
    "Konane, hybrid": (KONANE, "hybrid:simulations=1000", "hybrid:simulations=10000"),
    "Chess, alpha-beta": (CHESS, "alphabeta:depth=3", "alphabeta:depth=4"),
}


def per_unit(name: str, unit: str, jobs: list[tuple[Callable[[], object], int]]) -> Measurement:
    small, large = (1e6 * fastest(job, 2) / size for job, size in jobs)
    return Measurement(f"{name}, {jobs[1][1]:,} {unit}s", large, f"µs/{unit}", "", small, f"at {jobs[0][1]:,}")


def measure() -> list[Measurement]:
    measurements = []
    for name, (setup, *agents) in SEARCHES.items():
        searches = [partial(treeviz.search, agent=agent, **setup) for agent in agents]
        measurements.append(per_unit(name, "node", [(search, search().nodes) for search in searches]))

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def recorded(agent: str, depth: int) -> Path:
            path = folder / f"{agent}{depth}.tvz"
            treeviz.search(agent=f"{agent}:depth={depth}", output=path, **KONANE)
            return path

        pairs = [(recorded("alphabeta", depth), recorded("pvs", depth)) for depth in (7, 9)]
        readers: dict[str, Callable[[Path, Path], object]] = {
            "`stats`": lambda trace, _: str(treeviz.stats(trace)),
            "`check`": lambda trace, _: treeviz.check(trace),
            "`compare`": lambda trace, other: str(treeviz.compare(trace, other)),
            "`export` to jsonl": lambda trace, _: treeviz.export(trace, trace.with_suffix(".jsonl")),
            "Reading that jsonl": lambda trace, _: treeviz.load(trace.with_suffix(".jsonl")),
        }
        for name, reader in readers.items():
            jobs = [(partial(reader, *pair), treeviz.load(pair[0]).steps) for pair in pairs]
            measurements.append(per_unit(name, "event", jobs))
    return measurements
