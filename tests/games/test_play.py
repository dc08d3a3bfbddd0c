import io
from collections import Counter

import pytest

import treeviz


@pytest.fixture
def typing(monkeypatch):
    return lambda *lines: monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))


def test_a_person_wins_after_a_few_slips_and_the_game_is_recorded(cli, typing, tmp_path):
    typing("4", "four", "", "0", " 2 ", "6")
    outcome = cli("play", "tictactoe", "first", "-o", tmp_path / "game.tvz")
    assert outcome.status == 0
    assert "unknown move 'four'" in outcome.out
    assert "X wins, after 5 moves." in outcome.out
    trace = treeviz.load(tmp_path / "game.tvz")
    assert [(search.info["moves"], search.move) for search in trace.searches] == [(["4"], "0"), (["4", "0", "2"], "1")]
    assert trace.info["played"] == list("40216")


@pytest.mark.parametrize("lines", [["quit"], []])
def test_leaving_keeps_what_was_played(cli, typing, lines):
    typing(*lines)
    played = cli("play", "kalah", "alphabeta:depth=1", "--agent-first", "--json").json()
    assert (played["moves"][0], played["is_over"], played["winner"]) == ("2", False, None)
    assert {turn["player"] for turn in played["turns"]} == {"South"}


def test_the_person_takes_the_side_to_move(typing):
    typing("4")
    turns = treeviz.play("tictactoe", "first", moves="8").turns
    assert [turn[:2] for turn in turns] == [("O", "4"), ("X", "0")]


def test_leaving_at_once_keeps_an_earlier_file(cli, typing, tmp_path):
    typing()
    (tmp_path / "game.tvz").write_text("earlier")
    assert "nothing was recorded" in cli("play", "connect4", "-o", tmp_path / "game.tvz").out
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_perfect_play_is_a_draw_and_a_solved_kalah_ends_by_its_margin():
    assert treeviz.play("tictactoe", against="alphabeta").headline() == "A draw, after 9 moves."
    assert treeviz.play("kalah:pits=3,seeds=2", "alphabeta:depth=end", against="alphabeta:depth=end").outcome == 4


def test_random_is_uniform():
    counts = Counter(treeviz.search("connect4", f"random:seed={seed}").move for seed in range(3500))
    assert [counts[column] for column in "0123456"] == pytest.approx([500] * 7, abs=90)
