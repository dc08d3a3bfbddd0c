"""What a search writes, and how it stops."""

import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import treeviz
import treeviz_engine
import treeviz_traces
from treeviz_engine.registry import make_agent, make_game

BUSY = "3 3 4 2 2 4 4 5"
# Each option, and the reason or mark by which it shows.
SIGNS = {
    "alphabeta": "cutoff",
    "alphabeta:table=on": "table hit",
    "alphabeta:table=on,deepen=on": "table move",
    "alphabeta:order=killers": "killer",
    "alphabeta:order=history": "history",
    "alphabeta:aspiration=1": "aspiration",
    "alphabeta:quiescence=on": "quiescence",
    "alphabeta:nodes=300": "aborted",
    "alphabeta:strict=on,fail=hard": "game over",
    "pvs": "re-search",
    "mtdf": "scout",
    "minimax": "depth limit",
}


@pytest.mark.parametrize(("agent", "sign"), SIGNS.items())
def test_each_option_shows_and_the_counts_agree(agent, sign):
    agent += ",depth=4" if ":" in agent else ":depth=4"
    found, untraced = (treeviz.search("connect4", agent, moves=BUSY, record=record) for record in (True, False))
    search = found.trace[0]
    events = list(search.events())
    assert sign in {word for event in events for word in (event.reason, *event.marks)}
    assert (search.value, search.move, search.complete) == (untraced.value, untraced.move, True)
    assert search.totals[:5] == (untraced.nodes, untraced.leaves, untraced.pruned, untraced.cutoffs, untraced.passes)
    assert (search.root.value, search.root.best.move) == (found.value, found.move)
    assert all(event.key for event in events if event.kind != "PRUNED") == ("table" in agent or "mtdf" in agent)


def test_a_win_that_cannot_be_bettered_shows():
    root = treeviz.search("tictactoe", "alphabeta:win_cutoffs=on", position=".XX/OO./...").trace.root
    assert [child.reason for child in root.children] == ["game over"] + ["proven"] * 4


def test_stand_pat_shows():
    events = list(treeviz.search("kalah", "alphabeta:depth=5,quiescence=on", moves="2 5 1").trace[0].events())
    assert {event.kind for event in events if event.reason == "stand-pat"} == {"LEAF", "EXIT"}
    assert any(event.value is not None for event in events if event.kind == "ENTER")


def test_the_variants_that_courses_teach():
    tree = "[[3,12],[3,1,9],[2,7]]"
    soft, hard, strict = (treeviz.search(tree, f"alphabeta:{option}").trace for option in ("", "fail=hard", "strict"))
    assert [(node.value, node.bound) for node in soft.root.children] == [(3, "exact"), (3, "upper"), (2, "upper")]
    assert [node.value for node in hard.root.children] == [3, 3, 3]
    assert [len(node.children) for node in strict.root.children] == [2, 2, 1]
    assert treeviz.search(tree, "minimax").trace.root.alpha is None


@pytest.mark.parametrize("budget", [{"plies": 2}, {"path": ("3", "2")}, {"events": 50}])
def test_a_budget_keeps_the_counts_true(budget):
    whole = treeviz.search("connect4", record=True).trace
    part = treeviz.search("connect4", budget=treeviz.Budget(**budget)).trace
    assert part.steps < whole.steps / 10
    assert (part.totals[:5], part.root.size, part.value) == (whole.totals[:5], whole.totals.nodes, whole.value)


def test_a_mistyped_recording_path_is_refused(cli, tmp_path):
    assert "unknown move '9'" in cli("search", "connect4", "-o", tmp_path / "t.tvz", "--record-path", "3 9").refusal()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("limit", [1, 100, 5000])
def test_an_unfinished_pass_is_not_trusted(limit):
    found = treeviz.search("connect4", f"alphabeta:nodes={limit}", moves="3 3 4")
    finished = treeviz.search("connect4", f"alphabeta:depth={found.depth},deepen=on", moves="3 3 4")
    assert (found.value, found.move) == (finished.value, finished.move)
    assert found.nodes == max(limit, 8)


def test_a_time_limit_gives_a_move_and_leaves_the_game_as_it_was():
    game = make_game("connect4", "3 3")
    before = game.text()
    for seconds in (0, 0.02):
        assert make_agent(f"pvs:time={seconds},table=on", game).decide(game).move_name in game.legal_names()
        assert game.text() == before


def test_progress_can_cancel(tmp_path):
    class Cancelled(Exception):
        pass

    def cancel(done, total):
        if done > 50_000:
            raise Cancelled

    with pytest.raises(Cancelled):
        treeviz.search("connect4", "minimax:depth=end", output=tmp_path / "cut.tvz", progress=cancel)
    with pytest.warns(UserWarning):
        trace = treeviz.load(tmp_path / "cut.tvz")
    assert not trace.complete
    assert trace.totals.nodes >= 50_000


