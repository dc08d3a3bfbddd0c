import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import treeviz
from treeviz_engine.game import MoveList
from treeviz_engine.registry import make_evaluation, make_game


def sow(sides, stores, mover, pit):
    """The rules once more, a seed at a time. Returns the next mover, and whether the move captured."""
    pits = len(sides[0])
    seeds, sides[mover][pit] = sides[mover][pit], 0
    ring = [(mover, at) for at in range(pits)] + ["store"] + [(1 - mover, at) for at in range(pits)]
    for step in range(1, seeds + 1):
        hole = ring[(pit + step) % len(ring)]
        if hole == "store":
            stores[mover] += 1
        else:
            sides[hole[0]][hole[1]] += 1
    captures = hole != "store" and hole[0] == mover and sides[mover][hole[1]] == 1 and sides[1 - mover][~hole[1]] > 0
    if captures:
        stores[mover] += 1 + sides[1 - mover][~hole[1]]
        sides[mover][hole[1]] = sides[1 - mover][~hole[1]] = 0
    return (mover if hole == "store" else 1 - mover), captures


def test_perft():
    assert treeviz.perft("kalah", 9).counts == [6, 35, 185, 942, 4690, 23233, 114430, 563055, 2763490]


def test_values_moves_and_nodes_by_depth():
    pruned = [treeviz.search("kalah", f"alphabeta:depth={depth}") for depth in range(1, 9)]
    assert [result.value for result in pruned] == [2, 0, 3, 2, 6, 4, 7, 6]
    assert [result.move for result in pruned] == list("22555222")
    assert [result.nodes for result in pruned] == [12, 84, 406, 1854, 8094, 32275, 144667, 601855]


def test_minimax_nodes_by_depth():
    nodes = [treeviz.search("kalah", f"minimax:depth={depth}").nodes for depth in range(1, 9)]
    assert nodes == [12, 142, 1282, 12215, 160971, 1396792, 13118112, 103995764]


@pytest.mark.parametrize(("pits", "margins"), [(3, [0, 4, 2, 2, 6, -8]), (4, [2, 6, 6, 2])])
def test_solved_margins(pits, margins):
    games = [f"kalah:pits={pits},seeds={seeds}" for seeds in range(1, len(margins) + 1)]
    assert [treeviz.search(game, "mtdf:depth=end,order=all").value for game in games] == margins


# Both sides of each bound of the packed form.
SIZES = [(1, 1), (1, 127), (2, 63), (3, 42), (6, 4), (6, 21), (6, 22), (7, 9), (7, 10), (8, 3), (12, 6)]


@given(st.sampled_from(SIZES), st.integers(0, 10**6))
def test_any_size_follows_the_rules(size, seed):
    pits, seeds = size
    game, dice = make_game(f"kalah:pits={pits},seeds={seeds}"), random.Random(seed)
    sides, stores, mover = [[seeds] * pits, [seeds] * pits], [0, 0], 0
    states = []
    while any(sides[0]) and any(sides[1]):
        state, noisy = game.state(), MoveList()
        states.append(state)
        assert (state.pits, state.stores, state.to_move) == (tuple(map(tuple, sides)), tuple(stores), mover + 1)
        assert state.moves == tuple(str(pit) for pit in range(pits) if sides[mover][pit])
        game.add_noisy_moves(noisy)
        pit = int(dice.choice(state.moves))
        game.advance(pit)
        mover, captures = sow(sides, stores, mover, pit)
        assert captures == (pit in list(noisy.items)[: noisy.size])
    assert game.is_over()
    assert game.outcome() == stores[0] + sum(sides[0]) - stores[1] - sum(sides[1])
    while states:
        game.pop()
        assert game.state() == states.pop()


def test_random_rollouts_give_the_published_rates():
    from librt.random import Random

    game, dice = make_game("kalah"), Random(1)
    outcomes = [game.rollout(dice) for _ in range(200_000)]
    assert sum(outcome > 0 for outcome in outcomes) / 2000 == pytest.approx(48.47, abs=0.4)
    assert outcomes.count(0) / 2000 == pytest.approx(6.29, abs=0.2)


@pytest.mark.parametrize(
    "typed",
    [
        "1 0 2 5 0 3 4 6 north",
        "[1, 0, 2, 5, 0, 3, 4, 6] North to move",
        "4 3 0 / 6 5 / 1 0 2 / N",
        "\r\n    4  3  0\r\n 6           5\r\n    1  0  2\r\nNorth to move\r\n",
    ],
)
def test_positions_as_people_type_them(typed):
    game = make_game("kalah:pits=3", position=typed)
    assert game.state() == treeviz.KalahState(((1, 0, 2), (0, 3, 4)), (5, 6), 2, ("1", "2"))
    assert make_game("kalah:pits=3", position=game.text()).state() == game.state()
    assert game.state().to_numpy().tolist() == [[1, 0, 2, 5], [0, 3, 4, 6]]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1 2 3", "one row of 8"),
        ("1 2 3 4 / 5 6 7 8", "4, 4"),
        ("1 2 3 4 5 6 7 -8", "'-'"),
        ("300" + " 1" * 7, "seeds=52"),
    ],
)
def test_a_bad_position_names_the_cause(cli, typed, cause):
    assert cause in cli("search", "kalah:pits=3", "--position", typed).refusal()


def test_terms_add_up():
    game = make_game("kalah:pits=3", position="1 0 2 5 1 3 4 6")
    evaluation = make_evaluation("hoard:mobility=2", game)
    assert evaluation.terms(game, 0) == {"store": -1, "seeds": -1.25, "mobility": -2}
    assert evaluation.evaluate(game, 1) == 4.25


def test_clicking_a_pit_of_the_picture_sows_it():
    picture = make_game("kalah", "0").picture()
    assert [picture.cells[click.cells[0]][:3] for click in picture.clicks] == [(0, 6 - pit, "4") for pit in range(6)]
    assert [cell[:2] for cell in picture.cells if cell.is_last] == [(1, 1)]
