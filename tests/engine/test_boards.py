"""Connect Four and tic-tac-toe: features, positions, symmetries and pictures."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import treeviz
from plain_games import connect4_grid, count_lines, random_line
from treeviz_engine.registry import make_evaluation, make_game, recorded_game

seeds = st.integers(0, 10**6)
games = st.sampled_from(["connect4", "tictactoe"])


@given(seeds, st.sampled_from([0, 1]))
def test_features_equal_a_plain_count_of_the_69_lines(seed, player):
    moves = random_line("connect4", seed, 50)
    game = make_game("connect4", moves)
    game.push(game.legal_names()[0])  # which may end the game
    grid = connect4_grid(game.played_names)
    expected = {"fours": count_lines(grid, player + 1, 4)}
    for prefix, stone in (("", player + 1), ("their_", 2 - player)):
        expected[f"{prefix}centre"] = [row[3] for row in grid].count(stone)
        expected[f"{prefix}twos"] = count_lines(grid, stone, 2)
        expected[f"{prefix}threes"] = count_lines(grid, stone, 3)
    evaluation = make_evaluation("zero:" + ",".join(f"{feature}=1" for feature in expected), game)
    assert evaluation.terms(game, player) == expected
    assert evaluation.evaluate(game, player) == sum(expected.values())
    assert game.state().to_numpy().tolist() == grid
    assert game.is_over() == (any(count_lines(grid, stone, 4) for stone in (1, 2)) or len(moves) == 41)


@given(games, seeds)
def test_the_default_evaluation_is_symmetric(spec, seed):
    game = make_game(spec, random_line(spec, seed, 30))
    evaluate = make_evaluation(None, game).evaluate
    assert evaluate(game, 0) == -evaluate(game, 1)
    assert {evaluate(game.symmetric(symmetry), 0) for symmetry in range(game.symmetries)} == {evaluate(game, 0)}


@given(games, seeds)
def test_a_symmetry_is_the_same_game_played_in_its_image(spec, seed):
    game = make_game(spec, random_line(spec, seed, 30))
    for symmetry in range(game.symmetries):
        image = make_game(spec, [game.symmetric_move(move, symmetry) for move in game.played])
        assert image.key() == game.symmetric(symmetry).key()


@given(games, seeds)
def test_a_position_is_read_back_from_its_text(spec, seed):
    game = make_game(spec, random_line(spec, seed, 40))
    rows = game.text().splitlines()[:-1]
    for text in (
        game.text(),
        "/".join(rows).lower(),
        "\r\n".join(" ".join(row) for row in rows),
        str(game.state().grid),
    ):
        assert make_game(spec, position=text).key() == game.key()


@pytest.mark.parametrize(
    ("spec", "position", "cause"),
    [
        ("tictactoe", "XO./...", "has 6 cells"),
        ("tictactoe", "XQ./.../...", "holds 'q'"),
        ("tictactoe", "X0./.X./...", "mixes the digit 0"),
        ("tictactoe", "XX./X../...", "3 X and 0 O"),
        ("tictactoe", "XXX/OO./O..", "three in a line already"),
        ("connect4", "X" + "." * 41, "floats in column 0"),
        ("[1,2]", "X", "takes no position"),
    ],
)
def test_an_impossible_position_is_refused(cli, spec, position, cause):
    assert cause in cli("search", spec, "--position", position).refusal()


def test_weights_can_be_set_in_three_ways():
    specs = ["eval=defensive(centre=50,twos=0)", "eval=defensive:centre=50,twos=0", "centre=50,eval=defensive,twos=0"]
    assert [treeviz.search("connect4", f"alphabeta:depth=1,{spec}").value for spec in specs] == [50] * 3


def test_a_leaf_shows_its_terms():
    found = treeviz.search("connect4", "alphabeta:depth=3,eval=defensive,centre=0.5", moves="3 3 4")
    terms = found.terms(found.trace.best_line())
    assert set(terms) == {"centre", "twos", "threes", "fours", "their_threes"}
    assert sum(terms.values()) == found.value
    assert treeviz.search("connect4", "alphabeta:depth=1", eval=lambda state, player: 1).terms() == {}


def test_the_picture_shows_the_last_move_and_what_a_click_plays():
    picture = make_game("connect4", "3 3 3 3 3 3 4").picture()
    assert [(cell.row, cell.column, cell.text) for cell in picture.cells if cell.is_last] == [(5, 4, "X")]
    assert {(click.move, picture.cells[click.cells[0]].column) for click in picture.clicks} == {
        (str(column), column) for column in (0, 1, 2, 4, 5, 6)
    }
    assert [click.move for click in make_game("tictactoe", "0 1 2 3 4 5 7").picture().clicks] == ["6", "8"]


def test_a_trace_leads_back_to_its_position():
    found = treeviz.search("tictactoe", position="X../.../...", moves="4", record=True)
    assert recorded_game(found.trace[0].info).text() == "X..\n.O.\n...\nX to move"
