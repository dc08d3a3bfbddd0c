import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import treeviz
from treeviz.arena.match_file import read_match

STORED = Path(__file__).with_name("version-1.tvm")
AGENTS = ("alphabeta:depth=2", "random")


def play(games=3, output="m.tvm", **options):
    return treeviz.match("connect4", AGENTS, games=games, workers=1, output=output, **options)


def moves_of(games):
    return {number: game.moves for number, game in games.items()}


def test_a_file_of_version_1_opens():
    report = treeviz.load_match(STORED)
    assert (report.rules.game, report.rules.labels) == ("tictactoe", ["perfect", "faulty.py:bot"])
    assert [(row.wins, row.losses, row.draws) for row in report.pairings] == [(2, 0, 0), (0, 2, 0)]
    assert (report.complete, report.warnings()[1:]) == (True, [])
    assert [forfeit["game"] for forfeit in report.forfeits] == [2, 4]
    assert report.game(1).moves == ["0", "1", "3", "2", "6"]


def test_a_newer_version_is_refused_by_name_and_left_alone(cli):
    newer = STORED.read_bytes().replace(b'"version":1', b'"version":2')
    Path("m.tvm").write_bytes(newer)
    assert "version 2" in cli("match", "m.tvm").refusal()
    assert "version 2" in cli("match", "connect4", *AGENTS, "-o", "m.tvm").refusal()
    assert Path("m.tvm").read_bytes() == newer


def test_a_cut_at_any_byte_loses_only_the_game_that_it_cuts():
    whole = STORED.read_bytes()
    games = moves_of(read_match(STORED).games)
    for size in range(whole.index(b"\n"), len(whole)):
        Path("cut.tvm").write_bytes(whole[:size])
        saved = read_match(Path("cut.tvm"))
        assert moves_of(saved.games).items() <= games.items()
        assert len(saved.games) == max(0, whole[: size + 1].count(b"\n") - 2)
        assert saved.damaged_lines == []


def test_a_flipped_bit_is_never_a_silent_change():
    whole, rng, original = STORED.read_bytes(), random.Random(0), treeviz.load_match(STORED).to_dict()
    for _ in range(1000):
        damaged = bytearray(whole)
        damaged[rng.randrange(len(whole))] ^= 1 << rng.randrange(8)
        Path("flipped.tvm").write_bytes(damaged)
        try:
            saved = read_match(Path("flipped.tvm"))
        except treeviz.TreevizError:
            continue
        assert moves_of(saved.games).items() <= moves_of(read_match(STORED).games).items()
        assert saved.damaged_lines or len(saved.games) == original["games"]


def test_a_damaged_plan_hides_no_game():
    Path("m.tvm").write_bytes(STORED.read_bytes().replace(b'"plan"', b'"plam"'))
    report = treeviz.load_match("m.tvm")
    assert report.pairings == treeviz.load_match(STORED).pairings
    assert "1 line left out" in report.warnings()[-1]


def test_windows_line_ends_and_a_byte_order_mark_change_nothing():
    Path("m.tvm").write_bytes(b"\xef\xbb\xbf" + STORED.read_bytes().replace(b"\n", b"\r\n"))
    assert treeviz.load_match("m.tvm").pairings == treeviz.load_match(STORED).pairings


def test_resuming_after_a_cut_gives_the_games_of_an_unbroken_match():
    unbroken = play(5, output=False)
    play(3)
    cut = Path("m.tvm").read_bytes()[:-700]
    Path("m.tvm").write_bytes(cut)
    resumed = play(5)
    assert Path("m.tvm").read_bytes().startswith(cut)
    assert moves_of(resumed.records) == moves_of(unbroken.records) == moves_of(treeviz.load_match("m.tvm").records)
    assert treeviz.load_match("m.tvm").warnings() == []
    assert "from an earlier run" in str(resumed)


