"""Every Python example runs here, and gives its published or promised figures."""

import re
import runpy
import sys
from pathlib import Path

import pytest

import treeviz


@pytest.fixture
def run(monkeypatch, capsys):
    def run_example(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(f"examples/{name}", run_name="__main__")
        return capsys.readouterr().out

    return run_example


@pytest.mark.parametrize(
    ("flags", "nodes", "lines"),
    [
        (["--no-pruning"], [8, 57, 400, 1422, 6965, 20907], [16, 121, 856, 3046, 14924, 44803]),
        ([], [8, 48, 226, 601, 2005, 5162], [16, 108, 521, 1389, 4856, 12146]),
    ],
)
def test_the_connect4_bot_gives_the_published_counts(run, flags, nodes, lines):
    printed = [run("connect4_bot.py", "--moves", "3 3 4", "--depth", depth, *flags) for depth in range(1, 7)]
    assert [[int(count) for count in re.findall(r"\d+", text)[-2:]] for text in printed] == [
        list(pair) for pair in zip(nodes, lines, strict=True)
    ]


def test_the_connect4_bot_has_the_published_faults(run):
    assert "value 26," in run("connect4_bot.py")
    assert "value 16," in run("connect4_bot.py", "--no-pruning")
    assert "column 0," in run("connect4_bot.py", "--moves", "0 3 2")
    assert "column 3, value 6," in run("connect4_bot.py", "--moves", "0 3 2", "--no-pruning")
    assert run("connect4_bot.py", "--time", 1e-9).startswith("depth 1:")


@pytest.mark.parametrize(("flags", "nodes"), [([], 16256), (["--no-pruning"], 29133)])
def test_the_konane_bot_gives_the_published_counts_and_resigns(run, flags, nodes):
    lines = run("konane_bot.py", "--moves", "", "--whole-game", *flags).splitlines()
    assert lines[46:] == ["B resigns with 2 legal moves", f"{nodes} nodes"]


def test_the_minimax_note_throws_a_win_away(run):
    assert run("minimax_note.py") == "X plays 2, value 1\n"
    assert treeviz.search("tictactoe", moves="0 1 4 8").value > 0
    assert treeviz.search("tictactoe", moves="0 1 4 8 2").value == 0


def test_quiescence_finds_the_deep_searchs_move(run):
    shallow, quiescent, deep = re.findall(r"pit (\d)", run("horizon_effect.py"))
    assert shallow != quiescent == deep


def test_the_network_learns(run):
    before, after = map(int, re.findall(r"loses (\d)", run("puct_network.py")))
    assert after < before


@pytest.mark.parametrize(("size", "first_wins"), [(2, True), (3, True), (4, True), (1, False)])
def test_small_domineering_is_a_first_players_win(size, first_wins):
    game = f"examples/domineering.py:Domineering:size={size}"
    assert (treeviz.search(game, "alphabeta:depth=end,table=on").value > 0) == first_wins


def test_one_roll_of_pig_is_worth_its_mean():
    assert treeviz.conform("examples/pig.py:Pig", games=3)
    assert treeviz.search("examples/pig.py:Pig", "expectimax:depth=2").value == pytest.approx((2 + 3 + 4 + 5 + 6) / 6)


def test_the_kalah_evaluation_counts_exposed_seeds():
    cautious = runpy.run_path("examples/kalah_evaluation.py")["cautious"]
    state = treeviz.state("kalah:pits=3", position="1 0 2 5 1 8 4 6")
    assert cautious(state, 1) == {"store": -1, "exposed": 2}


def run_mended(name, faulty, mended, monkeypatch, *arguments):
    source = Path("examples", name).read_text(encoding="utf-8")
    assert faulty in source
    monkeypatch.setattr(sys, "argv", [name, *arguments])
    exec(compile(source.replace(faulty, mended), name, "exec"), {"__name__": "__main__"})


def test_the_connect4_bot_is_wrong_at_depth_7_on_its_own_position(run):
    assert "value 56," in run("connect4_bot.py", "--moves", "3 3 4", "--depth", 7)


def test_mending_the_bots_saves_the_published_work(monkeypatch, capsys):
    run_mended("connect4_bot.py", "reverse=True", "reverse=maximizing", monkeypatch, "--moves", "3 3 4", "--depth", "6")
    assert capsys.readouterr().out.endswith(" 2359 log lines\n")
    run_mended("konane_bot.py", "1, -math.inf, math", "1, best_value, math", monkeypatch, "--moves", "", "--whole-game")
    assert capsys.readouterr().out.endswith("\n11123 nodes\n")
