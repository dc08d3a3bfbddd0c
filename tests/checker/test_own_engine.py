"""Our own engine's traces get no error, under every option."""

from random import Random

import pytest

import treeviz

GAMES = [
    ("tictactoe", "4", 8),
    ("connect4", "3 3 4 4", 5),
    ("connect4", "3 1", 4),
    ("kalah:pits=4,seeds=3", None, 6),
    ("kalah:pits=3,seeds=2", None, "end"),
    ("konane:size=4", None, 7),
    ("[[3,[12,[1,7]],8],[2,4,[6,[5,5]]],[14,[5,[3,9]],2]]", None, "end"),
]
ALPHA_BETA_OPTIONS = [
    ["table=on", "table=on,table_size=16"],
    ["deepen=on", "aspiration=2", "nodes=300"],
    ["order=history", "order=killers", "order=eval", "order=best", "order=worst"],
    ["quiescence=on"],
    ["strict=on"],
    ["fail=hard"],
    ["win_distance=off"],
    ["win_cutoffs=on", "win_cutoffs=off"],
]
MCTS_OPTIONS = [["c=0.3", "c=20"], ["temperature=1"], ["reuse=on"]]
PUCT_OPTIONS = [["batch=8", "batch=3"], ["noise=on"]]


def checked_search(folder, seed, game, moves, agent, choices):
    """Options that the engine refuses together are drawn again."""
    dice = Random(seed)
    for _ in range(50):
        spec = ",".join([agent, *(dice.choice(group) for group in choices if dice.random() < 0.4)])
        try:
            treeviz.search(game, spec, moves=moves, output=folder / "search.tvz")
        except treeviz.TreevizError:
            continue
        report = treeviz.check(folder / "search.tvz")
        assert report.errors == [], spec
        return report
    raise AssertionError(f"no options suit {agent} on {game}")


@pytest.mark.parametrize("agent", ["alphabeta", "pvs", "mtdf"])
@pytest.mark.parametrize(("game", "moves", "depth"), GAMES)
def test_alpha_beta_family(tmp_path, agent, game, moves, depth):
    for seed in range(10):
        report = checked_search(
            tmp_path, f"{seed}{game}{agent}", game, moves, f"{agent}:depth={depth}", ALPHA_BETA_OPTIONS
        )
        assert not report.checked_nothing
        assert {finding.rule for finding in report.advice} <= {"poor-ordering", "slow-win"}


@pytest.mark.parametrize("agent", ["minimax:depth=3", "expectimax:depth=3,opponent=random"])
@pytest.mark.parametrize(("game", "moves", "depth"), GAMES)
def test_searches_with_no_window(tmp_path, agent, game, moves, depth):
    agent = agent.replace("3", "end") if game.startswith("[") else agent
    assert not checked_search(tmp_path, game, game, moves, agent, [["table=on"]]).checked_nothing


@pytest.mark.parametrize("agent", ["mcts", "puct", "hybrid"])
@pytest.mark.parametrize(("game", "moves", "depth"), GAMES)
def test_mcts_family(tmp_path, agent, game, moves, depth):
    choices = MCTS_OPTIONS + (PUCT_OPTIONS if agent == "puct" else [])
    for seed in range(3):
        checked_search(tmp_path, f"{seed}{game}", game, moves, f"{agent}:simulations=600,seed={seed}", choices)
