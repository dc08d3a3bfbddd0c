"""The checker, which shares no code with the engine, finds no error in its traces."""

import pytest

import treeviz
from agent_specs import AGENTS
from plain_games import random_line


def errors(game, agent, moves=None):
    report = treeviz.check(treeviz.search(game, agent, moves=moves, record=True).trace)
    return [f"{agent}: {finding.rule}: {finding.message}" for finding in report.errors]


@pytest.mark.parametrize(
    ("game", "most_moves", "options"),
    [
        ("connect4", 10, "depth=4,eval=defensive"),
        ("connect4", 40, "depth=4"),
        ("connect4", 30, "depth=2,quiescence=on"),
        ("connect4", 30, "depth=5,win_distance=off"),
        ("connect4", 20, "nodes=500"),
        ("tictactoe", 5, "depth=6"),
        ("kalah:pits=4,seeds=2", 6, "depth=4"),
        ("kalah", 20, "depth=2,quiescence=on"),
        ("konane:size=4", 4, "depth=end"),
        ("min[[3,[inf,0.5],3],[[3,3],[-inf,2],7],0.25,[[1,0.25],3]]", 0, ""),
        ("[chance[0.5:[1,[4,2]],0.5:[3,2]],[chance[1,[5,6]],2],2.5]", 0, ""),
    ],
)
def test_no_option_gets_an_error(game, most_moves, options):
    for seed, agent in enumerate(AGENTS[len(game + options) % 23 :: 23]):
        assert errors(game, f"{agent},{options}", random_line(game, seed, most_moves)) == []


def test_a_random_opponent_gets_no_error():
    assert errors("tictactoe", "expectimax:opponent=random,table=on", "4 0") == []