def test_ctrl_c_stops_a_search_that_cannot_finish(cli, tmp_path):
    file = tmp_path / "cut.tvz"
    command = [sys.executable, "-m", "treeviz", "search", "connect4", "minimax:depth=end", "-o", file]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not (file.exists() and file.stat().st_size > 100_000):
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.05)
        process.send_signal(signal.SIGINT)
        assert "holds the search so far" in process.communicate(timeout=30)[1]
    assert process.returncode == 130
    stats = cli("stats", file, "--json").json()
    assert stats["nodes"] > 10_000
    assert not stats["complete"]


def test_an_exception_comes_with_its_position_and_moves():
    def fragile(state, player):
        return 1 / (state.grid[5][2] + state.grid[4][2] - 3)

    with pytest.raises(treeviz.TreevizError) as raised:
        treeviz.search("connect4", "minimax:depth=2", moves="6 6", eval=fragile)
    assert "in fragile: ZeroDivisionError" in str(raised.value)
    assert "after the moves 6 6 2 2" in str(raised.value)
    assert raised.value.position == make_game("connect4", "6 6 2 2").text()
    assert isinstance(raised.value.__cause__, ZeroDivisionError)
    with pytest.raises(treeviz.TreevizError, match="NaN"):
        treeviz.search("connect4", eval=lambda state, player: float("nan"))


SIGNATURES = """
import json, sys, zlib, treeviz
from treeviz_engine.search import alphabeta
def signature(game, agent, moves):
    events = treeviz.search(game, agent, moves=moves, record=True).trace[0].events()
    return zlib.crc32(repr(list(events)).encode())
chain = treeviz.search("[" * 10_000 + "7" + "]" * 10_000, "pvs").value
print(json.dumps([alphabeta.__file__, chain, [signature(*case) for case in json.loads(sys.argv[1])]]))
"""


def test_compiled_and_uncompiled_write_the_same_trace(tmp_path):
    for package in (treeviz_engine, treeviz_traces):
        folder = Path(package.__file__).parent
        shutil.copytree(folder, tmp_path / folder.name, ignore=shutil.ignore_patterns("*.so", "*.pyd"))
    cases = [("connect4", f"{agent}{',' if ':' in agent else ':'}depth=3,eval=threats", BUSY) for agent in SIGNS]
    cases += [
        ("connect4", "mtdf:depth=5,order=all,quiescence=on", "6 6 6 6 6 5 5 5 5 5 4 4"),
        ("tictactoe", "pvs:table=on", "4"),
    ]
    cases += [("[chance[1,2],[3,2]]", "expectimax", "")]

    def run(folder):
        command = [sys.executable, "-c", SIGNATURES, json.dumps(cases)]
        return json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)

    plain, installed = run(tmp_path), run(Path(__file__).parent)
    assert plain[0].endswith(".py")
    assert plain[1:] == installed[1:]


@pytest.mark.parametrize("agent", ["minimax", "alphabeta", "pvs:order=all", "mtdf:deepen=on", "alphabeta:nodes=999"])
def test_the_short_cut_to_leaves_changes_nothing(agent):
    """Untraced, Kalah values most leaves without playing their moves."""
    agent += ",depth=4" if ":" in agent else ":depth=4"
    for spec, moves in (("kalah", "2 5"), ("kalah:pits=3,seeds=2", "")):
        played, skipped = (
            treeviz.search(spec, agent, moves=moves, record=record).to_dict() for record in (True, False)
        )
        assert {key for key in played if played[key] != skipped[key]} <= {"seconds", "untraced_seconds"}


class Endless:
    """Two moves for ever. With `fails_at`, move b breaks at that ply."""

    def __init__(self, fails_at=None):
        self.line, self.fails_at = [], fails_at

    def to_move(self):
        return 1 + len(self.line) % 2

    def outcome(self):
        return None

    def moves(self):
        return "ab"

    def make(self, move):
        if (move, len(self.line)) == ("b", self.fails_at):
            raise KeyError("no such square")
        self.line.append(move)

    def undo(self, move):
        self.line.pop()

    def __str__(self):
        return f"{len(self.line)} played"


@pytest.mark.parametrize("agent", ["minimax", "pvs:order=best"])
def test_a_game_with_no_end_is_refused_not_crashed(agent):
    game = Endless()
    with pytest.raises(treeviz.TreevizError, match="limit of 10,000 plies"):
        treeviz.search(game, agent)
    assert game.line == []


def test_a_move_that_fails_is_named():
    message = r"playing b failed.*in make: KeyError.*after the moves a a, in the position 2 played"
    with pytest.raises(treeviz.TreevizError, match=message):
        treeviz.search(Endless(fails_at=2), "alphabeta:depth=3,order=eval")
    with pytest.raises(treeviz.TreevizError, match=message):
        treeviz.perft(Endless(fails_at=2), 4)
