"""No option but quiescence may change a value, and the move must earn it."""

from math import inf

import pytest
from hypothesis import given
from hypothesis import strategies as st

import treeviz
from agent_specs import AGENTS
from plain_games import move_values, random_line
from sample_searches import brute_force, ragged_trees
from treeviz_engine.registry import make_agent, make_game
from treeviz_engine.trees.parsing import parse_tree

awkward_values = st.sampled_from([-inf, inf, 0, 0.25, -0.5, 1, 1.5, 1e17, -1e17, 2e9, -113])
awkward_trees = st.lists(
    st.recursive(awkward_values, lambda children: st.lists(children, min_size=1, max_size=3), max_leaves=12),
    min_size=1,
    max_size=3,
)


def assert_exact(game, truth, agents, more="", pick=max):
    for agent in agents:
        decision = make_agent(f"{agent},{more}", game).decide(game)
        assert decision.value == pick(truth.values()) == truth[decision.move_name], agent


@given(ragged_trees | awkward_trees, st.booleans(), st.integers(0, 4))
def test_trees(tree, is_max, share):
    truth = {str(place): brute_force(child, not is_max) for place, child in enumerate(tree)}
    assert_exact(
        make_game(f"{'max' if is_max else 'min'}{tree}"),
        truth,
        AGENTS[share::5],
        "",
        max if is_max else min,
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("spec", "most_moves", "depth", "evaluation"),
    [
        ("connect4", 12, 4, "defensive"),
        ("connect4", 60, 4, "threats"),
        ("tictactoe", 4, 4, "lines"),
        ("kalah:pits=4,seeds=2", 6, 4, None),
    ],
)
def test_positions_under_every_combination(spec, most_moves, depth, evaluation, seed):
    game = make_game(spec, random_line(spec, seed, most_moves))
    more = f"depth={depth}" + (f",eval={evaluation}" if evaluation else "")
    assert_exact(game, move_values(game, depth, evaluation), AGENTS, more)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("spec", ["connect4", "kalah"])
def test_quiescence(spec, seed):
    game = make_game(spec, random_line(spec, seed, 30))
    assert_exact(game, move_values(game, 2, quiescence=3), AGENTS[seed::11], "depth=2,quiescence=3")


@pytest.mark.parametrize("seed", range(8))
def test_solving(seed):
    game = make_game("tictactoe", ["4", "0"] if seed == 0 else random_line("tictactoe", seed, 9) or ["1", "2"])
    assert_exact(game, move_values(game, 9), AGENTS[seed::7], "depth=end")


def test_a_node_with_many_moves_is_ordered_too():
    values = [(index * 37) % 101 for index in range(101)]
    root = treeviz.search(values, "alphabeta:order=best").trace.root
    assert [child.value for child in root.children] == sorted(values, reverse=True)


@pytest.mark.parametrize("agent", ["expectimax", "minimax", "alphabeta:table=on,deepen=on", "pvs", "mtdf"])
def test_chance_nodes(agent):
    text = "[chance[0.9: [2, 2], 0.1: [3, 9]], chance[0.75: [1, 7], 0.25: [40, 50]], [chance[1, 5], 4]]"
    found = treeviz.search(text, agent)
    assert (found.value, found.move) == (0.75 * 1 + 0.25 * 40, "1") == (parse_tree(text).true_values()[0], "1")


def test_a_random_opponent_is_averaged():
    found = treeviz.search("[[3,12,9],[2,4,6],[15,6,0]]", "expectimax:opponent=random")
    assert (found.value, found.move) == (pytest.approx(8), "0")
    assert found.trace.node("0").side == "chance"


def test_a_huge_evaluation_stays_below_a_win():
    def greedy(state, player):
        return 1e30 * (1 + sum(row[6] == player for row in state.grid))

    assert treeviz.search("connect4", "alphabeta:depth=1", eval=greedy).move == "6"
    found = treeviz.search("connect4", "alphabeta:depth=1", moves="0 1 0 1 0 1", eval=greedy)
    assert found.move == "0"
    assert "squeezed" in found.notes()[0]