@pytest.mark.parametrize(("change", "named"), [({"seed": 1}, "seed 0"), ({"opening_plies": 2}, "opening plies 4")])
def test_another_match_never_goes_into_the_file(change, named):
    play()
    before = Path("m.tvm").read_bytes()
    with pytest.raises(treeviz.TreevizError, match=f"another match: it was played with {named}"):
        play(**change)
    assert Path("m.tvm").read_bytes() == before


def test_a_file_that_is_no_match_is_not_written_to(cli):
    Path("notes.tvm").write_text("my notes")
    assert "not a match file" in cli("match", "connect4", *AGENTS, "-o", "notes.tvm").refusal()
    assert Path("notes.tvm").read_text() == "my notes"


def test_games_pasted_in_from_another_match_are_left_out_and_told():
    own = play(1)
    play(3, output="other.tvm", seed=1)
    Path("m.tvm").write_bytes(Path("m.tvm").read_bytes() + Path("other.tvm").read_bytes())
    report = treeviz.load_match("m.tvm")
    assert moves_of(report.records) == moves_of(own.records)
    assert "8 lines left out" in report.warnings()[0]


def test_a_change_to_an_imported_file_makes_another_match_and_nothing_runs_unasked(cli):
    Path("side.py").write_text("PLACE = 0\n")
    Path("picker.py").write_text(
        "import side\nopen('ran', 'w').close()\ndef bot(state):\n    return state.moves[side.PLACE]\n"
    )
    command = ["match", "connect4", "picker.py:bot", "random", "--games", 1, "--workers", 1, "-o", "m.tvm"]
    assert cli(*command).status == 0
    Path("ran").unlink()
    assert cli("match", "m.tvm").status == cli("match", "m.tvm", "--game", 1).status == 0
    assert "--run-files" in cli("match", "m.tvm", "--resume", "--games", 2).refusal()
    assert "--run-files" in cli("match", "m.tvm", "--game", 1, "--move", 5).refusal()
    assert not Path("ran").exists()
    assert cli("match", "m.tvm", "--resume", "--games", 2, "--workers", 1, "--run-files", "--json").json()["games"] == 4

    Path("side.py").write_text("PLACE = -1\n")
    assert "side.py has changed" in cli(*command).refusal()
    assert "side.py has changed" in cli("match", "m.tvm", "--resume", "--run-files").refusal()


def test_a_finished_match_is_played_afresh_in_a_new_file():
    first, second = play(1, output=None), play(1, output=None)
    assert first.file != second.file
    assert sorted(Path("treeviz-matches").iterdir()) == sorted([first.file, second.file])
    assert "earlier run" not in str(second)


@pytest.mark.parametrize("how", ["kill", "interrupt"])
def test_the_same_command_goes_on_after_a_kill_or_ctrl_c(cli, how):
    Path("gate.py").write_text(
        "import os, time\n"
        "calls = 0\n"
        "def bot(state):\n"
        "    global calls\n"
        "    calls += 1\n"
        "    while calls > 30 and not os.path.exists('open'):\n"
        "        open('waiting', 'w').close()\n"
        "        time.sleep(0.02)\n"
        "    return state.moves[0]\n"
    )
    command = ["match", "connect4", "gate.py:bot", "random", "--games", "10", "--workers", "1"]
    process = subprocess.Popen(
        [sys.executable, "-m", "treeviz", *command],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    while not Path("waiting").exists() or not read_match(next(Path("treeviz-matches").iterdir())).games:
        assert process.poll() is None
        time.sleep(0.05)
    process.send_signal(signal.SIGKILL if how == "kill" else signal.SIGINT)
    _, errors = process.communicate(timeout=20)  # it ends only when the worker, which shares the pipe, has gone too
    assert "Traceback" not in errors
    assert how == "kill" or (process.returncode == 130 and "the same command goes on" in errors)
    (file,) = Path("treeviz-matches").iterdir()
    kept = read_match(file).games
    assert 0 < len(kept) < 20

    Path("open").touch()
    report = cli(*command, "--json").json()
    assert (report["games"], report["forfeits"], report["file"]) == (20, [], str(file))
    assert file.read_text().count('"type":"game"') == 20
