"""UCT beside OpenSpiel's C++, with one uniform rollout a simulation. Rates are by CPU time."""

import pyspiel
from cpu_time import least_cpu
from measuring import Measurement

import treeviz

SIMULATIONS = 20_000
UNIT = "k simulations/s"
GAMES = {"Connect Four": ("connect4", "connect_four"), "Kalah": ("kalah", "mancala")}


def beside_peer(title: str) -> Measurement:
    ours, theirs = GAMES[title]
    game = pyspiel.load_game(theirs)
    bot = pyspiel.MCTSBot(
        game,
        pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=1),
        uct_c=2 * 2**0.5,  # the same exploration as ours, on rewards twice as large
        max_simulations=SIMULATIONS,
        max_memory_mb=1000,
        solve=False,
        seed=1,
        verbose=False,
    )
    seconds, peer_seconds = least_cpu(
        lambda: treeviz.search(ours, f"mcts:simulations={SIMULATIONS}"),
        lambda: bot.mcts_search(game.new_initial_state()),
        repeats=15,
    )
    thousands = SIMULATIONS / 1000
    return Measurement(
        f"UCT, {title}", thousands / seconds, UNIT, "4× the peer", thousands / peer_seconds, "OpenSpiel C++"
    )


def measure() -> list[Measurement]:
    return [beside_peer(title) for title in GAMES]
