"""Konane: which evaluation is strongest, and how much does pruning save over whole games?

python examples/konane_study.py [GAMES]
"""

import argparse

import treeviz

DEPTH = 3
PRUNING_DEPTHS = (2, 3, 4, 5)
PRUNING_GAMES = 10


def compare_evaluations(games: int) -> None:
    agents = {name: f"alphabeta:depth={DEPTH},eval={name}" for name in ("mobility", "material", "distance")}
    report = treeviz.match("konane", agents, games=games, output=False)
    print(f"| Depth {DEPTH} | Score | Elo | 95% interval | Distinct pairs |\n|---|--:|--:|---|--:|")
    for duel in report.duels:
        figures = f"{duel.score:.1%} | {duel.elo:+.0f} | {duel.low:+.0f} to {duel.high:+.0f} | {duel.distinct_pairs}"
        print(f"| `{duel.agent}` against `{duel.opponent}` | {figures} |")
    print(f"\n{report.headline()}\n")


def compare_pruning(games: int) -> None:
    """Both agents choose alike, so in each pair of games they search exactly the same positions."""
    print("| Depth | Nodes a move, minimax | Alpha-beta | ms a move, minimax | Alpha-beta | Speed-up |")
    print("|--:|--:|--:|--:|--:|--:|")
    for depth in PRUNING_DEPTHS:
        agents = {name: f"{name}:depth={depth},eval=mobility" for name in ("minimax", "alphabeta")}
        # One worker, so that the agents do not slow each other.
        report = treeviz.match("konane", agents, games=games, workers=1, output=False)
        full, pruned = sorted(report.ratings, key=lambda rating: rating.agent != "minimax")
        nodes = f"{full.nodes_per_move:,.0f} | {pruned.nodes_per_move:,.0f}"
        times = f"{full.seconds_per_move * 1000:.3f} | {pruned.seconds_per_move * 1000:.3f}"
        print(f"| {depth} | {nodes} | {times} | {full.seconds_per_move / pruned.seconds_per_move:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=int, nargs="?", default=500, help="games for each ordered pair of evaluations")
    games = parser.parse_args().games
    compare_evaluations(games)
    compare_pruning(min(games, PRUNING_GAMES))


if __name__ == "__main__":
    main()
