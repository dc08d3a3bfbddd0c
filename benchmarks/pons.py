"""Solve Pascal Pons' Connect Four test positions (blog.gamesolver.org), and check each score.

    python benchmarks/pons.py Test_L3_R1 Test_L2_R1 [--agent SPEC]

A line holds the columns played, from 1, and the score for the side to move: 0 for a draw, else 22 less the
stones that the winner will have played, negative for a loss. The files are not part of this project.
"""

import argparse
import sys
from pathlib import Path

import treeviz
from treeviz_engine.evaluation import WIN

SOLVER = "mtdf:depth=end,order=promise"


def pons_score(value: float, played: int) -> int:
    if value == 0:
        return 0
    winners_stones = (played + int(WIN - abs(value)) + 1) // 2
    return (22 - winners_stones) * (1 if value > 0 else -1)


def solve_file(file: Path, agent: str) -> int:
    """Print a summary, and return how many scores were wrong."""
    lines = [line.split() for line in file.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
    wrong, nodes, times = 0, 0, []
    for columns, score in lines:
        found = treeviz.search("connect4", agent, moves=[int(column) - 1 for column in columns])
        nodes += found.nodes
        times.append(found.seconds)
        if found.value is None or not found.solved or pons_score(found.value, len(columns)) != int(score):
            wrong += 1
            print(f"{columns}: the score is {score}, but the value was {found.value}")
    print(
        f"{file.name}: {len(lines) - wrong:,} of {len(lines):,} right; {nodes / len(lines):,.0f} nodes and "
        f"{1000 * sum(times) / len(lines):.3g} ms a position, {1000 * max(times):,.0f} ms at most"
    )
    return wrong


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--agent", default=SOLVER)
    arguments = parser.parse_args()
    sys.exit(any([solve_file(file, arguments.agent) for file in arguments.files]))  # noqa: C419
