"""Kalah: random play, minimax and MCTS against each other and themselves, beside a published table.

python examples/kalah_table.py [GAMES]

The published rows are of 1000 games each, from the start position. Stop it at any time: the next run goes on.
"""

import argparse
import sys
from math import sqrt

import treeviz

# The study's "depth 7" is depth 8 here. Alpha-beta plays the same moves as minimax, in less time.
AGENTS = {"random": "random", "minimax": "alphabeta:depth=8", "MCTS": "mcts:simulations=8000"}
PUBLISHED_GAMES = 1000
# Per cent of games that the first player won, lost and drew.
PUBLISHED = {
    ("random", "random"): (47.4, 46.8, 5.8),
    ("random", "minimax"): (0.1, 99.7, 0.2),
    ("random", "MCTS"): (0, 99.9, 0.1),
    ("minimax", "random"): (100, 0, 0),
    ("minimax", "minimax"): (100, 0, 0),
    ("minimax", "MCTS"): (100, 0, 0),
    ("MCTS", "random"): (100, 0, 0),
    ("MCTS", "minimax"): (27.9, 57.2, 14.9),
    ("MCTS", "MCTS"): (70.4, 21.9, 7.7),
}


def standard_errors_apart(ours: float, published: float, games: int) -> float:
    """How far apart two percentages are, for samples of their sizes."""
    pooled = (ours * games + published * PUBLISHED_GAMES) / (games + PUBLISHED_GAMES)
    error = sqrt(pooled * (100 - pooled) * (1 / games + 1 / PUBLISHED_GAMES))
    return abs(ours - published) / error if error else 0.0


def show_progress(done: int, total: int | None) -> None:
    if sys.stderr.isatty():
        print(f"{done} of {total} games", end="\r", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=int, nargs="?", default=PUBLISHED_GAMES, help="games for each row")
    games = parser.parse_args().games
    report = treeviz.match("kalah", AGENTS, games=games, opening_plies=0, self_play=True, progress=show_progress)
    rows = {(row.first, row.second): row for row in report.pairings}

    print("| First, second | Win, lose, draw | Published | Standard errors apart | Distinct games |")
    print("|---|---|---|--:|--:|")
    for players, published in PUBLISHED.items():
        row = rows[players]
        ours = [100 * count / games for count in (row.wins, row.losses, row.draws)]
        apart = max(standard_errors_apart(*shares, games) for shares in zip(ours, published, strict=True))
        shown = [", ".join(f"{share:.1f}" for share in shares) for shares in (ours, published)]
        print(f"| {', '.join(players)} | {shown[0]} | {shown[1]} | {apart:.1f} | {row.distinct} |")
    print(f"\n{report.tally()}. They are in {report.file}.")


if __name__ == "__main__":
    main()
