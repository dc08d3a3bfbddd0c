"""Matches: against a Python loop over OpenSpiel's C++ bots, on one worker and on two; and the fixed costs."""

import sys
from tempfile import TemporaryDirectory

import pyspiel
from measuring import Measurement, fastest, fastest_process

import treeviz

SIMULATIONS = 2000
GAMES = 120
PEER_GAMES = 12
QUICK_GAMES = 2000


def openspiel_games(games: int) -> None:
    """Its rewards are ±1 where ours are ±½, so twice our exploration constant gives the same search."""
    game = pyspiel.load_game("mancala")
    for seed in range(games):
        rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
        bot = pyspiel.MCTSBot(game, rollouts, 2 * 2**0.5, SIMULATIONS, 1000, False, seed, False)
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(bot.step(state))


def games_a_second(folder: str, agent: str, games: int, workers: int) -> float:
    """With the workers' start and the match file."""

    def play() -> None:
        with TemporaryDirectory(dir=folder) as fresh:
            treeviz.match("kalah", agent, games=games, opening_plies=0, workers=workers, output=f"{fresh}/match.tvm")

    return games / fastest(play, repeats=2)


def measure() -> list[Measurement]:
    with TemporaryDirectory() as folder:
        one, two = (games_a_second(folder, f"mcts:simulations={SIMULATIONS}", GAMES, workers) for workers in (1, 2))
        peer = PEER_GAMES / fastest(lambda: openspiel_games(PEER_GAMES), repeats=2)
        quick = games_a_second(folder, "random", QUICK_GAMES, 1)
        command = [sys.executable, "-m", "treeviz"]
        start = fastest_process([sys.executable, "-c", "import numpy, pyarrow"])
        small = fastest_process([*command, "match", "tictactoe", "first", "random", "--games", 1], cwd=folder)
        evals = fastest_process([*command, "evals", "konane", "mobility", "material", "distance"], cwd=folder)
    self_play = f"Kalah MCTS self-play, {SIMULATIONS} simulations"
    return [
        Measurement(f"{self_play}, one worker", one, "games/s", "4× the peer", peer, "a loop over OpenSpiel's bots"),
        Measurement(f"{self_play}, two workers", two, "games/s", "1.8× one worker", one, "one worker"),
        Measurement("Kalah, random against random, one worker", quick, "games/s"),
        Measurement("`match` of two games, whole command", small, "s", "", start, "importing NumPy and pyarrow"),
        Measurement("`evals`, three Konane evaluations on 200 positions", evals, "s"),
    ]
