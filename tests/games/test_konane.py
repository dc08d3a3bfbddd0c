import random
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

import treeviz
from treeviz_engine.registry import make_evaluation, make_game

# The example bot has rules of its own, on lists.
BOT = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[2] / "examples" / "konane_bot.py")))


def test_perft():
    assert treeviz.perft("konane", 7).counts == [4, 12, 28, 172, 892, 7124, 52044]
    assert treeviz.perft("konane:size=6", 7).counts == [4, 12, 28, 156, 668, 4192, 22676]


def test_depth_three_against_itself():
    game = treeviz.play("konane", "alphabeta:depth=3", against="alphabeta:depth=3")
    assert game.moves[:46] == BOT.GAME_AGAINST_ITSELF.split()
    assert len(game.moves[:46]) == 46
    assert game.winner == "White"


def stones(board, colour):
    return [(row, column) for row in range(8) for column in range(8) if board[row][column] == colour]


@pytest.mark.parametrize("seed", range(8))
def test_moves_and_evaluations_agree_with_plain_lists(seed):
    game, dice = make_game("konane"), random.Random(seed)
    mobility, material, distance = (make_evaluation(name, game) for name in ("mobility", "material", "distance"))
    board = [["BW"[(row + column) % 2] for column in range(8)] for row in range(8)]
    while moves := BOT.legal_moves(board, "BW"[game.mover()]):
        black, white = stones(board, "B"), stones(board, "W")
        assert game.legal_names() == moves
        assert mobility.evaluate(game, 1) == BOT.mobility(BOT.jumps(board, "W"), BOT.jumps(board, "B"))
        assert material.evaluate(game, 0) == len(black) - len(white)
        assert distance.evaluate(game, 0) == sum(abs(a - c) + abs(b - d) for a, b in black for c, d in white)
        assert make_game("konane", position=game.text()).key() == game.key()
        move = dice.choice(moves)
        game.push(move)
        board = BOT.after(board, move)
    assert game.is_over()
    assert game.winner() == 1 - game.mover()


@pytest.mark.parametrize("size", [4, 6, 8])
def test_a_game_can_be_replayed_in_each_symmetry(size):
    game, dice = make_game(f"konane:size={size}"), random.Random(size)
    images = [make_game(f"konane:size={size}") for _ in range(game.symmetries)]
    while not game.is_over():
        move = dice.choice(game.legal_moves())
        for symmetry, image in enumerate(images):
            assert game.symmetric(symmetry).text() == image.text()
            image.push(image.move_name(game.symmetric_move(move, symmetry)))
        game.advance(move)
    assert len({image.text() for image in images}) > 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["konane:size=5"], "4, 6 or 8"),
        (["konane:size=4", "--position", "WBWB/BWBW/WBWB/BWBW"], "wrong colour"),
        (["konane:size=4", "--position", "..../WBWB/BWBW/WBWB"], "B to move"),
        (["konane:size=4", "--position", "B.BW/WBWB/BWBW/WBWB"], "begins with Black"),
    ],
)
def test_refusals(cli, arguments, cause):
    assert cause in cli("search", *arguments).refusal()


def test_a_jump_is_clicked_from_its_start_to_its_end():
    picture = make_game("konane", "x00 x01").picture()
    assert [(click.move, [picture.cells[at][:2] for at in click.cells]) for click in picture.clicks] == [
        ("20-00", [(2, 0), (0, 0)])
    ]
